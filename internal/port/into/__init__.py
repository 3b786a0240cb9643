"""`genmirror port --into`: puts the Go in a port's own module, and keeps it current there.

- `choices` holds the options, and `library` makes the Go that they call for, with the help of
  `skeleton`, which is the part that a port fills in, and `editing`.
- `tree` reads the port's module, `placing` says where each file is and is to go, and `collisions`
  finds what is in the way.
- `plan` works out each file's new text, through `merging`. `saved` keeps the choices and the base
  of the next merge, and `writing` carries out the plan.
"""
