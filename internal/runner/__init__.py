"""Runs a program as `python` does, with its generators and coroutines on the mirror."""

from internal.host.hiding import hide_package
from internal.runner.launcher import launch
from internal.runner.target import Target

__all__ = ["Target", "launch"]

hide_package(__name__)
