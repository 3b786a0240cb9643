"""A report as JUnit XML, in the form that Jenkins's junit-10.xsd allows.

An unsupported scenario is skipped. With a baseline, only a change fails. Any other difference
is skipped.
"""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from internal.conform.report.baseline import Mark
from internal.conform.report.findings import Report, Run
from internal.conform.report.terminal import plain
from internal.conform.report.text import explained_failure_text
from internal.conform.running.output import visible
from internal.conform.running.results import Result, Status

COUNTED = {"tests": "", "failures": "/failure", "errors": "/error", "skipped": "/skipped"}


def add_case(suite: Element, package: str, run: Run, result: Result) -> None:
    name, status, seconds = result.scenario.name, result.status, f"{result.finished.seconds:.3f}"
    classname = f"{package}.{result.scenario.kind}"
    case = SubElement(suite, "testcase", name=name, classname=classname, time=seconds)
    mark = run.mark_of(name)
    is_accepted = mark is not None and (run.is_clean or not mark.is_change)
    if status is Status.PASS:
        if mark is Mark.FIXED and not is_accepted:
            SubElement(case, "failure", type="fixed", message="it passes now: update the baseline")
    elif result.lacks and (mark is None or is_accepted):
        SubElement(case, "skipped", message=f"{status}: {result.lacks}")
    elif result.lacks:
        SubElement(case, "failure", type=status.value, message=result.lacks)
    elif is_accepted:
        reason = "and newer than the baseline" if mark is Mark.NEW else "as in the baseline"
        SubElement(case, "skipped", message=f"{status}, {reason}")
    else:
        tag = "failure" if status is Status.FAIL else "error"
        problem = SubElement(case, tag, type=status.value, message=run.failures[name].headline)
        problem.text = plain(explained_failure_text(run, name))


def add_counts(element: Element, *attributes: str) -> None:
    for attribute in attributes:
        element.set(attribute, str(len(element.findall(f".//testcase{COUNTED[attribute]}"))))


def package_of(number: int, run: Run) -> str:
    """Jenkins merges cases that share a class and a name, and splits a class's name at its dots."""
    words = re.findall("[A-Za-z0-9]+", run.implementation.command)
    return f"conform.{number}_{'_'.join(words)}"


def report_junit(report: Report) -> str:
    root = Element("testsuites", name="genmirror conform")
    for number, run in enumerate(report.runs, 1):
        suite = SubElement(root, "testsuite", name=visible(run.implementation.command))
        package = package_of(number, run) if len(report.runs) > 1 else "conform"
        for result in run.results:
            add_case(suite, package, run, result)
        add_counts(suite, *COUNTED)
    add_counts(root, "tests", "failures", "errors")
    indent(root)
    return f"{tostring(root, encoding='us-ascii', xml_declaration=True).decode()}\n"
