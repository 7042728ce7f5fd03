"""The table and the plot of compare.py."""

import statistics
from pathlib import Path

import harness
import matplotlib
from matplotlib.figure import Figure


def rounded(rate: float) -> str:
    return f"{rate:.0f}" if rate >= 10 else f"{rate:.1f}"


def cell(runs: list[float]) -> str:
    """The median, and half the range."""
    if len(runs) < 2:
        return "".join(map(rounded, runs))
    return f"{rounded(statistics.median(runs))} ± {(max(runs) - min(runs)) / 2:.0f}"


def table(labels: list[str], rows: list[harness.Comparison]) -> str:
    lines = [f"| Case | Atoms | {' | '.join(labels)} |", "|---|--:|" + "--:|" * len(labels)]
    for row in rows:
        cells = " | ".join(cell(row.rates.get(label, [])) for label in labels)
        lines.append(f"| `{row.name}` | {row.atoms:,} | {cells} |")
    return "\n".join(lines) + "\n"


def plot(labels: list[str], rows: list[harness.Comparison]) -> Figure:
    figure = Figure(figsize=(8, 1.2 + 0.17 * len(rows) * len(labels)), layout="constrained")
    axes = figure.subplots()
    height = 0.8 / len(labels)
    for offset, label in enumerate(labels):
        timed = [(place, row) for place, row in enumerate(rows) if label in row.rates]
        rates = [statistics.median(row.rates[label]) for _, row in timed]
        places = [place - 0.4 + (offset + 0.5) * height for place, _ in timed]
        bars = axes.barh(places, rates, height, label=label)
        axes.bar_label(bars, list(map(rounded, rates)), padding=2, fontsize=7)
    axes.set_yticks(range(len(rows)), [f"{row.name}, {row.atoms:,}" for row in rows])
    axes.set(xscale="log", xlabel="million atom-steps a second", ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlim(min(1.0, axes.get_xlim()[0]), 1.3 * axes.get_xlim()[1])
    figure.legend(loc="outside upper center", ncols=len(labels), frameon=False)
    return figure


def write(folder: Path, labels: list[str], rows: list[harness.Comparison]) -> None:
    (folder / "speed.md").write_text(table(labels, rows))
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        plot(labels, rows).savefig(folder / "speed.svg", metadata={"Date": None, "Creator": None})
