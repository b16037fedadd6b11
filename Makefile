PYTHON ?= python3
FUZZ_SECONDS ?= 100
ARGS ?= jukebox 'fox?'
BIN := .venv/bin
PIP_WITH_GROUPS := pip>=25.1
KERNELS := $(shell find fastpuzzle -name '*.pyx' -o -name '*.pxd' -o -name '*.h')

# The tests that reach the kernels with the most varied input
KERNEL_TESTS := test_fuzz.py words/test_lexicon.py words/test_kwg.py \
	blocks/test_block_solver.py \
	racks/test_kernels.py racks/test_questions.py racks/test_rank.py racks/test_tile_sets.py \
	racks/engine \
	cipher/test_codeword_solver.py cipher/test_codeword_setting.py cipher/test_cryptogram.py \
	boards/test_endgame.py boards/test_game_state.py boards/test_late_game.py boards/test_leaves.py \
	boards/test_live_games.py boards/test_move.py boards/test_move_search.py \
	boards/test_move_tables.py boards/test_simulation.py boards/test_vector_search.py

# Python itself is not built with the sanitizers, so their library has to be loaded first.
CHECKED := build/checked/site
SANITIZED = cd $(CHECKED) && PYTHONPATH="$$PWD" PYTHONMALLOC=malloc \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
	"$(CURDIR)/$(BIN)/python"

.PHONY: run test lint bench sanitize fuzz arm windows oldest wheel release prepare clean

run: .venv/built
	@$(BIN)/fastpuzzle racks $(ARGS)

test: .venv/built .venv/group-test
	$(BIN)/python -m pytest

# stubtest imports every module, so it needs the optional packages that the tests have.
lint: .venv/built .venv/group-lint .venv/group-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(filter-out %.h,$(KERNELS)) bench/*.pyx
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --allowlist tools/stubtest-allowlist.txt fastpuzzle

bench: .venv/built .venv/group-bench
	@mkdir -p build
	$(BIN)/python -m pytest bench --benchmark-quiet --benchmark-json=build/bench.json
	$(BIN)/python bench/chart.py build/bench.json build/racks.svg

sanitize: $(CHECKED)/built .venv/group-test
	$(SANITIZED) -m pytest -q --capture=sys -p no:cacheprovider \
		$(foreach test,$(KERNEL_TESTS),"$(CURDIR)/tests/$(test)")

fuzz: $(CHECKED)/built .venv/group-fuzz
	$(BIN)/python tools/fuzz.py $(FUZZ_SECONDS) $(PARSERS)
	$(SANITIZED) "$(CURDIR)/tools/fuzz.py" 0 $(PARSERS)

arm: .venv/built
	bash tools/test_arm.sh

windows: .venv/built
	bash tools/test_windows.sh

# It builds from a copy, so as not to reuse the C that a newer Cython wrote.
# From the top folder, a test's subprocess would import the source, not the installed package.
oldest:
	$(PYTHON) -m venv --clear build/oldest
	mkdir build/oldest/source
	git ls-files -z | xargs -0 cp --parents --target-directory=build/oldest/source
	sed -i '/^requires-python/!s/>=/==/g' build/oldest/source/pyproject.toml
	build/oldest/bin/python -m pip install --quiet "$(PIP_WITH_GROUPS)"
	cd build/oldest/source && ../bin/python -m pip install --quiet --group build --group test
	build/oldest/bin/python -m pip install --quiet --no-build-isolation build/oldest/source
	cd build/oldest && bin/pytest "$(CURDIR)/tests"

wheel: .venv/built .venv/group-wheel
	$(BIN)/python tools/check_wheel.py

release: .venv/group-release
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python tools/check_wheel.py --release

# With these made, test, sanitize and wheel can run side by side.
prepare: .venv/group-test .venv/group-wheel $(CHECKED)/built

clean:
	rm -rf .venv build dist *.egg-info
	find fastpuzzle -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

# With Cython in .venv, and not in a new place each time, what it wrote stays up to date.
.venv/built: pyproject.toml setup.py $(KERNELS) | .venv/group-build
	@echo "Compiling the kernels; this takes a few minutes." >&2
	$(BIN)/python -m pip install --quiet --quiet --no-build-isolation --editable .
	$(BIN)/python -m compileall -q fastpuzzle
	@touch $@

$(CHECKED)/built: .venv/built $(shell find fastpuzzle -name '*.py')
	rm -rf $(CHECKED)
	FASTPUZZLE_SANITIZE=1 $(BIN)/python -m pip install --quiet --no-build-isolation --no-deps \
		--target $(CHECKED) .
	@touch $@

.venv/group-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet "$(PIP_WITH_GROUPS)"
	$(BIN)/python -m pip install --quiet --group $*
	@touch $@
