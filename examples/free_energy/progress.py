"""Runs LAMMPS with a line of progress, for the scripts in this folder."""

import argparse
import collections
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path


def add_lammps_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lmp",
        default="lmp-tessera -sf gpu",
        help="the command that starts LAMMPS (default: %(default)s)",
    )


def run_lammps(
    command: str, script: Path, variables: Mapping[str, object], log: Path, label: str, steps: int
) -> None:
    """Run in the folder of the log. Exit with the end of LAMMPS's output if it fails.

    The script's thermo output must be flushed, with the step as its first column.
    """
    argv = [os.path.abspath(w) if os.path.isfile(w) else w for w in shlex.split(command)]
    argv += ["-in", str(script), "-log", log.name, "-nocite"]
    for name, value in variables.items():
        argv += ["-var", name, str(value)]
    try:
        process = subprocess.Popen(
            argv, cwd=log.parent, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    except OSError as error:
        sys.exit(f"Cannot start {argv[0]}: {error.strerror}. Name your LAMMPS with --lmp")
    last_lines: collections.deque[str] = collections.deque(maxlen=20)
    for line in process.stdout or ():
        last_lines.append(line)
        first, _, rest = line.strip().partition(" ")
        if first.isdigit() and rest.strip()[:1] in set("-0123456789") and sys.stderr.isatty():
            print(f"\r{label}: {min(int(first) / steps, 1):4.0%}", end="", file=sys.stderr)
    if process.wait() != 0:
        sys.exit(f"\n{command} failed:\n{''.join(last_lines)}")
    print(f"\r{label}: done", file=sys.stderr)
