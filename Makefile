PYTHON ?= python3
BIN := .venv/bin
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock"

.PHONY: run test test-quick test-proxy check-image lint bench lock

run: .venv/requirements.installed
	$(BIN)/python -m bvlab $(FLAGS)

test: .venv/requirements-dev.installed
	$(BIN)/python -m pytest $(FLAGS)

test-quick: .venv/requirements-dev.installed
	$(BIN)/python -m pytest --ignore=tests/browser -m "not slow" $(FLAGS)

test-proxy: .venv/requirements-dev.installed
	$(BIN)/python -m pytest tests/proxy/test_nginx.py

check-image: .venv/requirements-dev.installed
	$(BIN)/python -m tools.check_image

lint: .venv/requirements-dev.installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent check

bench: .venv/requirements-dev.installed
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.learners
	$(BIN)/python -m benchmarks.learners memory
	$(BIN)/python -m benchmarks.browser
	$(BIN)/python -m benchmarks.load

lock: .venv/requirements-dev.installed
	$(LOCK) --output-file requirements.txt
	$(LOCK) --extra dev --constraint requirements.txt --output-file requirements-dev.txt

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/%.installed: %.txt | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@
