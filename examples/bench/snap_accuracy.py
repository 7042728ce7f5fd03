#!/usr/bin/env python3
"""Measure the force error of mixed precision for each SNAP potential that LAMMPS ships.

  snap_accuracy.py --src LAMMPS_TREE lmp-tessera

Prints the RMS force of a crystal at about 300 K, in eV/A, and the RMS difference between mixed and
double precision over it. Fails if one is above the bound.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import harness

BOUND = 1e-4


@dataclass
class Potential:
    name: str
    lattice: str
    mass: float
    commands: str = ""  # by default, LAMMPS's file of this name has them
    second_type: str = ""  # what makes some atoms type 2, after `create_atoms 1 box`


ZUO = {
    "Cu": ("fcc 3.62", 63.5),
    "Ge": ("diamond 5.76", 72.6),
    "Li": ("bcc 3.43", 6.9),
    "Mo": ("bcc 3.16", 96.0),
    "Ni": ("fcc 3.52", 58.7),
    "Si": ("diamond 5.47", 28.1),
}
CARBON = "C_SNAP_2021.10.15.quadratic"
POTENTIALS = [
    Potential("Ta06A.snap", "bcc 3.316", 180.9),
    Potential("W_2940_2017_2.snap", "bcc 3.1803", 183.8),
    Potential(
        "WBe_Wood_PRB2019.snap",
        "bcc 3.1803",
        183.8,
        second_type="\nset group all type/ratio 2 0.05 3590153",
    ),
    Potential("Mo_Chen_PRM2017.snap", "bcc 3.16", 96.0),
    Potential(
        "InP_JCPA2020.snap",
        "diamond 5.83",
        73.0,
        second_type="basis 5 2 basis 6 2 basis 7 2 basis 8 2",
    ),
    Potential(
        CARBON,
        "diamond 3.57",
        12.0,
        f"pair_style snap\npair_coeff * * {CARBON}.snapcoeff {CARBON}.snapparam C",
    ),
    *(
        Potential(f"{element}_Zuo_JPCA2020{form}.snap", *crystal)
        for element, crystal in ZUO.items()
        for form in ("", ".quadratic")
    ),
    Potential("W.quadratic.mliap", "bcc 3.1803", 183.8),
    Potential("Ta06A.nn.mliap", "bcc 3.316", 180.9),
    Potential(
        "Cu.nn.mliap",
        "fcc 3.62",
        63.5,
        "pair_style mliap model nn Cu.nn.mliap.model descriptor sna Cu.snap.mliap.descriptor\n"
        "pair_coeff * * Cu",
    ),
]


def measure(potential: Potential, args: argparse.Namespace) -> tuple[float, float]:
    """Return the RMS force and the RMS error."""
    commands = potential.commands or f'include "{args.src}/potentials/{potential.name}"'
    crystal = f"""
        units metal
        lattice {potential.lattice}
        region all block 0 {args.cells} 0 {args.cells} 0 {args.cells}
        create_box {2 if potential.second_type else 1} all
        create_atoms 1 box {potential.second_type}
        mass * {potential.mass}
        {commands}
    """
    with tempfile.TemporaryDirectory() as out:
        Path(out, "crystal").write_text(crystal)
        Path(out, "potential").write_text(commands + "\n")
        variables = {"src": args.src, "steps": args.steps, "out": out}
        (force,), (error,) = harness.sample(
            f"{args.command} -sf gpu", "in.snap_accuracy", variables
        )
    return force, error


def main() -> int:
    parser = harness.make_parser(__doc__)
    parser.add_argument("command", help="LAMMPS with the plugin, without -sf")
    parser.add_argument("--cells", type=int, default=6, help="along each axis")
    parser.add_argument("--steps", type=int, default=500, help="of 1 fs, to warm the crystal")
    parser.add_argument("--jobs", type=int, default=1, help="potentials at a time")
    args = parser.parse_args()

    print(f"{'potential':32}{'force':>6}{'error':>9}")
    passed = True
    with ThreadPoolExecutor(args.jobs) as pool:
        results = pool.map(lambda potential: measure(potential, args), POTENTIALS)
        for potential, (force, error) in zip(POTENTIALS, results, strict=True):
            within = error <= BOUND * force
            passed &= within
            verdict = "ok" if within else "ABOVE BOUND"
            print(f"{potential.name:32}{force:6.2f}{error / force:9.1e}", verdict, flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
