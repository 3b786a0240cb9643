"""Records what crosses the mirror's boundary while a program runs, for the Go to replay.

Each call into the mirror is recorded by itself, with all that is needed to repeat it: its
arguments, the fields that it read, and what the runtime answered. A call that the runtime makes
back into the mirror is another such call. So calls can be replayed in any order, whatever thread
or finalizer made them, and a repeated one is stored once.

`rewriting` adds hooks to the mirror's functions, `calls` is those hooks, `steps` is what they note,
and `job` is the process in which they run.
"""
