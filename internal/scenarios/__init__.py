"""The scenarios: small programs, with what each prints on CPython and what it needs."""
