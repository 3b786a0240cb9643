BIN := .venv/bin
ENV := .venv/.ready

.PHONY: run test lint lint-js windows conformance coverage stress bench

run: $(ENV)
	$(BIN)/genmirror trace examples/delegation.py

test: $(ENV)
	$(BIN)/pytest -q -n auto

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
conformance: $(ENV)
	$(BIN)/python tests/slow/cpython/suites.py $(if $(CPYTHON),"$(CPYTHON)")

# Hidden code cannot be monitored, so this runs the mirror in plain sight.
coverage: $(ENV)
	GENMIRROR_UNHIDE=1 $(BIN)/coverage run -m pytest -q tests/mirror/differential
	$(BIN)/coverage report

# The tests of the VM again, under hard conditions.
stress: $(ENV)
	PYTHONDEVMODE=1 PYTHONMALLOC=debug $(BIN)/pytest -q -m stress tests/slow/stress

# XPYTHON is a command that runs x-python, for one more table.
# Start-up is timed with bytecode cached, as an installed wheel has it, whatever the environment says.
bench: $(ENV)
	$(BIN)/python -m compileall -q cmd internal objects vm
	$(BIN)/python bench/run.py $(if $(XPYTHON),--xpython "$(XPYTHON)")

$(ENV): requirements.txt pyproject.toml scripts/setup-env
	scripts/setup-env
	touch $@
