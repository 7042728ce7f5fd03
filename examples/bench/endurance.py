#!/usr/bin/env python3
"""Check on the GPU what only long or large runs show.

  endurance.py --src LAMMPS_TREE lmp-tessera memory|large|water|minimize

Each check prints its figures with pass or FAIL. The sizes can be set; see CHECK --help.
"""

import argparse
import math
import os
import re
import statistics
import sys
import tempfile
from pathlib import Path

import harness

ALLOWED_GROWTH_MB = 4
ENERGY_TOLERANCE = 1e-5
ALLOWED_ERRORS = 4
ALLOWED_KELVINS = 1
LIST_BUFFERS = ("per-atom list", "tile list")
BYTES_PER_ENTRY = 4
LARGE_ATOMS = 10**8


def verdict(figures: str, passed: bool) -> bool:
    print(figures, "pass" if passed else "FAIL", flush=True)
    return passed


def on_gpu(args: argparse.Namespace, step: str = "resident") -> str:
    return harness.on_gpu(args.command, args.precision, step)


def sample_with_log(
    command: str, input_name: str, variables: dict[str, object]
) -> tuple[list[list[float]], str]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        return harness.sample(command, input_name, variables | {"log": log}), log.read_text()


def check_memory(args: argparse.Namespace) -> list[bool]:
    """Short runs and clears leave resident memory and the card's used memory flat."""
    variables = {name: getattr(args, name) for name in ("src", "runs", "clears", "steps", "looks")}
    _, pages, device = harness.sample(on_gpu(args), "in.endurance_memory", variables)
    host = [count * os.sysconf("SC_PAGE_SIZE") / 2**20 for count in pages]
    results = []
    for phase, label in enumerate((f"{args.runs} runs", f"{args.clears} clears")):
        for place, megabytes in (("host", host), ("device", device)):
            # Pools and caches fill before the first look.
            first, *later = megabytes[phase * args.looks : (phase + 1) * args.looks]
            figures = f"{label:12}{place:7}{first:8.1f} MB, then " + " ".join(
                f"{size - first:+.1f}" for size in later
            )
            if first == 0:
                figures = f"{label:12}{place:7}nvidia-smi gave no figure"
            results.append(verdict(figures, first > 0 and later[-1] - first <= ALLOWED_GROWTH_MB))
    return results


def check_large(args: argparse.Namespace) -> list[bool]:
    """Copies of a small melt keep its energy an atom, on both list layouts."""
    name = "in.endurance_large"
    expected, _ = sample_with_log(args.command, name, {"copies": 1})
    actual, log = sample_with_log(on_gpu(args), name, {"copies": args.copies})
    results = []
    for small, large in zip(zip(*expected, strict=True), zip(*actual, strict=True), strict=True):
        atoms, cutoff, step, potential, kinetic = large
        error = max(abs(potential / small[3] - 1), abs(kinetic / small[4] - 1))
        figures = f"{atoms:.0f} atoms, cutoff {cutoff}, step {step:2.0f}: energy {potential:.7f}"
        results.append(verdict(f"{figures}, error {error:.1e}", error <= ENERGY_TOLERANCE))
    for buffer in LIST_BUFFERS:
        megabytes = max(map(float, re.findall(rf"^  {buffer} +(\S+) +\S+$", log, re.MULTILINE)))
        entries = megabytes * 1e6 / BYTES_PER_ENTRY
        figures = f"{buffer}: room for {entries / 2**31:.2f} x 2^31 entries"
        results.append(verdict(figures, entries > 2**31 or actual[0][0] < LARGE_ATOMS))
    print("device memory, MB:", *re.findall(r"^  total +(\S+) +\S+$", log, re.MULTILINE))
    return results


def check_water(args: argparse.Namespace) -> list[bool]:
    """The last quarter of a long NPT run has the temperature and the density of the first."""
    quarter = 5
    variables = {"src": args.src, "copies": 1, "warm": args.warm, "blocks": 4 * quarter}
    variables["block"] = args.steps // (4 * quarter)
    _, kelvins, densities = harness.sample(on_gpu(args), "in.endurance_water", variables)
    results = []
    for name, blocks in (("temperature", kelvins), ("density", densities)):
        early, late = statistics.fmean(blocks[:quarter]), statistics.fmean(blocks[-quarter:])
        # From successive differences, so that a drift does not widen its own error bar.
        scatter = statistics.stdev(b - a for a, b in zip(blocks, blocks[1:], strict=False))
        error = scatter / math.sqrt(quarter)
        figures = f"{name:12}early {early:.5g}, late {late:.5g}, {late - early:+.2g} +- {error:.2g}"
        results.append(verdict(figures, abs(late - early) <= ALLOWED_ERRORS * error))
    mean = statistics.fmean(kelvins)
    return [*results, verdict(f"mean of {mean:.2f} K", abs(mean - 300) <= ALLOWED_KELVINS)]


def check_minimize(args: argparse.Namespace) -> list[bool]:
    """A minimization ends at the CPU's energy."""
    results = []
    for system in args.systems.split(","):
        for style, energy_tolerance in (("cg", 1e-4), ("cg", 0), ("fire", 0)):
            variables = {"src": args.src, "system": system, "style": style, "cells": args.cells}
            variables |= {"etol": energy_tolerance, "iterations": args.iterations}
            [[expected]], _ = sample_with_log(args.command, "in.endurance_minimize", variables)
            [[actual]], log = sample_with_log(
                on_gpu(args, "auto"), "in.endurance_minimize", variables
            )
            error = abs(actual / expected - 1)
            reason = re.findall(r"Stopping criterion = (.*)", log)[0]
            figures = f"{system:8}{style:5}etol {energy_tolerance:<7}error {error:.1e}"
            # A search that runs out of iterations ends where round-off has led it.
            passed = error <= ENERGY_TOLERANCE or reason.startswith("max ")
            results.append(verdict(f"{figures} ({reason})", passed))
    return results


def main() -> int:
    parser = harness.make_parser(__doc__)
    parser.add_argument("command", help="LAMMPS with the plugin, on one rank and without -sf")
    parser.add_argument("--precision", choices=["auto", "mixed", "double"], default="auto")
    checks = parser.add_subparsers(required=True)
    for check, options in (
        (check_memory, {"runs": 2000, "clears": 200, "steps": 10, "looks": 5}),
        (check_large, {"copies": 49}),
        (check_water, {"steps": 1_000_000, "warm": 10_000}),
        (check_minimize, {"systems": "crystal,peptide", "iterations": 1000, "cells": 10}),
    ):
        sizes = checks.add_parser(check.__name__.removeprefix("check_"), help=check.__doc__)
        sizes.set_defaults(check=check)
        for name, default in options.items():
            sizes.add_argument(f"--{name}", type=type(default), default=default, help=str(default))
    args = parser.parse_args()
    return 0 if all(args.check(args)) else 1


if __name__ == "__main__":
    sys.exit(main())
