"""`genmirror port`: translate the mirror to a Go module."""

from pathlib import Path

from genmirror.main import new_parser
from internal.files import replace_file
from internal.port.module import check_module_path, source_files
from internal.port.translator.program import read_program
from internal.port.translator.translation import DEFAULT_MODULE, Translation


def main(argv: list[str]) -> int:
    parser = new_parser("port", "Translate the mirror to a Go module.", "")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--module", default=DEFAULT_MODULE, metavar="PATH")
    args = parser.parse_args(argv)
    check_module_path(args.module)
    for path, text in source_files(Translation(read_program(), args.module)):
        replace_file(args.output / path, text.encode())
    return 0
