"""What the comparisons with the CPU share: running LAMMPS, and reading and comparing its output."""

import argparse
import itertools
import math
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TIMED_OUT = "timed out"

Columns = dict[str, list[float]]


class Gap(NamedTuple):
    share: float  # of the column's largest value
    text: str


def on_gpu(precision: str = "double") -> list[str]:
    return ["-sf", "gpu", *["-pk", "gpu", "1", "precision", precision] * (precision != "auto")]


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--src", type=lambda path: Path(path).resolve(), required=True, help="LAMMPS source tree"
    )
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("lammps", type=lambda name: os.path.abspath(shutil.which(name) or name))
    return parser


def run_lammps(command: list[str], script: Path, tree: Path, seconds: int) -> str:
    """Return the output, with the script's commands echoed, and a last line for the exit status."""
    options = ["-in", script.name, "-log", "none", "-echo", "screen"]
    done = subprocess.run(
        ["timeout", "-k", "5", str(seconds), *command, *options],
        cwd=script.parent,
        env={**os.environ, "LAMMPS_POTENTIALS": str(tree / "potentials")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = f"{done.stdout.decode(errors='replace')}\nexit status {done.returncode}"
    # Otherwise this would pass for a script that the CPU refuses.
    if "LAMMPS (" not in output:
        sys.exit(f"LAMMPS did not start: {' '.join(command)}\n{output}")
    return output


def failure(output: str) -> str:
    """Why the run failed, or nothing."""
    status = output.splitlines()[-1]
    if status == "exit status 0":
        return ""
    if status == "exit status 124":
        return TIMED_OUT
    return [*re.findall(r"^ERROR.*", output, re.M), status][0]


def thermo_rows(output: str) -> Iterator[tuple[list[str], dict[str, float]]]:
    """Each row of thermo output, with the other lines that have come since the row before."""
    names: list[str] = []
    others: list[str] = []
    for previous, line in itertools.pairwise(output.splitlines()):
        words = line.split()
        if previous.startswith("Per MPI rank memory") or words[:1] == ["Step"]:
            names = words
            continue
        if line.startswith("Loop time"):
            names = []
        try:
            row = dict(zip(names, map(float, words), strict=True))
        except ValueError:
            row = {}
        if row:
            yield others, row
            others = []
        else:
            others.append(line)


def difference(expected: Columns, actual: Columns, least_scale: float = 0) -> Gap:
    """That of the column which differs most."""
    worst = Gap(0, "")
    for name, values in expected.items():
        if len(actual.get(name, [])) != len(values):
            return Gap(math.inf, f"{name} has {len(actual.get(name, []))} rows, not {len(values)}")
        pairs = [(a, b) for a, b in zip(values, actual[name], strict=True) if math.isfinite(a)]
        gap = max((abs(a - b) if math.isfinite(b) else math.inf for a, b in pairs), default=0)
        scale = max([least_scale, *(abs(a) for a, _ in pairs)])
        if gap > worst.share * scale:
            worst = Gap(
                gap / scale if scale > 0 else math.inf, f"{name} by {gap:.2g} of {scale:.2g}"
            )
    return worst
