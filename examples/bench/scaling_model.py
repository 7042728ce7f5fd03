#!/usr/bin/env python3
"""Model the weak scaling to many GPUs, from what one GPU can measure.

The inputs are one rank's time for a step, and the traffic of the busiest of eight ranks with as
many atoms each, as scaling.py prints them. Nothing is taken to overlap.
"""

import argparse
import math

GPUS = (8, 64, 512)


def messages_on(gpus: int, args: argparse.Namespace) -> float:
    """Eight ranks have 7 neighbours each, and more have 26."""
    if gpus == 8:
        return float(args.messages)
    # A slab takes and returns a piece of each brick in its layer, and trades twice with each slab.
    mesh = 2 * gpus ** (2 / 3) + 2 * args.slabs * gpus / 8 if args.slabs > 0 else 0
    return float(args.messages * 26 / 7 + mesh)


def step_ms(gpus: int, args: argparse.Namespace) -> float:
    latencies = messages_on(gpus, args) + args.collectives * math.log2(gpus)
    microseconds = latencies * args.latency_us + args.waits * args.wait_us
    return float(args.ms * args.overhead + microseconds / 1e3 + args.mb / args.gb_per_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("ms", "mb", "messages", "collectives", "waits"):
        parser.add_argument(f"--{name}", type=float, required=True)
    parser.add_argument("--slabs", type=int, default=0, help="ranks of the eight that transform")
    parser.add_argument("--overhead", type=float, default=1, help="on the device, for the halo")
    parser.add_argument("--wait-us", type=float, default=17)
    parser.add_argument("--latency-us", type=float, default=5)
    parser.add_argument("--gb-per-s", type=float, default=20)
    args = parser.parse_args()
    for gpus in GPUS:
        ms = step_ms(gpus, args)
        print(f"{gpus:4} GPUs {ms:7.3f} ms/step, {100 * args.ms / ms:3.0f}% efficiency")


if __name__ == "__main__":
    main()
