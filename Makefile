PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint

demo: $(VENV)/.run
	$(BIN)/lexhouse demo -w demo.duckdb
	@echo "To go on from here:"
	@echo "  . $(BIN)/activate; export LEXHOUSE_WAREHOUSE=demo.duckdb"

test: $(VENV)/.dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

# mypy and import-linter want the package in a folder of its own name.
lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	links=$$(mktemp -d) && ln -s "$(CURDIR)" "$$links/lexhouse" && cd "$$links" && \
	"$(abspath $(BIN))/mypy" --config-file lexhouse/pyproject.toml -p lexhouse && \
	"$(abspath $(BIN))/lint-imports" --config lexhouse/pyproject.toml --no-cache; \
	status=$$?; rm -r "$$links"; exit $$status

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 13) and "lexhouse needs Python 3.14, or at least 3.13: make PYTHON=python3.14")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/pip
	@echo "Installing. With the first run, which compiles, this takes a few minutes."
	$(BIN)/pip install -q -e .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[dev]"
	@touch $@ $(VENV)/.run
