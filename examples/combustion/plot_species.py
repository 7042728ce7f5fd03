#!/usr/bin/env python3
"""Plot the most abundant species in a file of fix reaxff/species. Needs matplotlib.

plot_species.py species.out species.svg
"""

import argparse
from collections import Counter
from pathlib import Path

from matplotlib.figure import Figure


def read_frames(path: Path) -> dict[int, Counter[str]]:
    """The molecules of each formula, by step. Each frame is a line of names and one of numbers."""
    lines = [line.lstrip("#").split() for line in path.read_text().splitlines()]
    return {
        int(numbers[0]): Counter(dict(zip(names[3:], map(int, numbers[3:]), strict=True)))
        for names, numbers in zip(lines[::2], lines[1::2], strict=False)
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("species", type=Path)
    parser.add_argument("plot", type=Path)
    parser.add_argument("--count", type=int, default=8, help="of species; default: %(default)s")
    args = parser.parse_args()

    frames = read_frames(args.species)
    totals: Counter[str] = sum(frames.values(), Counter())
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for formula, _ in totals.most_common(args.count):
        axes.plot(list(frames), [frame[formula] for frame in frames.values()], label=formula)
    axes.set(xlabel="step", ylabel="molecules", ylim=(0, None))
    axes.legend(frameon=False, ncols=2)
    figure.savefig(args.plot)


if __name__ == "__main__":
    main()
