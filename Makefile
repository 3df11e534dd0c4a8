PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

export PREFECT_SERVER_ANALYTICS_ENABLED := false
export DO_NOT_TRACK := 1
# Container images often set it, and then every process that the tests start compiles its modules again.
unexport PYTHONDONTWRITEBYTECODE

# A strict editable install links each file, so a new or removed file (which touches its folder) needs a new install.
FOLDERS := $(shell find src/prefect_parsimony flows tasks reports -type d -not -name __pycache__)

.PHONY: demo test lint install constraints

demo: install
	$(BIN)/parsimony demo

test: install
	@$(BIN)/python -c 'from prefect_parsimony.reports import render_pdf; render_pdf("", b"")' 2>&1 \
		| sed -n '/PdfUnavailable: /,$$ {s/.*PdfUnavailable: //;p;}'
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/mkdocs build --strict

install: $(VENV)/installed

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml -o constraints.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

$(VENV)/installed: pyproject.toml constraints.txt $(FOLDERS) | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt \
		--reinstall-package prefect-parsimony -C editable_mode=strict -e '.[dev]'
	$(BIN)/python -m compileall -q build/__editable__.*
	@touch $@
