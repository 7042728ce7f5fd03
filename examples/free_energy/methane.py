#!/usr/bin/env python3
"""Run LAMMPS's methane hydration example, examples/PACKAGES/fep/CH4hyd/fep01, with shorter windows.

Prints the free energy and its block standard error. LAMMPS's own output, from 2,000,000 steps,
gives 2.12 kcal/mol.
"""

import argparse
import itertools
import math
import shutil
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import progress

EXAMPLE = "examples/PACKAGES/fep/CH4hyd/fep01"
THERMAL = 0.0019872067 * 300  # kcal/mol
ROW = 1000  # steps that one row of the output averages; a window's first row is left out
BLOCKS = 5
# Each window's share of the steps. It follows the noise, which peaks where the cavity opens.
SHARES = [3, 4, 8, 13, 18, 20, 19, 16, 12, 9, 7, 6, 4, 3, 3, 3, 3, 3, 3, 3]

Row = tuple[float, float]  # the means of V exp(-dU / kT) and of V


def shortened(script: str, ends: list[int], settle: int, timestep: float, replica: int) -> str:
    """`ends` are the last rows of the windows."""
    staircase = "+".join(f"(step>{end * ROW})" for end in ends[:-1])
    for old, new in {
        "run 100000\n": f"thermo_modify flush yes\nrun {settle}\n",
        "${TK} 12345\n": f"${{TK}} {12345 + replica}\n",
        "timestep 1.0\n": f"timestep {timestep}\n",
        "ramp(0.0,1.0)": f"({staircase})/{len(ends)}",
        "adapt/fep 100000": f"adapt/fep {ROW}",
        "ave/time 20 4000 100000": f"ave/time 20 {ROW // 20} {ROW}",
        "run 2000000\n": f"thermo_modify flush yes\nrun {ends[-1] * ROW}\n",
    }.items():
        if script.count(old) != 1:
            sys.exit(f"The example's input has no single '{old.strip()}'. Check --src")
        script = script.replace(old, new)
    return script


def boltzmann_factor(rows: list[Row]) -> float:
    return sum(weighted for weighted, _ in rows) / sum(volume for _, volume in rows)


def free_energy(rows: list[Row]) -> tuple[float, float]:
    """Of one window, with its standard error."""
    cuts = [block * len(rows) // BLOCKS for block in range(BLOCKS + 1)]
    blocks = [boltzmann_factor(rows[first:end]) for first, end in itertools.pairwise(cuts)]
    factor = boltzmann_factor(rows)
    return -THERMAL * math.log(factor), THERMAL * statistics.stdev(blocks) / factor / BLOCKS**0.5


def run_replica(replica: int, ends: list[int], args: argparse.Namespace) -> list[Row]:
    example = args.src / EXAMPLE
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(example.parent / "mols/data.lmp", folder)
        script = folder / "in.methane"
        original = (example / "in.fep01.lmp").read_text()
        script.write_text(shortened(original, ends, args.settle, args.timestep, replica))
        label = f"Replica {replica + 1}"
        progress.run_lammps(args.lmp, script, {}, folder / "log", label, ends[-1] * ROW)
        output = (folder / "fep01.fep").read_text()
    table = [line.split() for line in output.splitlines() if not line.startswith("#")]
    return [(float(words[2]), float(words[3])) for words in table]


def report(replicas: list[list[Row]], ends: list[int]) -> None:
    total = variance = 0.0
    print("lambda   steps  free energy (kcal/mol)")
    for k, (first, end) in enumerate(itertools.pairwise([0, *ends])):
        energy, error = free_energy([row for rows in replicas for row in rows[first + 1 : end]])
        steps = (end - first) * ROW * len(replicas)
        print(f"{k / len(ends):6.2f} {steps:7}  {energy:6.3f} +/- {error:.3f}")
        total += energy
        variance += error**2
    print(f"Free energy: {total:.2f} kcal/mol, block standard error {math.sqrt(variance):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--src", type=Path, required=True, help="LAMMPS source tree")
    parser.add_argument("--steps", type=int, default=600000, help="of all windows together")
    parser.add_argument("--replicas", type=int, default=1, help="runs side by side, to be pooled")
    parser.add_argument("--settle", type=int, default=20000, help="steps before the first window")
    parser.add_argument("--timestep", type=float, default=1.0, help="in fs; the example has 1")
    progress.add_lammps_option(parser)
    args = parser.parse_args()
    example = args.src / EXAMPLE
    if not example.is_dir():
        parser.error(f"{example} is missing")

    lengths = [max(round(args.steps / ROW * share / sum(SHARES)), BLOCKS + 1) for share in SHARES]
    ends = list(itertools.accumulate(lengths))
    with ThreadPoolExecutor(args.replicas) as pool:
        report(list(pool.map(lambda k: run_replica(k, ends, args), range(args.replicas))), ends)


if __name__ == "__main__":
    main()
