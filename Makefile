# Needs only Python 3.11+, make and a package index. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
PYTEST = pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check \
	--constraint requirements.lock --editable

.PHONY: run test test-lowest lint docs screenshots lock

run: .venv/.run
	$(BIN)/relgraph demo $(if $(SRC),"$(SRC)")

test: .venv/.dev
	$(BIN)/$(PYTEST)

# The tools of the extra `dev` stay at their newest, as far as the dependencies allow.
test-lowest: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(BIN)/uv pip compile --quiet pyproject.toml --extra editor --extra mcp --extra site --no-deps \
		--resolution lowest-direct --python build/lowest > build/lowest/constraints.txt
	$(BIN)/uv pip install --quiet --python build/lowest --compile-bytecode \
		--constraint build/lowest/constraints.txt --editable '.[dev]'
	build/lowest/bin/$(PYTEST)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy and import-linter cannot follow an editable install, so they read a tree of links.
	@rm -rf build/lint && mkdir -p build/lint/relgraph
	@cd build/lint/relgraph && ln -s ../../../app/* ../../../graph ../../../queries ../../../exports .
	$(BIN)/mypy
	PYTHONPATH=build/lint $(BIN)/lint-imports

docs: .venv/.dev
	$(BIN)/python tools/reference.py

screenshots: .venv/.dev
	$(BIN)/python tools/screenshots.py

lock: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"relgraph needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.run: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) '.[editor]'
	@touch $@

.venv/.dev: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.run
