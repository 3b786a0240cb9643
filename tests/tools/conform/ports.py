"""Stand-ins for a port: CPython behind a wrapper that goes wrong in some chosen way."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

CPYTHON = shlex.join([sys.executable, "-I", "-S"])
GENMIRROR = [sys.executable, "-m", "genmirror"]


def port(folder, cases, name="port"):
    """A command that runs the shell code of the first pattern to match the script's name.

    `py` runs the script on CPython, which is all that happens to a script that matches none.
    """
    path = folder / f"{name}.sh"
    branches = "".join(f"{pattern}) {code} ;;\n" for pattern, code in cases.items())
    run = f'script="$1"\npy() {{ {CPYTHON} "$script"; }}\n'
    path.write_text(f'{run}case "$(basename "$1" .py)" in\n{branches}*) py ;;\nesac\n')
    return shlex.join(["sh", str(path)])


def rewriting(folder, rules, preamble="", name="rewrites"):
    """A command that runs CPython on the script, after a preamble and with these regex rules."""
    path = folder / f"{name}.py"
    path.write_text(
        "import re, sys\n"
        "source = open(sys.argv[1]).read()\n"
        f"for pattern, replacement in {rules!r}.items():\n"
        "    source = re.sub(pattern, replacement, source)\n"
        "main = sys.modules['__main__'] = type(sys)('__main__')\n"
        f"exec({preamble!r}, vars(main))\n"
        "exec(source, vars(main))\n"
    )
    return f"{CPYTHON} {shlex.quote(str(path))}"


def go_tree(folder):
    """A port's Go, with one function cited and one of its statements anchored."""
    (folder / "src").mkdir()
    (folder / "src/shut.go").write_text(
        "package vm\n\n"
        "// CPython: Objects/genobject.c:387 gen_close\n"
        "func Shut(g *Gen) (Object, error) {\n"
        "\tvalue := g.finish()\n"
        "\treturn value, nil // C:450\n"
        "}\n"
    )
    return folder / "src"


def entries(ran):
    """The scenarios of a JSON report, by name."""
    return {entry["name"]: entry for entry in json.loads(ran.stdout)["scenarios"]}


def dropping_close_value(folder, name="drops"):
    """As Python did before 3.13."""
    return port(folder, {"*": r"py | sed -E 's/^(g.close\(\) ->|total) .*/\1 None/'"}, name)


def genmirror(*arguments, **options):
    command = [*GENMIRROR, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_gone(pid_file: Path):
    """Whether the process that wrote its id there has ended. A zombie has."""
    state = ["ps", "-o", "stat=", "-p", pid_file.read_text().strip()]
    return subprocess.run(state, capture_output=True, text=True).stdout.strip()[:1] in ("", "Z")
