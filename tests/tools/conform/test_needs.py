"""The table of needs, and how a scenario's are read from its text."""

import ast
import re
import runpy
from graphlib import TopologicalSorter

import pytest

from internal.conform.diagnosis.probing import with_prerequisites
from internal.conform.selection import named
from internal.scenarios import features
from internal.scenarios.catalog import all_scenarios
from internal.scenarios.features import BUILTINS, members_of
from internal.scenarios.needs import load_table, need_for, needs_of


@pytest.fixture(scope="module")
def needs():
    """Finding them fails if a scenario uses anything that needs.toml does not account for."""
    return with_prerequisites(tag for scenario in all_scenarios() for tag in scenario.needs)


def test_the_table_has_nothing_that_no_scenario_needs(needs):
    assert load_table().needs.keys() <= {need.tag for need in needs}


def test_no_probes_depend_on_each_other(needs):
    order = TopologicalSorter({need.tag: need.prerequisites for need in needs}).static_order()
    assert len(list(order)) == len(needs)


@pytest.mark.parametrize("program", ["match x:\n    case 1: pass", "x.unheard_of()", "1 | 2"])
def test_what_the_table_lacks_is_refused(program):
    with pytest.raises(LookupError, match="does not say how to probe"):
        needs_of(program, "")


def test_what_a_library_adds_to_the_builtins_is_no_need(monkeypatch):
    monkeypatch.setattr("builtins._", len, raising=False)
    assert runpy.run_path(features.__file__)["BUILTINS"] == BUILTINS > {"len", "ExceptionGroup"}


def test_an_attribute_of_a_built_in_type_needs_no_table():
    assert "attribute:casefold" in needs_of("x.casefold()", "")
    assert need_for("attribute:add_note").probe.startswith('KeyError("text").add_note\n')


def names_used(program):
    """Each built-in name and attribute in its text, but for the members of its own classes."""
    nodes = list(ast.walk(ast.parse(program)))
    members = [name for n in nodes if isinstance(n, ast.ClassDef) for name in members_of(n)]
    dotted = [node for node in nodes if isinstance(node, ast.Attribute)]
    attributes = {node.attr for node in dotted if getattr(node.value, "id", None) != "self"}
    variables = {node.id for node in nodes if isinstance(node, ast.Name)}
    return attributes.difference(members) | variables & BUILTINS


def test_whichever_name_an_interpreter_lacks_a_probe_of_the_scenario_finds_it(needs):
    """The probe must use the name, and not rest on another that does, or it would prove nothing."""
    probes = {need.tag: set(re.findall(r"\w+", need.probe)) for need in needs}
    tried = {n.tag: probes[n.tag].difference(*map(probes.get, n.prerequisites)) for n in needs}
    unprobed = set()
    for scenario in all_scenarios():
        probed = {tag.rpartition(".")[2].rpartition(":")[2] for tag in scenario.needs}
        unprobed |= names_used(scenario.program).difference(probed, *map(tried.get, scenario.needs))
    under_test = r"a?(send|throw|close)|(gi|cr|ag)_\w+|clear|__(await|aiter|anext|sizeof)__"
    # Where the last two have no probe, they are the generator's own.
    others = {name for name in unprobed if not re.fullmatch(under_test, name)}
    assert others == {"__name__", "__qualname__"}


def test_needs_go_by_the_text_and_not_the_kind():
    generators = (s for s in all_scenarios() if s.topic == "delegation" and s.kind == "gen")
    assert [s.name for s in generators if "syntax:async-def" in s.needs] == [
        "gen-over_coroutine",
        "gen-over_coroutine_wrapper",
        "gen-types_coroutine_goes_both_ways",
    ]


def test_the_attributes_under_test_are_not_needs():
    assert not any("attribute:" in tag for tag in named("gen-plain-created-bad_name").needs)
    assert "attribute:__name__" not in named("gen-plain-created-set_name").needs
    assert "attribute:__name__" in named("gen-names_come_from_the_function").needs


def test_a_plain_scenario_needs_no_module_or_attribute():
    families = {tag.partition(":")[0] for tag in named("gen-bare-suspended-close").needs}
    assert families == {"syntax", "builtin", "repr"}
