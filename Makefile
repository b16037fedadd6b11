PYTHON ?= python3
RACKS ?= 'retain?'
BIN := .venv/bin
KERNELS := $(shell find fastpuzzle -name '*.pyx' -o -name '*.pxd' -o -name '*.h')

.PHONY: run test lint bench clean

run: .venv/built
	@$(BIN)/fastpuzzle racks $(RACKS)

test: .venv/built .venv/extra-test
	$(BIN)/python -m pytest

lint: .venv/built .venv/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(filter-out %.h,$(KERNELS))
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --allowlist tools/stubtest-allowlist.txt fastpuzzle

bench: .venv/built .venv/extra-bench
	$(BIN)/python -m pytest bench --benchmark-columns=min,median,rounds --benchmark-sort=min

clean:
	rm -rf .venv build dist *.egg-info
	find fastpuzzle -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml setup.py $(KERNELS) | $(BIN)/python
	@echo "Compiling the kernels; this takes about a minute." >&2
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q fastpuzzle
	@touch $@

# Installing ".[extra]" would compile the kernels once more.
.venv/extra-%: pyproject.toml | $(BIN)/python
	$(BIN)/python tools/requirements.py $* > $@.txt
	$(BIN)/python -m pip install --quiet --requirement $@.txt
	@touch $@
