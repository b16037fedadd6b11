"""Draw the rack benchmarks: python bench/chart.py results.json docs/racks.svg"""

import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

OURS = "#b3261e"
OTHERS = "#8a8f98"
GROUP = "racks with 1 blanks"
# The label of each contender that is shown, from the bottom up
LABELS = {
    "loop over the words": "A Python loop over the words",
    "dict of anagrams": "A Python dict of anagrams",
    "a compiled trie walk": "A trie, compiled to C",
    "fastpuzzle search": "fastpuzzle, listing the words",
    "fastpuzzle count": "fastpuzzle, counting them",
}


def racks_a_second(results: str) -> dict[str, float]:
    rates = {}
    for result in json.loads(Path(results).read_text())["benchmarks"]:
        if result["group"] == GROUP:
            info = result["extra_info"]
            rates[info["contender"]] = info["items"] / result["stats"]["min"]
    return rates


def main(results: str, picture: str) -> None:
    all_rates = racks_a_second(results)
    rates = [float(f"{all_rates[name]:.2g}") for name in LABELS]
    colours = [OURS if name.startswith("fastpuzzle") else OTHERS for name in LABELS]
    figure = Figure(figsize=(8, 2.4), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(LABELS.values()), rates, color=colours, log=True)
    axes.bar_label(bars, [f"{rate:,.0f}" for rate in rates], padding=3)
    axes.set(xlim=(1, max(rates) * 20), xticks=[])
    axes.set_xlabel("Racks a second, of seven tiles with one blank (log scale)")
    axes.minorticks_off()
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    with matplotlib.rc_context({"svg.hashsalt": "fastpuzzle", "svg.fonttype": "none"}):
        figure.savefig(picture, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
