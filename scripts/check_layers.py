#!/usr/bin/env python3
"""Check that each folder of src and lib includes only those below it.

  check_layers.py [ROOT]

Prints each include that points the wrong way, and exits with 1 if there is any.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the bottom up. The folders of one line may not include each other.
LAYERS = """
    lib/runtime
    lib/ranks
    lib/atoms
    lib/neighbor
    lib/force
    lib/pair lib/kspace lib/observe lib/actions
    lib/bonded lib/formula
    lib/manybody lib/ellipsoid lib/lambda lib/dpd lib/box lib/baths lib/constraints lib/external
    lib/reaxff lib/qeq lib/snap lib/ace lib/granular lib/dipole lib/meso lib/solvent
    lib/integrators lib/minimize lib/regions
    lib/rigid lib/interlayer lib/drude
    lib/step
    lib/analysis
    src/lammps
    src/core
    src/styles/pair src/styles/kspace src/styles/fix src/styles/compute
    src/styles/bonded
    src/output
    src/run
    src/plugin
"""
HEIGHTS = {
    folder: height for height, line in enumerate(LAYERS.splitlines()) for folder in line.split()
}
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
# With or without the folder of its package.
LAMMPS_HEADER = re.compile(r"([A-Z-]+/)?[^/]+")
# The way to a protected member from outside its class.
MEMBER_POINTER = re.compile(r"(\.|->)\*\s*&")


def folder_of(path: str) -> str | None:
    return next((folder for folder in HEIGHTS if path.startswith(folder + "/")), None)


def faults_in(name: str, text: str) -> Iterator[str]:
    own = folder_of(name)
    if own is None:
        yield "is in no layer"
        return
    for included in INCLUDE.findall(text):
        other = folder_of(included)
        if other is None and (name.startswith("lib/") or not LAMMPS_HEADER.fullmatch(included)):
            yield f"includes {included}, which is in no layer"
        elif other is not None and other != own and HEIGHTS[other] >= HEIGHTS[own]:
            yield f"includes {included}, which is not below {own}"
    if own != "src/lammps" and MEMBER_POINTER.search(text):
        yield "reaches into a class, which only src/lammps may"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    faults = [
        f"{path.relative_to(root)} {fault}"
        for side in ("lib", "src")
        for path in sorted((root / side).rglob("*"))
        if path.suffix in (".h", ".cpp", ".cu")
        for fault in faults_in(path.relative_to(root).as_posix(), path.read_text())
    ]
    print("\n".join(faults) or "The layers are in order.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
