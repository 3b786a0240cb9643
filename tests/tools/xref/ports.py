"""A user's port: one function with anchors, a copy without, and a name that the mirror's Go has."""

GENERATOR_GO = """\
package objects

// Shut closes a generator.
//
// CPython: Objects/genobject.c:387 gen_close
func (g *Gen) Shut() error {
\tif g.state == created && // C:391
\t\tg.ready {
\t\treturn nil // C:394
\t}
\tlog("</code><script>alert(1)</script> \x1b[31m [bold]日本語")
\treturn g.raise(exit) // C:425
}

// CPython: Objects/genobject.c:387 gen_close
func (c *Coro) Shut() error {
\treturn c.copyOfShut()
}
"""


def write_port(parent):
    root = parent / "my pört"
    (root / "objects").mkdir(parents=True)
    (root / "objects/close.go").write_text(GENERATOR_GO, encoding="utf-8", newline="\r\n")
    return root
