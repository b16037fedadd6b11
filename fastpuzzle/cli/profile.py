"""`fastpuzzle profile`: pytest-benchmark on a user's own word list and racks."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from fastpuzzle.cli.common.flags import Commands, add_command, note_unused
from fastpuzzle.cli.racks import add_batch_arguments, filters_of, load_index, read_input
from fastpuzzle.errors import InputError, PuzzleError, counted
from fastpuzzle.runtime.extras import require

if TYPE_CHECKING:
    from fastpuzzle.racks.files.benchmarks import Workload

_EXAMPLES = """examples:
  fastpuzzle profile                                 the bundled list, and racks from the bag
  fastpuzzle profile -d words.txt -i racks.csv --workers -1
  fastpuzzle profile -i racks.txt -- -k rank --benchmark-json=times.json"""
_INTERRUPTED = 2  # pytest's exit status


def add_to(commands: Commands) -> None:
    summary = "time the rack calls on your own files, with pytest-benchmark"
    parser = add_command(commands, "profile", run, summary, _EXAMPLES)
    add = parser.add_argument
    add("pytest_options", nargs="*", metavar="PYTEST_OPTION", help="these go after --")
    add("--top", type=int, default=10, metavar="N", help="the plays that rank finds (default: 10)")
    add_batch_arguments(parser)


def load_workload(options: argparse.Namespace) -> Workload:
    from fastpuzzle.racks.files.benchmarks import Workload, racks_of, usual_order

    if options.input is None:
        note_unused(options, ["column", "input_format", "input_encoding"], "without -i")
    source = None if options.input is None else read_input(options, "text")
    index = load_index(options)
    racks = racks_of(index, source, options.errors)
    batch_options = {"workers": options.workers, **filters_of(options)._asdict()}
    scoring: dict[str, Any] = {
        "by": options.by or usual_order(index),
        "bingo_bonus": options.bingo_bonus or 0,
    }
    # A wrong option gets its message now, rather than a traceback from each benchmark.
    index.rank(racks[:1], top=options.top, **batch_options, **scoring)
    return Workload(index, racks, batch_options, scoring, options.top)


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.racks.files import benchmarks

    pytest = require("pytest", "profile")
    too_slow = require("pytest_benchmark.session", "profile").PerformanceRegression
    if options.pytest_options and not options.pytest_options[0].startswith("-"):
        raise InputError("Name a file of racks with -i, and put pytest's options after --.")
    workload = load_workload(options)
    origin = "Drew" if options.input is None else "Read"
    cut = " No more are timed." if len(workload.racks) == benchmarks.MOST_RACKS else ""
    words = counted(len(workload.index.lexicon), "word")
    print(f"{origin} {counted(len(workload.racks), 'rack')}, for a list of {words}.{cut}")

    class Plugin:
        @pytest.fixture(name="workload")  # type: ignore[untyped-decorator]
        def give_workload(self) -> Workload:
            return workload

        def pytest_terminal_summary(self, terminalreporter: Any, config: Any) -> None:
            terminalreporter.section("best time for one rack", sep="-")
            for line in benchmarks.summary(config._benchmarksession.benchmarks):  # noqa: SLF001
                terminalreporter.line(line)

    # pytest must not heed the settings of a project that the user, or this package, is in.
    folder = os.path.dirname(benchmarks.__file__)
    settings = ["-q", "-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
    settings += ["-p", "no:cacheprovider", "--import-mode=importlib", "--tb=line", "--assert=plain"]
    settings += ["--benchmark-columns=min,median,max,rounds", "--disable-warnings"]
    try:
        status = pytest.main([benchmarks.__file__, *settings, *options.pytest_options], [Plugin()])
    except too_slow:
        raise PuzzleError("A call is slower than --benchmark-compare-fail allows.") from None
    finally:
        with suppress(OSError):  # pytest-benchmark makes this folder even if it saves nothing.
            os.rmdir(".benchmarks")
    if status == _INTERRUPTED:
        raise KeyboardInterrupt
    if status:
        raise PuzzleError("The benchmarks did not all run. pytest says why, above.")
