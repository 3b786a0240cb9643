"""Reads a port's Go, and says which of it stands for which C.

`files` finds the Go files, `syntax` parses one, `citations` and `anchors` read its comments, and
`port` joins them to the index. `option` is the `--port DIR` that several commands take.
"""
