#!/usr/bin/env python3
"""Measure the error of the energy differences that Monte Carlo fixes take, in a large system.

  monte_carlo.py --src LAMMPS_TREE --cpu 'mpirun -np 16 lmp' lmp-tessera

Prints the largest error of some Widom insertions against the CPU's, in kT at 300 K. The default
precision passes if that is under 0.01.
"""

import sys

import harness

ALLOWED_ERROR = 0.01
THERMAL_ENERGIES = {"water": 0.5962, "copper": 0.02585}


def main() -> int:
    parser = harness.make_parser(__doc__)
    parser.add_argument("command", help="LAMMPS with the plugin, without -sf")
    parser.add_argument("--cpu", help="LAMMPS for the reference; default: the same command")
    parser.add_argument("--n", type=int, default=3, help="copies along each axis")
    parser.add_argument("--insertions", type=int, default=6)
    args = parser.parse_args()

    print(f"{'system':8}{'auto':>10}{'mixed':>10}")
    passed = True
    for system, thermal_energy in THERMAL_ENERGIES.items():
        variables = {"src": args.src, "system": system, "n": args.n, "insertions": args.insertions}
        commands = [harness.on_gpu(args.command, precision) for precision in ("auto", "mixed")]
        expected, *results = (
            harness.sample(command, "in.monte_carlo", variables)[1]
            for command in (args.cpu or args.command, *commands)
        )
        auto, mixed = (
            max(abs(a - b) for a, b in zip(energies, expected, strict=True)) / thermal_energy
            for energies in results
        )
        passed &= auto < ALLOWED_ERROR
        print(f"{system:8}{auto:10.1e}{mixed:10.1e}", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
