PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed

# The window's tests open a real window, on a virtual screen where there is one to be had.
SCREEN := $(if $(shell command -v xvfb-run),xvfb-run -a -s "-screen 0 1920x1080x24")

.PHONY: run test lint bench

run: $(INSTALLED)
	$(BIN)/npp-console $(FILE)

test: $(INSTALLED)
	$(SCREEN) $(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(SCREEN) $(BIN)/python -m benchmarks

$(INSTALLED): pyproject.toml .python-version
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
