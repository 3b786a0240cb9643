"""What several commands' options share."""

import argparse
import math
from collections.abc import Collection
from pathlib import Path

from internal.streams import complain

SUFFIXES = {
    "html": (".html", ".htm"),
    "json": (".json", ".jsonl"),
    "jsonl": (".jsonl", ".json"),
    "junit": (".xml",),
}


def seconds(text: str) -> float:
    if not 0 < (value := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("it must be a positive number of seconds")
    return value


def positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return value


def choose_format(given: str | None, output: Path | None, formats: Collection[str]) -> str:
    """`--format`, or else text, with a warning if the name after `-o` suggests something else."""
    if given is None and output is not None:
        for name in formats:
            if output.suffix.lower() in SUFFIXES.get(name, ()):
                complain(f"warning: {output} will be plain text; for {name}, add --format {name}")
    return given or "text"
