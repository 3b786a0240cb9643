"""Comparing two runs of one program, and tracing what led to the first difference."""
