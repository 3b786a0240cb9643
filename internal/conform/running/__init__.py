"""Running a program on an implementation, and judging its output."""
