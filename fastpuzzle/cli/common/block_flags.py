"""The flags that describe a new block puzzle."""

from __future__ import annotations

import argparse

import fastpuzzle
from fastpuzzle.cli.common.flags import add_seed_argument


def add_generator_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--size", type=int, metavar="N", help="the grid's side, up to 64 (default: about 10)")
    add("--block", type=int, default=2, metavar="N", help="a block's side (default: 2)")
    add("--rotated", type=int, metavar="N", help="how many blocks the answer turns (default: 64%%)")
    add_seed_argument(parser)


def generated(options: argparse.Namespace, seed: int) -> fastpuzzle.BlockPuzzle:
    return fastpuzzle.BlockPuzzle.generate(
        options.size,
        block=options.block,
        rotated=options.rotated,
        seed=seed,
        timeout=options.timeout,
    )
