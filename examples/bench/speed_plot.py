"""The plot of compare.py."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from speed_table import Row


def save(path: Path, labels: list[str], rows: list[Row]) -> None:
    figure = Figure(figsize=(8, 1.2 + 0.17 * len(rows) * len(labels)), layout="constrained")
    axes = figure.subplots()
    height = 0.8 / len(labels)
    for offset, label in enumerate(labels):
        timed = {place: row.best[label] for place, row in enumerate(rows) if label in row.best}
        places = [place - 0.4 + (offset + 0.5) * height for place in timed]
        bars = axes.barh(places, [runs.rate for runs in timed.values()], height, label=label)
        figures = [runs.rounded(runs.rate) for runs in timed.values()]
        axes.bar_label(bars, figures, padding=2, fontsize=7)
    axes.set_yticks(range(len(rows)), [f"{row.name}, {row.atoms:,}" for row in rows])
    axes.set(xscale="log", xlabel="million atom-steps a second", ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlim(min(1.0, axes.get_xlim()[0]), 1.3 * axes.get_xlim()[1])
    figure.legend(loc="outside upper center", ncols=len(labels), frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
