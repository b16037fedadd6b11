"""Pack the wheel from the kernels that are built already, inspect it, and try it as a user would.

With --release, compile the wheel afresh from the sdist, repair it on Linux, leave both in dist/,
and also try the latest commit's git URL.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAX_BYTES = 12_000_000
SMALL_RULES = 'rack_size = 3\npremiums = [".....", ".....", "....."]'
COMMANDS = [
    (["racks", "retain?"], "", "retains"),
    (["racks", "--tile-set", "english", "--best", "-i", "-"], "piza?", "15"),
    (["racks", "--tally", "-i", "-"], "qi\nqis", "qi\t2"),
    (["census", "--size", "2"], "", "4,950 draws"),
    (["anagrams", "dormitory", "--max-words", "2"], "", "dirty"),
    (["board", "moves", "empty", "retain?", "--by", "equity"], "", "Equity"),
    (["board", "check", "empty", "8D WINDY", "--rules", "wordfeud"], "", "WINDY"),
    (["board", "replies", "empty", "--keep", "retain"], "", "Chance of a bingo"),
    (["board", "analyze", "empty", "retain?", "--iterations", "9"], "", "from 9 simulated deals"),
    (["board", "play", "--games", "2", "--seed", "1"], "", "Mean score"),
    (["board", "review", "-"], ">ann: DINNVWY 8D WINDY +32 32", "Total loss"),
    (["board", "train", "--rules", "small.toml", "-o", "-"], "", "?,"),
    (["make", "codeword", "--seed", "1"], "", "layout: grid"),
    (["make", "codeword", "--style", "newspaper", "--seed", "1"], "", "layout: grid"),
    (["make", "cryptogram", "-", "--starters", "1"], "There is a long road.", "Clues"),
    (["make", "blocks", "--size", "4"], "", "| A |"),
    (["make", "book", "--codewords", "1", "-o", "book.html", "--save-words", "-"], "", "q"),
    (["cipher", str(ROOT / "examples/contest.in")], "", "A\nD\nO\n"),
    (["codeword", "-"], "1 2 2 3 3 4 4 5 4 6", "BOOKKEEPER"),
    (["cryptogram", "Uifsf jt b mpoh spbe up uif upq pg uijt npvoubjo."], "", "mountain"),
    (["blocks", "solve", str(ROOT / "examples/blocks.txt")], "", "Turn 16 blocks"),
    (["blocks", "generate", "--size", "4"], "", "| A |"),
]


def inspect(wheel: Path) -> None:
    names = set(zipfile.ZipFile(wheel).namelist())
    package = ROOT / "fastpuzzle"
    wanted = [package / "py.typed", *package.rglob("*.pyi"), *package.glob("data/*.*")]
    wanted += package.glob("data/*/*.toml")
    wanted += [source.with_suffix(".pyi") for source in package.rglob("*.pyx")]
    faults = [f"lacks {p}" for p in wanted if p.relative_to(ROOT).as_posix() not in names]
    faults += [f"has {name}" for name in names if name.endswith(".c")]
    if wheel.stat().st_size >= MAX_BYTES:
        faults.append(f"is not under {MAX_BYTES:,} bytes")
    if faults:
        sys.exit(f"{wheel.name} {', '.join(faults)}")
    print(f"{wheel.name}: {wheel.stat().st_size:,} bytes, {len(names)} files")


def inspect_sdist(sdist: Path) -> None:
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    for source in (ROOT / "fastpuzzle").rglob("*"):
        is_needed = source.suffix in (".pyx", ".pxd", ".h")
        if is_needed and source.relative_to(ROOT).as_posix() not in names:
            sys.exit(f"{sdist.name} lacks {source}")


def build(folder: Path, *flags: str, **environment: str) -> None:
    command = [sys.executable, "-m", "build", "--outdir", str(folder), *flags, str(ROOT)]
    subprocess.run(
        command, check=True, stdout=subprocess.DEVNULL, cwd=folder, env=os.environ | environment
    )


def pack_built_kernels(folder: Path) -> None:
    """setuptools compiles no kernel that it finds up to date in its build folder."""
    for kernel in (ROOT / "fastpuzzle").rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
        copy = folder / "lib" / kernel.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(kernel, copy)
    settings = folder / "build.cfg"
    settings.write_text(f"[build]\nbuild_lib = {folder / 'lib'}\n")
    build(folder, "--no-isolation", "--sdist", "--wheel", DIST_EXTRA_CONFIG=str(settings))


def repair(wheel: Path) -> None:
    """Replace it with one that has a manylinux tag, as an index takes no plain linux one."""
    command = [sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", wheel.parent, wheel]
    subprocess.run(command, check=True)
    wheel.unlink()


def try_out(source: str, folder: Path) -> None:
    venv.create(folder, with_pip=True)
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", source], check=True)
    (folder / "small.toml").write_text(SMALL_RULES)
    for arguments, text, expected in COMMANDS:
        command = [scripts / "fastpuzzle", *arguments]
        output = subprocess.check_output(command, input=text, encoding="utf-8", cwd=folder)
        if expected not in output:
            sys.exit(f"fastpuzzle {' '.join(arguments)} printed {output!r}")
    print(f"{source}: all {len(COMMANDS)} commands ran")


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        is_release = "--release" in sys.argv
        if is_release:
            build(folder)
            if sys.platform == "linux":
                repair(*folder.glob("*.whl"))
        else:
            pack_built_kernels(folder)
        (sdist,) = folder.glob("*.tar.gz")
        inspect_sdist(sdist)
        (wheel,) = folder.glob("*.whl")
        inspect(wheel)
        try_out(str(wheel), folder / "from-wheel")
        if is_release:
            try_out(f"git+{ROOT.as_uri()}", folder / "from-git")
            (ROOT / "dist").mkdir(exist_ok=True)
            for archive in sdist, wheel:
                shutil.copy(archive, ROOT / "dist")


if __name__ == "__main__":
    main()
