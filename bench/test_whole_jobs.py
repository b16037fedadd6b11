"""A million racks on one thread and on two, and commands from a cold start."""

import subprocess
import sys

import pytest

import fastpuzzle as fp

RACKS = 1_000_000
COMMANDS = {
    "python -c 'import numpy'": (["-c", "import numpy; print('done')"], "done"),
    "fastpuzzle racks 'retain?'": (["-m", "fastpuzzle", "racks", "retain?"], "retains"),
    "fastpuzzle census": (["-m", "fastpuzzle", "census"], "3,199,724"),
}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("method", ["search", "count"])
def test_threads(measure, method, workers):
    index, racks = fp.RackIndex(), fp.TileSet.named("english").draw(RACKS, seed=0)
    job, name = getattr(index, method), f"{method}, workers={workers}"
    found = measure("a million racks", name, RACKS, lambda: job(racks, workers=workers))
    counts = found.counts if method == "search" else found
    assert counts[::10_000].tolist() == [len(index.words(rack)) for rack in racks[::10_000]]


@pytest.mark.parametrize("name", COMMANDS)
def test_cold_start(measure, name):
    arguments, expected = COMMANDS[name]
    command = [sys.executable, *arguments]
    output = measure("commands", name, 1, lambda: subprocess.check_output(command, text=True))
    assert expected in output
