#!/usr/bin/env python3
"""Run random scripts with and without -sf gpu, and compare all that they write.

  compare_random.py --src LAMMPS_TREE --seeds 0:100 lmp-tessera

With --explode, each script is made to blow up, and the GPU run must end by itself, with a LAMMPS
ERROR or without. The exit status is 1 if any script differs or fails. --keep FOLDER saves those.
"""

import argparse
import math
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from comparison import (
    TIMED_OUT,
    Columns,
    difference,
    failure,
    make_parser,
    on_gpu,
    run_lammps,
    thermo_rows,
)
from random_script import Script

TOLERANCE = 1e-7
# A pair that round-off puts on the other side of its cutoff changes so small a system this much.
MIXED_TOLERANCE = 5e-3
# Every quantity of these scripts is about 1 or larger, unless it is zero but for rounding.
LEAST_SCALE = 0.1
SKIPPED = 77  # the exit status without a GPU


def results(output: str, folder: Path) -> Columns:
    columns: Columns = {}
    for _, row in thermo_rows(output):
        for name, value in row.items():
            columns.setdefault(name, []).append(value)
    for path in folder.glob("output.*"):
        for line in path.read_text().splitlines():
            words = line.split()
            if line.startswith(("#", "ITEM")):
                continue
            for index, word in enumerate(words):
                columns.setdefault(f"{path.name}[{index + 1}/{len(words)}]", []).append(float(word))
    return columns


def run(script: Script, args: argparse.Namespace, options: list[str]) -> tuple[str, Columns]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in script.files.items():
            (folder / name).write_text(text)
        command = ["mpirun", "-np", str(script.ranks), args.lammps, *options]
        output = run_lammps(command, folder / "in.random", args.src, args.timeout)
        return output, results(output, folder)


def judge(script: Script, args: argparse.Namespace) -> tuple[str, str]:
    cpu, expected = run(script, args, [])
    if error := failure(cpu):
        return "refused by the CPU", error
    gpu, actual = run(script, args, on_gpu(script.precision))
    if error := failure(gpu):
        if "no usable CUDA device" in error:
            sys.exit(SKIPPED)
        # The CPU may carry on with a box or a pressure that is not a number.
        unstable = "Non-numeric" in error and any(map(math.isnan, expected["Pxx"]))
        return ("failing on the CPU too" if unstable else "failing"), error
    gap = difference(expected, actual, LEAST_SCALE)
    if gap.share > (MIXED_TOLERANCE if script.mixed else TOLERANCE):
        return "differing", gap.text
    return ("resident" if "Tessera step: resident" in gpu else "offload"), ""


def judge_explosion(script: Script, args: argparse.Namespace) -> tuple[str, str]:
    error = failure(run(script, args, on_gpu(script.precision))[0])
    if "no usable CUDA device" in error:
        sys.exit(SKIPPED)
    if not error or (error.startswith("ERROR") and "failed to" not in error):
        return ("stopped" if error else "finished"), ""
    # Parts of LAMMPS itself may hang or crash.
    on_cpu = failure(run(script, args, [])[0])
    if on_cpu in (error, TIMED_OUT):
        return "failing on the CPU too", error
    return "failing", error


def make_script(seed: int, args: argparse.Namespace) -> Script:
    script = Script(seed)
    if args.explode:
        script.explode()
    return script


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--seeds", default="0:100", help="FIRST:END, or a list with commas")
    parser.add_argument("--timeout", type=int, default=300, help="seconds for one run")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--explode", action="store_true")
    args = parser.parse_args()
    numbers = [int(word) for word in re.split("[:,]", args.seeds)]
    seeds = range(*numbers) if ":" in args.seeds else numbers

    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(args.jobs) as pool:
        verdict = judge_explosion if args.explode else judge
        outcomes = pool.map(lambda seed: verdict(make_script(seed, args), args), seeds)
        for seed, (kind, detail) in zip(seeds, outcomes, strict=True):
            counts[kind] += 1
            if not detail:
                continue
            script = make_script(seed, args)
            print(f"{seed} on {script.ranks} ranks: {kind}: {detail}", flush=True)
            if args.keep:
                (args.keep / str(seed)).mkdir(parents=True, exist_ok=True)
                for name, text in script.files.items():
                    (args.keep / str(seed) / name).write_text(text)
    print(", ".join(f"{count} {kind}" for kind, count in counts.most_common()))
    compared = counts["resident"] + counts["offload"] + counts["stopped"]
    sys.exit(1 if counts["differing"] or counts["failing"] or not compared else 0)


if __name__ == "__main__":
    main()
