"""Runs a program as `python` does, with its generators and coroutines on the mirror.

`target` says what to run, and does not load the VM. `launcher` runs it.
"""
