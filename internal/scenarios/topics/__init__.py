"""The scenarios, a file for each topic. `internal/scenarios/topic.py` says how to write one."""
