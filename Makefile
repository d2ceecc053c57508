# Every target does its own set-up. It needs only Python 3.11 or later, and PyPI the first time.

PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
INSTALLED := .venv/.installed

# uv compiles nothing, so without saved bytecode each process would compile SymPy again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: handouts check test lint benchmark setup clean

handouts: setup
	$(BIN)/chalkproof build

check: setup
	$(BIN)/chalkproof check --strict

test: setup
	$(BIN)/pytest -q

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: setup
	$(BIN)/python benchmarks/cold_check.py
	$(BIN)/python benchmarks/median_step.py
	$(BIN)/python benchmarks/recheck.py
	$(BIN)/python benchmarks/build_speed.py
	$(BIN)/python benchmarks/interfaces.py
	$(BIN)/python benchmarks/typing_speed.py

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --inexact --python .tools/bin/python
	touch $@

# A private copy of uv, which reads the lock file.
$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Chalkproof needs Python 3.11 or later: try make PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet --disable-pip-version-check uv==0.14.0

clean:
	rm -rf .venv .tools dist output/*.pdf output/*.html
