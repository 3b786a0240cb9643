"""The CPython release that genmirror mirrors."""

VERSION = "3.14.7"
TAG = f"v{VERSION}"
REPOSITORY = "https://github.com/python/cpython"
