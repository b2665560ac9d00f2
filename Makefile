PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint requirements.lock --editable
BENCHMARKS ?= contest scale ingest scoring gateway selection tuning screening interfaces

.PHONY: demo test test-slow lint bench lock

demo: .venv/installed
	$(BIN)/ids-pipeline run demo

# Two test processes share the cores, so an idle OpenMP thread must not spin.
test test-slow: export OMP_WAIT_POLICY := PASSIVE

test: .venv/installed-for-tests
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slow: .venv/installed-for-tests
	$(BIN)/pytest -m slow --numprocesses 2 --dist loadfile

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-for-tests
	$(BIN)/pip install --quiet --constraint requirements.lock lazypredict
	set -e; for name in $(BENCHMARKS); do printf '\n## %s\n\n' $$name; $(BIN)/python benchmarks/$$name.py; done

lock:
	uv pip compile pyproject.toml --universal --all-extras --python-version 3.11 --no-header --no-annotate --output-file requirements.lock

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/installed-for-tests: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) '.[deep,distributed,dev]'
	touch $@ .venv/installed
