"""The viewer: the page that `genmirror trace --format html` writes, to step through a trace.

`capture` runs the program under `internal.recorder`. `replay` works out how everything stands at
each step, `narration` says that in words, and `listings` has the code that the step passes
through. `page` puts it all in the page.
"""
