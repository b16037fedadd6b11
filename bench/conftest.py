"""Timings go into one table for each workload. `extra_info["items"]` is what a round works on."""

import pytest

REPORTS = {}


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
        for seconds, contender, note in sorted(rows):
            terminalreporter.line(f"{contender:36}{seconds * 1e6:14,.2f} µs  {note}")
    for table, lines in REPORTS.items():
        terminalreporter.section(table, sep="-")
        terminalreporter.line("\n".join(lines))
