"""`--port DIR`, which several commands take."""

import argparse
from pathlib import Path

from internal.cpython.index import load_index
from internal.errors import UsageError
from internal.gotree.port import Port, read_port
from internal.streams import complain


def add_port_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    """`purpose` ends the help, as in "show its Go beside the C"."""
    parser.add_argument(
        "--port",
        type=Path,
        metavar="DIR",
        help=f"read a Go tree's citations of the C, and {purpose}",
    )


def load_port(root: Path | None) -> Port | None:
    """The tree that `--port` names, if it was given. One that cites nothing is an error."""
    if root is None:
        return None
    port = read_port(root, load_index())
    complain(*port.unreadable)
    if not port.counterparts:
        raise UsageError(
            f"no Go in {root} cites the C: put a comment such as "
            "'// CPython: Objects/genobject.c:387 gen_close' above each ported function"
        )
    return port
