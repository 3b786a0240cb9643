"""`genmirror run --go`: builds the Go interpreter once, and runs a program on it."""

import os
import shutil
import subprocess
import sys
import traceback
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from internal.errors import UsageError
from internal.files import user_cache
from internal.port.interpreter import compile_to_pyc
from internal.runner.target import Target
from internal.streams import complain

ROOT = Path(__file__).parents[2]
SOURCES = ("objects/*.py", "objects/runtime/*.py", "vm/*.py", "vm/runtime/*.py")
TRANSLATOR = ("internal/gogen/*.py", "internal/port/*.py", "internal/port/go/*/*.go")
CHECKING_TAG, QUICK_TAG = "pydebug", "inline"

NO_GO = (
    "--go needs Go 1.26 or later, and there is no `go` on the PATH. "
    "Get it from https://go.dev/dl/, or from conda-forge as go-nocgo"
)


def run_on_go(target: Target, checking: bool) -> int:
    if target.kind == "module" or target.packages or target.is_archive():
        raise UsageError("--go runs a single file, and cannot take -m, --mirror or a folder")
    pyc = target.source()
    try:
        if isinstance(pyc, str) or not target.name.endswith(".pyc"):
            pyc = compile_to_pyc(pyc, target.filename())
    except (SyntaxError, MemoryError, RecursionError) as error:
        traceback.print_exception(error.with_traceback(None))
        return 1
    command = [str(built_interpreter(checking)), "-name", target.argv()[0], "-", *target.args]
    status = subprocess.run(command, input=pyc).returncode
    return status if status >= 0 else 128 - status


def built_interpreter(checking: bool = False) -> Path:
    """Its name has a digest of all that it is made from, which is quicker than translating."""
    digest = sha256(sys.version.encode())
    for path in sorted(path for pattern in SOURCES + TRANSLATOR for path in ROOT.glob(pattern)):
        digest.update(path.read_bytes())
    name = f"{'checking' if checking else 'plain'}-{digest.hexdigest()[:16]}"
    program = user_cache() / "interpreter" / (f"{name}.exe" if os.name == "nt" else name)
    if not program.exists():
        try:
            build(program, checking)
        except OSError as error:
            raise UsageError(f"cannot build {program}: {error.strerror}") from None
    return program


def build(program: Path, checking: bool) -> None:
    from internal.gogen.translation import load_translation  # Slow to load, and rarely needed.
    from internal.port.module import source_files
    from internal.port.output import write_module

    if not (go := shutil.which("go")):
        raise UsageError(NO_GO)
    if sys.stderr.isatty():
        complain("building the Go interpreter, which is needed only once")
    program.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=program.parent) as folder:
        write_module(Path(folder), dict(source_files(load_translation())), force=True)
        draft, tags = Path(folder, program.name), CHECKING_TAG if checking else QUICK_TAG
        options = ["-trimpath", "-buildvcs=false", f"-tags={tags}", "-o", str(draft)]
        built = subprocess.run(
            [go, "build", *options, "./interpreter"],
            cwd=folder,
            env=os.environ | {"GOWORK": "off", "GOOS": "", "GOARCH": ""},
            capture_output=True,
            text=True,
        )
        if built.returncode:
            raise UsageError(f"{go} could not build the interpreter:\n{built.stderr.rstrip()}")
        if not program.exists():  # Another run may have built it meanwhile, and be running it.
            draft.replace(program)
