"""`fastpuzzle census`: exact odds over every possible rack."""

import argparse
from typing import Any

from fastpuzzle.cli import racks
from fastpuzzle.cli.common.flags import Commands, add_command, add_format_argument
from fastpuzzle.cli.common.output import print_json, save_svg, shows_progress
from fastpuzzle.errors import counted

_EXAMPLES = """examples:
  fastpuzzle census --keep ers          I keep ERS: how likely is a bingo?
  fastpuzzle census -d words.txt --min-length 3
  fastpuzzle census -d /usr/share/dict/spanish --tile-set spanish --format json"""


def add_to(commands: Commands) -> None:
    summary = "work out a word list's exact odds over every possible rack"
    parser = add_command(commands, "census", run, summary, _EXAMPLES)
    add = parser.add_argument
    add("--size", type=int, default=7, metavar="N", help="tiles in a rack (default: 7)")
    add("--keep", default="", metavar="TILES", help="tiles that are already on the rack")
    add("--seen", default="", metavar="TILES", help="other tiles that are out of the bag")
    add("--svg", metavar="OUT", help="draw the histogram to this file")
    add_format_argument(parser)
    racks.add_game_arguments(parser, "default: english")


def run(options: argparse.Namespace) -> None:
    if not options.tile_set:
        options.tile_set = "english"
    census = racks.load_index(options).census(
        size=options.size,
        keep=options.keep,
        seen=options.seen,
        bingo_bonus=options.bingo_bonus or 0,
        workers=options.workers,
        progress=shows_progress(),
        **racks.filters_of(options)._asdict(),
    )
    save_svg(options.svg, census)
    figures = census.to_dict()
    if options.format == "json":
        print_json(figures)
    else:
        print(_as_text(figures))


def _as_text(census: dict[str, Any]) -> str:
    from fastpuzzle.text.histogram import histogram_lines

    def richest(key: str) -> str:
        if not census[key]:
            return "none"
        return ", ".join(f"{one['rack']} ({one['words']:,})" for one in census[key])

    wordless = counted(census["wordless_racks"], "rack")
    lines = [
        f"{counted(census['racks'], 'distinct rack')}, from {counted(census['draws'], 'draw')}",
        "",
        f"Chance of a bingo   {census['bingo_chance']:.3%}",
        f"Chance of no word   {census['wordless_chance']:.3%} ({wordless})",
        f"Mean words          {census['mean_words']:,.2f}",
        f"Mean best score     {census['mean_best_score']:,.2f}",
        f"Richest racks       {richest('richest')}",
        f"  without blanks    {richest('richest_without_blanks')}",
        "",
    ]
    bars = [(span["from"], span["to"], span["draws"]) for span in census["histogram"]]
    return "\n".join(lines + histogram_lines(bars, "Words"))
