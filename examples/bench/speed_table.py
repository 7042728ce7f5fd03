"""The results of compare.py, and their table."""

import statistics
from dataclasses import dataclass

import harness


@dataclass
class Runs:
    """Those of one command on one case."""

    timings: list[harness.Timing]

    @property
    def rate(self) -> float:
        return statistics.median(timing.rate for timing in self.timings)

    def rounded(self, value: float) -> str:
        return f"{value:.{0 if self.rate >= 100 else 1}f}"

    def __str__(self) -> str:
        text = self.rounded(self.rate)
        rates = [timing.rate for timing in self.timings]
        if len(rates) > 1:
            text += f" ± {self.rounded((max(rates) - min(rates)) / 2)}"
        ranks = self.timings[0].ranks
        return f"{text} ({ranks} ranks)" if ranks > 1 else text


@dataclass
class Row:
    name: str
    best: dict[str, Runs]  # of each label that has finished a run

    @property
    def atoms(self) -> int:
        return next(iter(self.best.values())).timings[0].atoms


def table(labels: list[str], rows: list[Row]) -> str:
    lines = [f"| Case | Atoms | {' | '.join(labels)} |", "|---|--:|" + "--:|" * len(labels)]
    for row in rows:
        cells = " | ".join(str(row.best.get(label, "failed")) for label in labels)
        lines.append(f"| `{row.name}` | {row.atoms:,} | {cells} |")
    return "\n".join(lines) + "\n"
