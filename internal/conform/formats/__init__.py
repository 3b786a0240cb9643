"""A report as text, JSON, JUnit XML or a page."""
