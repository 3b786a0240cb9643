BIN := .venv/bin
ENV := .venv/.ready

.PHONY: run test lint

run: $(ENV)
	$(BIN)/genmirror run --stats examples/delegation.py

test: $(ENV)
	$(BIN)/pytest -q -n auto

lint: $(ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

$(ENV): requirements.txt pyproject.toml scripts/setup-env
	scripts/setup-env
	touch $@
