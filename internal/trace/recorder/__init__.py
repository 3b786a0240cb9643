"""Records events as the mirror runs. `session.py` is the place to start reading."""
