"""Build the wheel from the sdist and inspect it, then try it as a user would.

With --git, also install the latest commit from its git URL, and try that.
"""

import os
import subprocess
import sys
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
    (["census", "--size", "2"], "", "4,950 draws"),
    (["anagrams", "dormitory", "--max-words", "2"], "", "dirty"),
    (["board", "moves", "empty", "retain?", "--by", "equity"], "", "Equity"),
    (["board", "check", "empty", "8D WINDY", "--rules", "wordfeud"], "", "WINDY"),
    (["board", "replies", "empty", "--keep", "retain"], "", "Chance of a bingo"),
    (["board", "play", "--games", "2", "--seed", "1"], "", "Mean score"),
    (["board", "review", "-"], ">ann: DINNVWY 8D WINDY +32 32", "Total loss"),
    (["board", "train", "--rules", "small.toml", "-o", "-"], "", "?,"),
    (["make", "codeword", "--seed", "1"], "", "layout: grid"),
    (["make", "codeword", "--style", "newspaper", "--seed", "1"], "", "layout: grid"),
    (["make", "cryptogram", "-", "--starters", "1"], "There is a long road.", "Clues"),
    (["make", "blocks", "--size", "4"], "", "| A |"),
    (["make", "book", "--codewords", "1", "-o", "book.html", "--save-words", "-"], "", "q"),
    (["cipher", str(ROOT / "tests/data/contest.in")], "", "A\nD\nO\n"),
    (["codeword", "-"], "1 2 2 3 3 4 4 5 4 6", "BOOKKEEPER"),
    (["cryptogram", "Uifsf jt b mpoh spbe up uif upq pg uijt npvoubjo."], "", "mountain"),
    (["blocks", "solve", str(ROOT / "tests/data/blocks.txt")], "", "Turn 16 blocks"),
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
        build = [sys.executable, "-m", "build", "--outdir", folder, ROOT]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL, cwd=folder)
        (wheel,) = folder.glob("*.whl")
        inspect(wheel)
        try_out(str(wheel), folder / "from-wheel")
        if "--git" in sys.argv:
            try_out(f"git+{ROOT.as_uri()}", folder / "from-git")


if __name__ == "__main__":
    main()
