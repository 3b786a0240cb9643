BIN := .venv/bin
ENV := .venv/.ready
# What `make test-all` leaves out, and says so.
SKIP += $(if $(shell command -v wine),,windows)

.PHONY: run test test-all test-slow lint lint-js windows conformance coverage stress bench bytecode

run: $(ENV)
	$(BIN)/genmirror trace examples/delegation.py

test: bytecode
	$(BIN)/pytest -q -n auto --ignore=tests/slow

# The four targets in the recipe use about one core each, so they run side by side.
test-all: test test-slow
	$(MAKE) --jobs=2 --output-sync --keep-going \
		$(filter-out $(SKIP),windows conformance stress coverage)
	$(if $(strip $(SKIP)),@echo "NOT RUN: make $(strip $(SKIP))")

# The tests that need Go or Chromium are skipped without them.
test-slow: bytecode
	$(BIN)/pytest -q -n auto tests/slow

lint: $(ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/genmirror xref check
	$(BIN)/genmirror port --check

# This needs Node.js and npm.
lint-js:
	scripts/javascript/check

# The tests marked `windows`, under Wine. This needs wine and micromamba.
windows: $(ENV)
	scripts/windows python -m pytest -q -m windows -p no:cacheprovider \
		$(shell grep -rl --include='test_*.py' 'mark\.windows' tests) </dev/null

# CPYTHON names a CPython 3.14 checkout or its test package. Without it, Debian's is fetched.
conformance: bytecode
	$(BIN)/python tests/slow/cpython/suites.py $(if $(CPYTHON),"$(CPYTHON)")

# Hidden code cannot be monitored, so this runs the mirror in plain sight.
coverage: $(ENV)
	GENMIRROR_UNHIDE=1 $(BIN)/coverage run -m pytest -q tests/mirror/differential
	$(BIN)/coverage report

# The tests of the VM again, under hard conditions.
stress: bytecode
	PYTHONDEVMODE=1 PYTHONMALLOC=debug $(BIN)/pytest -q -m stress tests/slow/stress

# XPYTHON is a command that runs x-python, for one more table.
bench: bytecode
	$(BIN)/python bench/run.py $(if $(XPYTHON),--xpython "$(XPYTHON)")
	$(BIN)/python bench/go.py

# Hundreds of processes start, so cache the bytecode as a wheel does, whatever the environment says.
bytecode: $(ENV)
	@$(BIN)/python -m compileall -q cmd internal objects vm

$(ENV): requirements.txt pyproject.toml scripts/setup-env
	scripts/setup-env
	touch $@
