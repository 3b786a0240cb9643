"""Phrases that the commands share."""


def count(number: int, noun: str, spec: str = ",") -> str:
    """`1 frame`, `1,200 frames`. `spec` is the number's format."""
    return f"{number:{spec}} {noun}{'' if number == 1 else 's'}"
