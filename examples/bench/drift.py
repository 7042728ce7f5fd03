#!/usr/bin/env python3
"""Measure the energy drift of NVE runs on the GPU, in mixed and in double precision.

  drift.py --src LAMMPS_TREE lmp-tessera

The drift is the slope of a line fitted to the total energy, times the length of the run, in kT an
atom. Mixed precision passes if it drifts at most twice as much as double, or less than 1e-4.
"""

import statistics
import sys

import harness

NEGLIGIBLE_DRIFT = 1e-4
# In smaller systems the slope of one run is mostly noise.
DEFAULT_COPIES = {"lj": 4, "water": 2}


def measure_drift(command: str, system: str, variables: dict[str, object]) -> float:
    steps, energies, thermal_energies = harness.sample(command, f"in.drift_{system}", variables)
    slope = statistics.linear_regression(steps, energies).slope
    return slope * (steps[-1] - steps[0]) / statistics.fmean(thermal_energies)


def main() -> int:
    parser = harness.make_parser(__doc__)
    parser.add_argument("command", help="LAMMPS with the plugin, without -sf")
    parser.add_argument("--systems", default="lj,water", help="default: %(default)s")
    parser.add_argument("--steps", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--warm", type=int, default=2000, help="steps before the measured run")
    parser.add_argument(
        "--n",
        type=int,
        help=f"copies along each axis, of 4,000 or 4,500 (water) atoms; default: {DEFAULT_COPIES}",
    )
    args = parser.parse_args()
    variables = {"src": args.src, "steps": args.steps, "warm": args.warm}

    print(f"Drift over {args.steps} steps, in kT an atom")
    print(f"{'system':8}{'double':>11}{'mixed':>11}")
    passed = True
    for system in args.systems.split(","):
        variables["copies"] = args.n or DEFAULT_COPIES.get(system, 1)
        double, mixed = (
            measure_drift(harness.on_gpu(args.command, precision, "resident"), system, variables)
            for precision in ("double", "mixed")
        )
        within = abs(mixed) <= max(2 * abs(double), NEGLIGIBLE_DRIFT)
        passed &= within
        print(f"{system:8}{double:11.2e}{mixed:11.2e}", "pass" if within else "FAIL", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
