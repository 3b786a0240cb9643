"""The page that steps through a trace: capture a run, replay it, narrate it, and render it."""
