"""Describes the public API and the command's flags, as data/public.txt pins them."""

import argparse
import inspect

import fastpuzzle as fp
from fastpuzzle import cli
from fastpuzzle.dask import map_racks, self_play

# Users do not make results themselves, so these classes' arguments are no promise.
RESULTS = {
    *("BestMoves", "Game", "Games", "Leaves", "Move", "MoveLists", "Replies", "Turn", "Verdict"),
    *("Endgame", "Outlook", "PlayLists", "Analysis"),
    "BestPlays",
    "BlockSolution",
    "Census",
    "CodewordSolution",
    "Explanation",
    "Step",
    "Decryption",
    "Matches",
    "Play",
}


def public_things():
    things = {"dask.map_racks": map_racks, "dask.self_play": self_play}
    for name in fp.__all__:
        thing = things[name] = getattr(fp, name)
        if inspect.isclass(thing) and not issubclass(thing, Exception):
            members = [*dir(thing), *getattr(thing, "__dataclass_fields__", ())]
            members = [member for member in members if not member.startswith("_")]
            things |= {f"{name}.{member}": getattr(thing, member, None) for member in members}
    return things


def public_callables():
    return {
        name: thing
        for name, thing in public_things().items()
        if callable(thing) and name not in RESULTS and not _is_error(thing)
    }


def _is_error(thing):
    return inspect.isclass(thing) and issubclass(thing, Exception)


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(plain))


def _flags(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from _flags(command)
        elif action.dest != "help":
            name = " ".join(action.option_strings) or action.metavar
            choices = " {" + ",".join(action.choices) + "}" if action.choices else ""
            yield f"{parser.prog} {name}{choices} = {action.default!r}"


def describe():
    lines, callables = [], public_callables()
    for name, thing in public_things().items():
        bases = [base.__name__ for base in thing.__bases__] if _is_error(thing) else ""
        lines.append(f"{name}{_signature(thing) if name in callables else bases}")
    return [*sorted(lines), *sorted(_flags(cli._parser()))]


if __name__ == "__main__":
    print(*describe(), sep="\n")
