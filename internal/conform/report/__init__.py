"""What a run found, against a baseline and as text, JSON, JUnit XML or a page."""
