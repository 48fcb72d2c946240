PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint figures answers

run: .venv/installed
	$(BIN)/logistic-conformance run reference

test: lint
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

figures: .venv/installed
	$(BIN)/python docs/figures/draw.py

answers: .venv/installed
	$(BIN)/python -m logistic_fixtures

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
