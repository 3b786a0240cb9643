"""Reads a port's Go, and says which of it stands for which C.

`files` finds the Go files, `syntax` parses one, `citations` reads its comments, and `source` holds
the result. `port` joins that to the index. `option` is the `--port DIR` that several commands take.
"""
