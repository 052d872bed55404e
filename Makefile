# Needs only Python and make: uv is installed into .uv, and finds or fetches the Python in
# .python-version.
PYTHON ?= python3
UV := .uv/bin/uv
BIN := .venv/bin

.PHONY: example install develop test lint

example: install
	$(BIN)/stancewatch run --db example.db \
		--claims examples/claims.csv --articles examples/articles.jsonl

install: $(UV)
	$(UV) sync --locked --no-dev --inexact

develop: $(UV)
	$(UV) sync --locked --all-extras

test: develop
	$(BIN)/pytest

lint: develop
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet "uv>=0.14"
