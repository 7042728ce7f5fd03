#!/usr/bin/env python3
"""Drive in.drive from Python in short runs, and print the time of a call.

  drive.py SECONDS LAMMPS_ARGUMENTS...

It needs LAMMPS's Python module, and the plugin's folder in LAMMPS_PLUGIN_PATH.
"""

import sys
import time

from lammps import lammps  # type: ignore[import-not-found]

PATTERNS = [*(f"{steps} pre no post no" for steps in (1, 10, 100, 1000)), "0 post no"]


def main() -> None:
    quiet = ["-log", "none", "-screen", "none", "-nocite"]
    no_runs = ["-var", "loop", "0", "-var", "timed", "0"]
    lmp = lammps(cmdargs=[*sys.argv[2:], *quiet, *no_runs])
    lmp.file("in.drive")
    for pattern in PATTERNS:
        start, calls = time.perf_counter(), 0
        while (seconds := time.perf_counter() - start) < float(sys.argv[1]):
            lmp.command(f"run {pattern}")
            lmp.set_internal_variable("target", 1.1 - 0.1 * lmp.get_thermo("temp"))
            calls += 1
        print(f"{lmp.get_natoms()} atoms, run {pattern:20} {1e3 * seconds / calls:8.2f} ms a call")


if __name__ == "__main__":
    main()
