import io
import os
import signal
import sys
import warnings
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import fastpuzzle as fp
from fastpuzzle import cli
from fastpuzzle.racks.engine import cache, planning
from fastpuzzle.simd import _steps

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--instruction-set",
        choices=_steps.INSTRUCTION_SETS,
        help="the path for tests that do not try each one (default: the fastest)",
    )


def pytest_configure(config):
    # A background job inherits an ignored Ctrl-C, and help text follows the terminal's width.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ["COLUMNS"] = "80"
    name = config.getoption("--instruction-set")
    if name and not _steps.use_instruction_set(name):
        raise pytest.UsageError(f"This processor lacks {name}.")


def pytest_terminal_summary(terminalreporter):
    lacking = [name for name in _steps.INSTRUCTION_SETS if not _steps.use_instruction_set(name)]
    if lacking:
        terminalreporter.line(f"Not tested, as this processor lacks it: {', '.join(lacking)}")


@pytest.fixture(autouse=True)
def default_instruction_set(request):
    name = request.config.getoption("--instruction-set")
    _steps.use_instruction_set(name or _steps.use_fastest_instruction_set())


@pytest.fixture(params=_steps.INSTRUCTION_SETS)
def each_instruction_set(request, default_instruction_set):
    if not _steps.use_instruction_set(request.param):
        pytest.skip(f"this processor lacks {request.param}")


@pytest.fixture(params=["scans", "clustered scans", 0, 2, 16])
def each_rack_kernel(request, monkeypatch, each_instruction_set):
    """Make small batches take each route: a scan, or the plan with that rank by size."""
    threshold = 10**9 if request.param == "scans" else 0
    monkeypatch.setattr(cache, "MIN_RACKS_FOR_CLUSTERS", threshold)
    monkeypatch.setattr(cache, "MIN_RACKS_FOR_OWN_ROUTES", threshold)
    has_tables = isinstance(request.param, int)
    monkeypatch.setattr(planning, "fewest_racks", lambda *_: 0 if has_tables else 10**12)

    def forced(self, content, size, blanks, racks, present, most_bytes, ordered):
        plans = [plan for plan in self._plans(content, size, blanks) if plan.nbytes < 2e6]
        return [] if present else plans[: request.param + 1][::-1]

    monkeypatch.setattr(planning.Planner, "worthwhile", forced)


@pytest.fixture(scope="session")
def english():
    return fp.RackIndex()


@pytest.fixture(scope="module")
def cluster():
    """Two worker processes on loopback. The default dashboard would listen on every interface."""
    with pytest.importorskip("distributed").LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
    ) as cluster:
        yield cluster


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(monkeypatch, capfd):
    """Run the command line in this process."""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        try:
            with warnings.catch_warnings():
                status = cli.main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capfd.readouterr())

    return run
