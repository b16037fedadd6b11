"""Timings go into one table for each workload. `extra_info["items"]` is what a round works on."""

import importlib
import signal

import pytest
from rack_samples import TRIE

REPORTS = {}


def pytest_addoption(parser):
    parser.addoption("--dictionary", metavar="FILE", help="a word list for test_own_files.py")
    parser.addoption("--racks", metavar="FILE", help="a file of racks for test_own_files.py")


def pytest_configure(config):
    # A background job inherits an ignored Ctrl-C, which test_scaling.py would wait for.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not config.pluginmanager.hasplugin("benchmark"):
        raise pytest.UsageError(
            "The benchmarks need pytest-benchmark: pip install pytest-benchmark"
        )


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Imports one of this folder's Cython modules."""
    pyximport = pytest.importorskip("pyximport", reason="the compiled peers need Cython")
    importers = pyximport.install(build_dir=str(tmp_path_factory.mktemp("yardsticks")))
    yield importlib.import_module
    pyximport.uninstall(*importers)


@pytest.fixture
def report():
    """Add a line to a table of figures that are no plain timing."""
    return lambda table, line: REPORTS.setdefault(table, []).append(line)


@pytest.fixture
def measure(benchmark):
    """Time `job` as one contender's way through `items` things, and return its answer."""

    def run(group, contender, items, job, rounds=5):
        benchmark.group = group
        benchmark.extra_info.update(contender=contender, items=items)
        return benchmark.pedantic(job, rounds=rounds, warmup_rounds=int(rounds > 1))

    return run


def pytest_terminal_summary(terminalreporter, config):
    """Contenders get batches that suit their speed, so the fair figure is the time for one item."""
    groups = {}
    for result in config._benchmarksession.benchmarks:
        info = result.extra_info
        if result.stats and "items" in info:
            row = result.stats.min / info["items"], info["contender"], info.get("note", "")
            groups.setdefault(result.group, []).append(row)
    for group, rows in groups.items():
        terminalreporter.section(f"{group}: best time for one", sep="-")
        trie = next((seconds for seconds, contender, _ in rows if contender == TRIE), None)
        for seconds, contender, note in sorted(rows):
            ratio = f"{trie / seconds:,.1f} times the trie" if trie and seconds < trie else ""
            terminalreporter.line(f"{contender:40}{seconds * 1e6:14,.2f} µs  {note or ratio}")
    for table, lines in REPORTS.items():
        terminalreporter.section(table, sep="-")
        terminalreporter.line("\n".join(lines))
