"""Translates the mirror's source to Go, a statement for a statement. It imports none of it.

`source` reads the files, and `program` gives each definition a Go name and a type. `declarations`,
`statements` and `expressions` write the Go, with `variables` to say where each is declared.
`comments` places the comments, `prose` rewords them, and `layout` does what gofmt would. `runtime`
lists what a port supplies, and `translation` puts it all together.
"""
