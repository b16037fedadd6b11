"""A million racks on one thread and on two, and commands from a cold start."""

import subprocess
import sys

import pyarrow as pa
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


@pytest.mark.parametrize("workers", [1, 2])
def test_a_tally(measure, workers):
    index, racks = fp.RackIndex(), fp.TileSet.named("english").draw(RACKS, seed=0)
    name = f"tally, workers={workers}"
    totals = measure("a million racks", name, RACKS, lambda: index.tally(racks, workers=workers))
    assert totals.sum() == index.count(racks).sum()


@pytest.mark.parametrize("name", COMMANDS)
def test_cold_start(measure, name):
    arguments, expected = COMMANDS[name]
    command = [sys.executable, *arguments]
    output = measure("commands", name, 1, lambda: subprocess.check_output(command, text=True))
    assert expected in output


@pytest.mark.parametrize("size", [20_000, RACKS])
@pytest.mark.parametrize("method", ["search", "count", "best"])
def test_a_new_index(measure, method, size):
    lexicon, racks = fp.Lexicon.english(), fp.TileSet.named("english").draw(size, seed=0)
    group = f"a new index and {size:,} racks"
    found = measure(group, method, 1, lambda: getattr(fp.RackIndex(lexicon), method)(racks), 3)
    assert len(found) == size


@pytest.mark.parametrize(
    "flags", ["--count", "--best", *(f"--format {f}" for f in ["text", "jsonl", "csv", "parquet"])]
)
def test_the_command(measure, tmp_path, flags):
    source, target = tmp_path / "racks.txt", tmp_path / "out"
    source.write_text("\n".join(fp.TileSet.named("english").draw(RACKS, seed=0)))
    command = [sys.executable, "-m", "fastpuzzle", "racks", "-i", source, *flags.split()]

    def run():
        with target.open("wb") as file:
            subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)

    measure("the command on a million racks, into a file", flags, 1, run, rounds=2)
    assert target.stat().st_size > 10 * RACKS
    target.unlink()


@pytest.mark.parametrize("container", ["list", "U7", "S7", "Arrow", "list, with a foreign letter"])
def test_reading_racks(measure, container):
    index, drawn = fp.RackIndex(), fp.TileSet.named("english").draw(RACKS, seed=0)
    racks = {
        "list": drawn.tolist,
        "U7": drawn.copy,
        "S7": lambda: drawn.astype("S7"),
        "Arrow": lambda: pa.array(drawn),
        "list, with a foreign letter": lambda: [rack[:6] + "é" for rack in drawn.tolist()],
    }[container]()
    assert measure("count, by container", container, RACKS, lambda: index.count(racks)).any()
