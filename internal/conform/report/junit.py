"""A report as JUnit XML. With a baseline, a known difference is skipped and a change fails."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from internal.conform.report.findings import Report, Run
from internal.conform.report.text import failure_text
from internal.conform.running.output import visible
from internal.conform.running.results import Result, Status

COUNTED = {"tests": "", "failures": "/failure", "errors": "/error", "skipped": "/skipped"}


def add_case(suite: Element, run: Run, result: Result, unchanged: bool) -> None:
    name, status = result.scenario.name, result.status
    group = f"conform.{name.partition('-')[0]}"
    seconds = f"{result.finished.seconds:.3f}"
    case = SubElement(suite, "testcase", name=name, classname=group, time=seconds)
    if status is Status.PASS:
        if run.changes is not None and not unchanged:
            SubElement(case, "failure", type="fixed", message="it passes now: update the baseline")
    elif unchanged:
        SubElement(case, "skipped", message=f"{status}, as in the baseline")
    else:
        failure = run.failures[name]
        tag = "failure" if status is Status.FAIL else "error"
        problem = SubElement(case, tag, type=status.value, message=failure.headline)
        problem.text = "\n".join(line.plain for line in failure_text(failure))


def add_counts(element: Element) -> None:
    for attribute, child in COUNTED.items():
        element.set(attribute, str(len(element.findall(f".//testcase{child}"))))


def report_junit(report: Report) -> str:
    root = Element("testsuites", name="genmirror conform")
    for run in report.runs:
        suite = SubElement(root, "testsuite", name=visible(run.implementation.command))
        changed = {change.name for change in run.changes or ()}
        for result in run.results:
            unchanged = run.changes is not None and result.scenario.name not in changed
            add_case(suite, run, result, unchanged)
        add_counts(suite)
    add_counts(root)
    indent(root)
    return f"{tostring(root, encoding='us-ascii', xml_declaration=True).decode()}\n"
