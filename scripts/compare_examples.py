#!/usr/bin/env python3
"""Run LAMMPS's example inputs with and without -sf gpu, in double, and sort them by the outcome.

  compare_examples.py --src LAMMPS_TREE lmp-tessera [FOLDER_OR_INPUT ...]

Every run and minimization is cut to 10 steps. An input that the CPU cannot run is left out. The
exit status is 1 if any input differs or fails.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from comparison import (
    TIMED_OUT,
    Columns,
    Gap,
    difference,
    failure,
    make_parser,
    on_gpu,
    run_lammps,
    thermo_rows,
)

STEPS = 10
TOLERANCE = 1e-6
# An input that differs is run again with each of these. It is explained if one changes the CPU's
# own result to the GPU's.
CORRECTIONS = {
    "the CPU's list schedule misses pairs": "neigh_modify every 1 delay 0 check yes once no\n",
}
# Or if this, which changes only the order of its sums, moves the CPU's result a tenth as far.
REORDER = "atom_modify sort 0 0\n"
NOT_PHYSICS = {"CPU", "T/CPU", "S/CPU", "%CPU", "CPULeft", "TimeoutLeft", "Nbuild", "Ndanger"}
WITH_FORCES = {"Press", "Pxx", "Pyy", "Pzz", "Pxy", "Pxz", "Pyz", "Enthalpy", "Fmax", "Fnorm"}

RUN = re.compile(r"^[ \t]*run[ \t]+(\$\([^)]*\)|\S+).*", re.M)
MINIMIZE = re.compile(r"^[ \t]*(minimize[ \t]+\S+[ \t]+\S+)[ \t]+\S+", re.M)
NOISY_FIX = re.compile(
    r"^\s*fix\s.*\s(langevin(/drude)?|temp/csld|gjf|brownian(?!.*\srng\s+none))\s"
)
NOISY_PAIR = re.compile(r"^\s*pair_style\b.*\s[em]?dpd(/ext)?(/tstat|/coul/slater/long)?\s")
TAKES_NO_STEPS = "offload (single evaluations)"
PAIR_STYLE = re.compile(r"pair_style (?!hybrid/scaled)")


@dataclass
class Outcome:
    kind: str
    detail: str = ""
    offered: bool = True  # its pair style has a /gpu form, and it takes steps with verlet


def shorten(script: str, before_each: str) -> str:
    before_each += "thermo_modify line one format none format float %.15g\n"

    def run(match: re.Match[str]) -> str:
        return f"{before_each}run {min(int(match[1]), STEPS) if match[1].isdigit() else STEPS}"

    script = RUN.sub(run, re.sub(r"&[ \t]*\n", " ", script))
    return MINIMIZE.sub(lambda match: f"{before_each}{match[1]} {STEPS}", script)


def stage(folder: Path, tree: Path, scratch: Path, before_each: str) -> Path:
    """Copy the folder to its place in a tree of links, and shorten the scripts in it."""
    for part in folder.relative_to(tree).parts:
        for sibling in tree.iterdir():
            if sibling.name != part:
                (scratch / sibling.name).symlink_to(sibling)
        tree, scratch = tree / part, scratch / part
        scratch.mkdir()
    for source in folder.iterdir():
        if source.is_dir():
            (scratch / source.name).symlink_to(source)
        elif re.search(r"^in\.|\.(in|inc|mod|lmp)$", source.name) and source.exists():
            script = source.read_text(errors="replace")
            (scratch / source.name).write_text(shorten(script, before_each))
        elif source.exists() and not source.name.startswith("log."):
            shutil.copyfile(source, scratch / source.name)
    return scratch


def run(path: Path, args: argparse.Namespace, options: list[str], before_each: str = "") -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = stage(path.parent, args.src, Path(scratch), before_each)
        seconds = args.timeout * (20 if options else 1)
        return run_lammps([args.lammps, *options], folder / path.name, args.src, seconds)


def thermo_columns(output: str, resident: bool) -> Columns:
    """Noise that the device draws ends the columns, with the first row that it has not moved."""
    columns: Columns = {}
    for commands, row in thermo_rows(output):
        noisy_virial = any(map(NOISY_PAIR.match, commands))
        for name, value in row.items():
            if name not in NOT_PHYSICS and not (noisy_virial and name in WITH_FORCES):
                columns.setdefault(name, []).append(value)
        if noisy_virial or (resident and any(map(NOISY_FIX.match, commands))):
            break
    return columns


def thermo_gap(cpu: str, gpu: str) -> Gap:
    resident = "Tessera step: resident" in gpu
    return difference(thermo_columns(cpu, resident), thermo_columns(gpu, resident))


def explain(path: Path, args: argparse.Namespace, cpu: str, gap: Gap) -> str:
    """Show how the CPU disagrees with itself, if it does."""
    for reason, command in CORRECTIONS.items():
        corrected = run(path, args, [], command)
        if failure(corrected) or thermo_gap(cpu, corrected).share <= TOLERANCE:
            continue
        if thermo_gap(corrected, run(path, args, on_gpu(), command)).share <= TOLERANCE:
            return reason
    reordered = run(path, args, [], REORDER)
    own = thermo_gap(cpu, reordered)
    if failure(reordered) or own.share < gap.share / 10:
        return ""
    return f"in another order the CPU's own sums change {own.text}"


def judge(path: Path, args: argparse.Namespace) -> Outcome:
    cpu = run(path, args, [])
    if failure(cpu) == TIMED_OUT:
        return Outcome("too large", f"over {args.timeout} s on the CPU")
    sizes = [int(atoms) for atoms in re.findall(r"^Loop time .* with (\d+) atoms", cpu, re.M)]
    if failure(cpu) or not sizes:
        return Outcome("left out")
    if max(sizes) > args.max_atoms:
        return Outcome("too large", f"{max(sizes)} atoms")

    gpu = run(path, args, on_gpu())
    if error := failure(gpu):
        return Outcome("failing", error)
    notes = []
    gap = thermo_gap(cpu, gpu)
    if gap.share > TOLERANCE:
        reason = explain(path, args, cpu, gap)
        if not reason:
            return Outcome("differing", gap.text)
        notes.append(f"{gap.text}, but {reason}")

    modes = re.findall(r"^Tessera step: (.*)", gpu, re.M)
    causes = sorted({mode for mode in modes if mode != "resident"})
    resident = "resident" in modes and set(causes) <= {TAKES_NO_STEPS}
    offered = not any(PAIR_STYLE.search(cause) or "run_style" in cause for cause in causes)
    offered = offered and any(mode != TAKES_NO_STEPS for mode in modes)
    return Outcome("resident" if resident else "offload", "; ".join(causes + notes), offered)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--max-atoms", type=int, default=100_000)
    parser.add_argument("--timeout", type=int, default=20, help="seconds for an input on the CPU")
    parser.add_argument("only", nargs="*", default=["."], help="paths under examples/")
    args = parser.parse_args()

    examples = args.src / "examples"
    inputs = sorted(
        found
        for path in (examples / name for name in args.only)
        for found in (path.rglob("in.*") if path.is_dir() else [path])
    )
    outcomes = []
    with ThreadPoolExecutor(args.jobs) as pool:
        for path, outcome in zip(inputs, pool.map(lambda p: judge(p, args), inputs), strict=True):
            outcomes.append(outcome)
            if outcome.kind != "left out":
                print(
                    f"{outcome.kind:10}{path.relative_to(examples)}  {outcome.detail}", flush=True
                )

    counts = Counter(outcome.kind for outcome in outcomes)
    print(", ".join(f"{count} {kind}" for kind, count in counts.most_common()))
    offered = sum(outcome.kind == "offload" and outcome.offered for outcome in outcomes)
    print(
        f"Of {counts['resident'] + offered} inputs that run verlet with a /gpu pair style, "
        f"{counts['resident']} are resident"
    )
    sys.exit(1 if counts["differing"] or counts["failing"] else 0)


if __name__ == "__main__":
    main()
