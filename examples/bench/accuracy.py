#!/usr/bin/env python3
"""Compare rhodopsin's forces, energy and virial at step 0 between the GPU and the CPU.

  accuracy.py --src LAMMPS_TREE --n 3 --cpu 'mpirun -np 16 lmp-tessera' lmp-tessera

Prints, for each precision, the RMS force error over the RMS force, the relative error of the
potential energy, and each virial component's error over the largest diagonal one. Fails if one is
above its bound.
"""

import argparse
import math
import struct
import sys
import tempfile
from array import array
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import harness

# Bounds on the forces, and on the energy and virial.
BOUNDS = {"mixed": (2e-5, 1e-5), "double": (1e-10, 1e-10)}
COLUMNS = ["force", "energy", "xx", "yy", "zz", "xy", "xz", "yz"]


@dataclass
class Result:
    forces: list[float]
    energy: float
    virial: list[float]


def unpack(file: BinaryIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack("=" + layout, file.read(struct.calcsize("=" + layout)))


def read_forces(path: Path) -> list[float]:
    """Read a binary dump of id, fx, fy, fz in an orthogonal box, in the order of the IDs."""
    rows = array("d")
    with path.open("rb") as file:
        (negated_magic_length,) = unpack(file, "q")
        file.read(-negated_magic_length)
        # Endianness, revision, step, atoms, triclinic flag, boundaries, box, columns.
        unpack(file, "iiqqi6i6di")
        file.read(*unpack(file, "i"))  # unit style
        if unpack(file, "b")[0]:
            unpack(file, "d")  # time
        file.read(*unpack(file, "i"))  # column names
        for _ in range(*unpack(file, "i")):  # one chunk a rank
            rows.fromfile(file, *unpack(file, "i"))
    order = sorted(range(0, len(rows), 4), key=rows.__getitem__)
    return [rows[row + column] for row in order for column in (1, 2, 3)]


def evaluate(command: str, offset: float, args: argparse.Namespace) -> Result:
    with tempfile.TemporaryDirectory() as out:
        variables = {"src": args.src, "n": args.n, "offset": offset, "out": out}
        harness.run(command, "in.accuracy", variables)
        energy, *virial = map(float, Path(out, "totals").read_text().split())
        return Result(read_forces(Path(out, "forces.bin")), energy, virial)


def errors(result: Result, reference: Result) -> list[float]:
    largest_diagonal = max(map(abs, reference.virial[:3]))
    virials = zip(result.virial, reference.virial, strict=True)
    return [
        math.dist(result.forces, reference.forces) / math.hypot(*reference.forces),
        abs(result.energy / reference.energy - 1),
        *(abs(value - expected) / largest_diagonal for value, expected in virials),
    ]


def main() -> int:
    parser = harness.make_parser(__doc__)
    parser.add_argument("command", help="LAMMPS with the plugin, without -sf")
    parser.add_argument("--n", type=int, default=1, help="copies along each axis")
    parser.add_argument("--cpu", help="command for the CPU reference, if it is another")
    parser.add_argument(
        "--far", action="store_true", help="also run mixed with the box moved 100,000 A"
    )
    args = parser.parse_args()

    # The moved box is held to the reference at the origin, where the CPU loses no digits.
    reference = evaluate(args.cpu or args.command, 0, args)
    runs = [("double", 0), ("mixed", 0)] + ([("mixed", 100_000)] if args.far else [])
    print(f"{len(reference.forces) // 3} atoms")
    print(f"{'precision':10}{'offset':>7}", *(f"{column:>8}" for column in COLUMNS))
    passed = True
    for precision, offset in runs:
        result = evaluate(harness.on_gpu(args.command, precision), offset, args)
        force, *totals = errors(result, reference)
        force_bound, total_bound = BOUNDS[precision]
        within = force <= force_bound and all(error <= total_bound for error in totals)
        passed &= within
        cells = (f"{error:8.1e}" for error in (force, *totals))
        print(f"{precision:10}{offset:7}", *cells, "ok" if within else "ABOVE BOUND", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
