#!/usr/bin/env python3
"""Compare the density of SPC/E water at 300 K and 1 atm between the GPU and the CPU.

  density.py --src LAMMPS_TREE --cpu 'mpirun -np 16 lmp-tessera' lmp-tessera

Each error bar is the standard error of the means of blocks of 5 ps, which is longer than the
density stays correlated. Passes if the two differ by at most three errors of their difference;
with the default lengths, equal densities fail that about once in 50 runs.
"""

import math
import statistics
import sys

import harness

BLOCK_STEPS = 2500
ALLOWED_ERRORS = 3


def measure_density(
    label: str, command: str, blocks: int, variables: dict[str, object]
) -> tuple[float, float]:
    """Return the mean and its standard error."""
    lengths = {"block": BLOCK_STEPS, "blocks": blocks}
    _, block_means = harness.sample(command, "in.density", variables | lengths)
    mean = statistics.fmean(block_means)
    error = statistics.stdev(block_means) / math.sqrt(len(block_means))
    print(f"{label:11}{mean:8.4f} +- {error:.4f} g/cm^3, {len(block_means)} blocks", flush=True)
    return mean, error


def main() -> int:
    parser = harness.make_parser(__doc__)
    parser.add_argument("command", help="LAMMPS with the plugin, without -sf")
    parser.add_argument("--cpu", required=True, help="command for the CPU reference")
    parser.add_argument("--precision", choices=["mixed", "double"], default="mixed")
    parser.add_argument("--cpu-blocks", type=int, default=6, help="default: %(default)s")
    parser.add_argument("--gpu-blocks", type=int, default=20, help="default: %(default)s")
    parser.add_argument("--warm", type=int, default=2500, help="steps before the first block")
    parser.add_argument("--n", type=int, default=1, help="copies along each axis, of 4,500 atoms")
    args = parser.parse_args()
    if min(args.cpu_blocks, args.gpu_blocks) < 2:
        parser.error("an error bar needs at least two blocks")
    variables = {"src": args.src, "copies": args.n, "warm": args.warm}

    gpu_command = harness.on_gpu(args.command, args.precision, "resident")
    gpu, gpu_error = measure_density("GPU", gpu_command, args.gpu_blocks, variables)
    cpu, cpu_error = measure_density("CPU", args.cpu, args.cpu_blocks, variables)
    error = math.hypot(gpu_error, cpu_error)
    within = abs(gpu - cpu) <= ALLOWED_ERRORS * error
    print(f"{'difference':11}{gpu - cpu:8.4f} +- {error:.4f}", "pass" if within else "FAIL")
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
