"""Draw the rack benchmarks: python bench/chart.py results.json docs/racks.svg"""

import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

OURS, OTHERS = "#b3261e", "#8a8f98"


def main(results: str, picture: str) -> None:
    panels = {}
    for result in json.loads(Path(results).read_text())["benchmarks"]:
        if (
            result["group"].startswith("racks with")
            and "(" not in result["extra_info"]["contender"]
        ):
            info = result["extra_info"]
            microseconds = result["stats"]["min"] / info["items"] * 1e6
            panels.setdefault(result["group"], {})[info["contender"]] = microseconds
    names = sorted(panels[min(panels)], key=panels[min(panels)].get, reverse=True)
    colours = [OURS if name.startswith("fastpuzzle") else OTHERS for name in names]
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    all_axes = figure.subplots(1, len(panels), sharex=True, sharey=True)
    for axes, (title, times) in zip(all_axes, sorted(panels.items()), strict=True):
        values = [times[name] for name in names]
        labels = [f"{value:,.0f}" if value >= 10 else f"{value:.2f}" for value in values]
        axes.bar_label(axes.barh(names, values, color=colours, log=True), labels, padding=3, size=8)
        axes.set(title=title.replace("1 blanks", "1 blank"), xlim=(0.01, 5e6))
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Microseconds for each seven-tile rack, on a log scale", size=10)
    with matplotlib.rc_context({"svg.hashsalt": "fastpuzzle", "svg.fonttype": "none"}):
        figure.savefig(picture, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
