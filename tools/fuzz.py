"""Fuzz parsers with atheris: python tools/fuzz.py SECONDS_EACH [PARSER ...]

With 0 seconds it only replays the corpus. `make fuzz` does that on the build with sanitizers, under
which atheris sees no coverage. Coverage guides it through the Python code only.
Corpora and failing inputs go to build/fuzz; add a mended failure to the tests.
"""

import importlib
import pkgutil
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

with atheris.instrument_imports(include=["fastpuzzle"]):
    from fuzz_targets import SEEDS, attempt

    # The package imports many of its parsers late, which would leave them without coverage.
    for module in pkgutil.walk_packages(
        importlib.import_module("fastpuzzle").__path__, "fastpuzzle."
    ):
        if not re.search("dask|pandas|parquet|streaming|cli|__main__", module.name):
            importlib.import_module(module.name)


TARGETS = {target.__name__: target for target in SEEDS}


def fuzz(seconds: str, name: str) -> None:
    corpus = ROOT / "build" / "fuzz" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[TARGETS[name]]):
        (corpus / f"seed-{number}").write_bytes(seed)
    length = "-runs=0" if seconds == "0" else f"-max_total_time={seconds}"
    flags = [length, f"-artifact_prefix={corpus}-", "-timeout=10"]
    atheris.Setup(
        [name, str(corpus), *flags, "-verbosity=0", "-print_final_stats=1"],
        partial(attempt, TARGETS[name]),
    )
    atheris.Fuzz()


if __name__ == "__main__":
    seconds, *names = sys.argv[1:]
    if len(names) == 1:
        fuzz(seconds, names[0])
    # A fuzzer ends its process, so each gets its own.
    runs = [subprocess.run([sys.executable, __file__, seconds, n]) for n in names or TARGETS]
    sys.exit(any(run.returncode for run in runs))
