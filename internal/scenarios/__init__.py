"""The scenarios: small programs, with what each prints on CPython and what it needs.

`topics/` has them, written as `topic.py` describes, with `steps.py` and `helpers.py`. `catalog.py`
makes each into a program that stands alone, by way of `source.py` and `kinds.py`. `needs.py` and
`features.py` find what a program needs.
"""
