#!/usr/bin/env python3
"""The hydration free energy of methanol, from lambda windows and MBAR.

  hydration.py FOLDER                 run the windows and analyse them
  hydration.py FOLDER --only run      needs only LAMMPS
  hydration.py FOLDER --only analyse  needs only: pip install pymbar matplotlib

A window that is finished in FOLDER is not run again.
"""

import argparse
import importlib.util
import json
import sys
from pathlib import Path

import progress

HERE = Path(__file__).resolve().parent
TEMPERATURE = 298.15
# Of lambda and of the charges. The states are closest where the solute starts to push water aside.
STATES = [(coupling, 0.0) for coupling in (0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.65, 0.8)] + [
    (1.0, charge) for charge in (0, 0.3, 0.55, 0.8, 1)
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="for the samples, the logs and the plot")
    parser.add_argument("--only", choices=["run", "analyse"])
    parser.add_argument("--settle", type=int, default=10000, help="steps before a window's samples")
    parser.add_argument("--steps", type=int, default=50000, help="sampled steps of 2 fs a window")
    parser.add_argument("--every", type=int, default=100, help="steps between samples")
    progress.add_lammps_option(parser)
    args = parser.parse_args()
    if args.settle < 0 or args.every < 1 or args.steps < 10 * args.every:
        parser.error("--settle cannot be negative, and --steps must hold at least ten samples")
    return args


def run_windows(args: argparse.Namespace) -> None:
    lengths = {"settle": args.settle, "steps": args.steps, "every": args.every}
    plan = json.dumps({"temperature": TEMPERATURE, "states": STATES, **lengths})
    plan_file = args.folder / "plan.json"
    if plan_file.exists() and plan_file.read_text() != plan:
        sys.exit(f"{args.folder} holds windows with other settings. Use another folder")
    args.folder.mkdir(parents=True, exist_ok=True)
    plan_file.write_text(plan)
    (args.folder / "in.states").write_text(
        "".join(
            f"variable k string {k}\nvariable to_lambda string {coupling}\n"
            f'variable to_charge string {charge}\ninclude "{HERE}/in.state"\n'
            for k, (coupling, charge) in enumerate(STATES)
        )
    )
    columns = " ".join(f"c_state{k}[1]" for k in range(len(STATES)))
    common = {"states": "in.states", "columns": columns, "temperature": TEMPERATURE, "here": HERE}
    for k, (coupling, charge) in enumerate(STATES):
        samples = args.folder / f"samples.{k}"
        if samples.exists():
            continue
        unfinished = args.folder / f"unfinished.{k}"
        progress.run_lammps(
            args.lmp,
            HERE / "in.window",
            {"lambda": coupling, "charge": charge, "seed": 101 + k, "samples": unfinished.name}
            | common
            | lengths,
            args.folder / f"log.{k}",
            f"Window {k + 1:2} of {len(STATES)}, lambda {coupling:.2f}, charges {charge:.2f}",
            args.settle + args.steps,
        )
        unfinished.rename(samples)


def main() -> None:
    args = parse_arguments()
    missing = [name for name in ("pymbar", "matplotlib") if not importlib.util.find_spec(name)]
    if missing and args.only != "run":
        sys.exit(f"The analysis needs: pip install {' '.join(missing)}. Or use --only run")
    if args.only != "analyse":
        run_windows(args)
    if args.only != "run":
        import estimate

        estimate.report(args.folder)


if __name__ == "__main__":
    main()
