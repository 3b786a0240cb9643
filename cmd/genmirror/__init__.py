"""The genmirror command: parses arguments, calls into `internal`, and prints."""
