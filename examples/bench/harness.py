"""What the scripts in this folder share: their common options, and running an input."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent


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
