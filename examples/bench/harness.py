"""What the scripts in this folder share: their common options, and running or timing an input."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LOOP = re.compile(r"(.*)\nLoop time of (\S+) on (\d+) procs for (\d+) steps with (\d+) atoms")


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--src",
        type=lambda path: Path(path).resolve(),
        required=True,
        help="LAMMPS source tree, for its data and potential files",
    )
    return parser


def make_timing_parser(description: str | None) -> argparse.ArgumentParser:
    parser = make_parser(description)
    parser.add_argument("--seconds", type=int, default=2, help="length of the timed run")
    parser.add_argument("--warm", type=int, default=200, help="steps before the timed run")
    parser.add_argument(
        "--timeout", type=int, default=60, help="seconds before one run is given up"
    )
    return parser


def on_gpu(command: str, precision: str, step: str = "auto") -> str:
    return f"{command} -sf gpu -pk gpu 1 precision {precision} step {step}"


def command_line(command: str, input_name: str, variables: Mapping[str, object]) -> list[str]:
    # LAMMPS runs in this folder, so paths that are relative to the caller's need help.
    argv = [os.path.abspath(w) if os.path.isfile(w) else w for w in shlex.split(command)]
    argv += ["-in", input_name, "-log", "none", "-nocite"]
    for name, value in variables.items():
        argv += ["-var", name, str(value)]
    return argv


def run(command: str, input_name: str, variables: Mapping[str, object]) -> None:
    """Exit with the end of LAMMPS's output if it fails."""
    argv = command_line(command, input_name, variables)
    done = subprocess.run(argv, cwd=HERE, text=True, stdout=subprocess.PIPE)
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}")


def sample(command: str, input_name: str, variables: Mapping[str, object]) -> list[list[float]]:
    """Run an input that writes a table to the file ${samples}, and return its columns."""
    with tempfile.TemporaryDirectory() as folder:
        samples = Path(folder, "samples")
        run(command, input_name, {**variables, "samples": samples})
        rows = [line.split() for line in samples.read_text().splitlines() if line[0] != "#"]
    return [list(map(float, column)) for column in zip(*rows, strict=True)]


class Failed(Exception):
    """A benchmark that did not reach the end of its timed run."""


@dataclass
class Timing:
    seconds: float
    ranks: int
    steps: int
    atoms: int
    thermo: str  # the last line of it
    output: str

    @property
    def rate(self) -> float:
        """In million atom-steps a second."""
        return self.steps * self.atoms / self.seconds / 1e6


def time_case(command: str, case: str, args: argparse.Namespace) -> Timing:
    """Time NAME:N, which is in.NAME replicated N times along each axis. Variables may follow."""
    name, n, *settings = case.split(":")
    script = HERE / name
    variables = {"src": args.src, "n": n, "seconds": args.seconds, "warm": args.warm}
    variables.update(setting.partition("=")[::2] for setting in settings)
    argv = ["timeout", "-k", "5", str(args.timeout)]
    with tempfile.TemporaryDirectory() as out:
        argv += command_line(command, f"in.{script.name}", {**variables, "out": out})
        done = subprocess.run(
            argv, cwd=script.parent, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    lines = [line for line in done.stdout.splitlines() if "Wall time limit" not in line]
    output = "\n".join(lines)
    loops = LOOP.findall(output)
    if len(loops) < 2:
        errors = [line for line in lines if "ERROR" in line] or lines[-1:]
        raise Failed(f"failed (exit {done.returncode}): {' '.join(errors[:1])[:160]}")
    thermo, seconds, ranks, steps, atoms = loops[-1]
    return Timing(float(seconds), int(ranks), int(steps), int(atoms), thermo, output)
