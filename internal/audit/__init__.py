"""`genmirror audit`: reports what `internal.gotree.findings` finds, and rewrites stale numbers."""
