"""The small programs that the site links to."""

import subprocess
import sys

import pytest

from internal.cpython.index import Kind
from internal.mirror.table import load_table
from internal.xref.programs import load_programs
from tests.tools.trace.support import named, record_in_isolation

pytestmark = pytest.mark.usefixtures("quiet_collector")

TABLE = load_table()
# The host's collector does not call these. A program's output shows that it finds the same.
TRAVERSE = {name for name in TABLE.index.files["Objects/genobject.c"].symbols if "traverse" in name}
# A wrapped value lives only between two steps of the interpreter, where no program can look.
WITHOUT_PROGRAM = {"async_gen_wrapped_val_traverse", "async_gen_wrapped_val_dealloc"}
# The host frees a wrapper, and runs an ordinary call, by itself.
WITHOUT_PROGRAM |= {"coro_wrapper_dealloc", "clear_thread_frame"}


def reached(events):
    """The definitions that hold a traced line, and the macros that are on one."""
    passed = named(events, "c_line")
    lines = {(event["c_file"], line) for event in passed for line in event["c_lines"]}
    names = {event["c_symbol"] for event in passed}
    macros = [entry.symbol.name for entry in TABLE.entries if entry.symbol.kind is Kind.MACRO]
    mentions = {path: file.mentions for path, file in TABLE.index.files.items()}
    return names | {m for m in macros for path, n in lines if n in mentions[path].get(m, ())}


def test_each_mirrored_function_has_one_program():
    functions = {function.c_symbol for function in TABLE.mirror.functions} | TRAVERSE
    listed = [name for program in load_programs() for name in program.reaches]
    assert sorted(listed) == sorted(functions - WITHOUT_PROGRAM)


@pytest.mark.parametrize("program", load_programs(), ids=lambda program: program.name)
def test_a_program_reaches_its_functions_and_prints_what_cpython_does(program, capsys):
    events = record_in_isolation(program.source, "lines")
    assert set(program.reaches) - TRAVERSE - reached(events) == set()
    native = [sys.executable, "-I", "-c", program.source]
    expected = subprocess.run(native, capture_output=True, text=True, check=True).stdout
    assert capsys.readouterr().out == expected and expected
