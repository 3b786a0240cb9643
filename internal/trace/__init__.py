"""What `genmirror trace` shows of the events that `internal/recorder` takes: the HTML viewer."""
