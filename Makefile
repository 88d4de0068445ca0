PYTHON ?= python3
BIN := .venv/bin
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock"

.PHONY: run test lint bench lock

run: .venv/requirements.installed
	$(BIN)/python -m bvlab $(FLAGS)

test: .venv/requirements-dev.installed
	$(BIN)/python -m pytest $(FLAGS)

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/requirements-dev.installed
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.browser

lock: .venv/requirements-dev.installed
	$(LOCK) --output-file requirements.txt
	$(LOCK) --extra dev --constraint requirements.txt --output-file requirements-dev.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/%.installed: %.txt | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@
