"""Translates the mirror's source to Go, a statement for a statement. It imports none of it.

- `symbols` sorts the definitions, and `program` gives each a Go name and a type.
- `declarations`, `statements` and `expressions` write the Go. `variables` says where to declare.
- `comments` places the comments, `prose` rewords them, and `layout` does what gofmt would.
- `runtime` lists what a port supplies, `kinds` has the casts, and `translation` joins it all.
"""
