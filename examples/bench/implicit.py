#!/usr/bin/env python3
"""Time DHFR in OBC implicit solvent under OpenMM and under LAMMPS commands.

  implicit.py --pdb 5dfr_minimized.pdb 'tessera=lmp-tessera -sf gpu'

The structure is in examples/benchmarks of OpenMM's source and of its conda package. This script
needs `pip install 'openmm[cuda13]'`. Case dhfr is one molecule with no cutoff, and dhfr10 is ten
with a 20 A cutoff. Both codes get Amber99SB, rigid bonds to hydrogen and a Langevin thermostat,
in mixed precision. The first potential energy shows that they have the same system.
"""

import argparse
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import harness
import openmm  # type: ignore[import-not-found]
from openmm import app, unit
from openmm_export import ANGSTROMS, KCAL, Row, export, plain

FEMTOSECONDS = 2.0
KELVIN = 300.0
FRICTION = 1.0  # a picosecond
TOLERANCE = 1e-5
WARM_STEPS = 2000
# In angstroms: between the copies' bounding boxes, and from them to the walls.
GAP = 4.0
MARGIN = 30.0


@dataclass
class Case:
    grid: tuple[int, int]
    cutoff: float | None


CASES = {"dhfr": Case((1, 1), None), "dhfr10": Case((5, 2), 20.0)}


def bounds(positions: list[Row], margin: float) -> list[Row]:
    return [(min(axis) - margin, max(axis) + margin) for axis in zip(*positions, strict=True)]


def build(pdb_path: Path, case: Case) -> tuple[openmm.System, list[Row]]:
    pdb = app.PDBFile(str(pdb_path))
    one: list[Row] = [tuple(x * ANGSTROMS for x in position) for position in plain(pdb.positions)]
    pitch = [high - low for low, high in bounds(one, GAP / 2)]
    modeller = app.Modeller(app.Topology(), [])
    positions: list[Row] = []
    for i in range(case.grid[0]):
        for j in range(case.grid[1]):
            modeller.add(pdb.topology, pdb.positions)
            positions += [(x + i * pitch[0], y + j * pitch[1], z) for x, y, z in one]
    system = app.ForceField("amber99sb.xml", "amber99_obc.xml").createSystem(
        modeller.topology,
        nonbondedMethod=app.CutoffNonPeriodic if case.cutoff else app.NoCutoff,
        nonbondedCutoff=(case.cutoff or 1) / ANGSTROMS,
        constraints=app.HBonds,
        removeCMMotion=False,
    )
    return system, positions


def summary(seconds_a_step: float, energy: float, temperature: float) -> str:
    speed = FEMTOSECONDS * 1e-6 * 86400 / seconds_a_step
    return (
        f"{1e6 * seconds_a_step:8.1f} us/step {speed:7.0f} ns/day"
        f" | first energy {energy:.3f} kcal/mol, last temperature {temperature:.0f} K"
    )


def time_openmm(system: openmm.System, positions: list[Row], seconds: int) -> str:
    integrator = openmm.LangevinMiddleIntegrator(KELVIN, FRICTION, FEMTOSECONDS / 1000)
    integrator.setConstraintTolerance(TOLERANCE)
    platform = openmm.Platform.getPlatformByName("CUDA")
    context = openmm.Context(system, integrator, platform, {"Precision": "mixed"})
    context.setPositions([openmm.Vec3(*position) / ANGSTROMS for position in positions])
    (energy,) = plain([context.getState(getEnergy=True).getPotentialEnergy()])
    context.applyConstraints(TOLERANCE)
    context.setVelocitiesToTemperature(KELVIN)

    def timed(steps: int) -> float:
        start = time.perf_counter()
        integrator.step(steps)
        context.getState(getEnergy=True)  # waits for the device
        return (time.perf_counter() - start) / steps

    timed(WARM_STEPS // 2)
    seconds_a_step = timed(int(seconds / timed(WARM_STEPS // 2)))
    kinetic = context.getState(getEnergy=True).getKineticEnergy()
    freedom = 3 * system.getNumParticles() - system.getNumConstraints()
    (temperature,) = plain([2 * kinetic / (freedom * unit.MOLAR_GAS_CONSTANT_R)])
    return summary(seconds_a_step, energy * KCAL, temperature)


def time_lammps(command: str, files: Path, case: Case, seconds: int) -> str:
    variables = {
        "files": files,
        "cutoff": case.cutoff or 0,
        "dt": FEMTOSECONDS,
        "kelvin": KELVIN,
        "damp": 1000 / FRICTION,
        "tolerance": TOLERANCE,
        "warm": WARM_STEPS,
        "seconds": seconds,
    }
    argv = harness.command_line(command, "in.implicit", variables)
    done = subprocess.run(argv, cwd=harness.HERE, text=True, stdout=subprocess.PIPE)
    output = re.sub(r".*Wall time limit.*\n", "", done.stdout)
    loops = harness.LOOP.findall(output)
    if done.returncode != 0 or len(loops) < 3:
        return f"failed: {output[-300:]}"
    thermo, elapsed, _, steps, _ = loops[-1]
    energy, temperature = float(loops[0][0].split()[2]), float(thermo.split()[1])
    return summary(float(elapsed) / int(steps), energy, temperature)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pdb", type=Path, required=True, help="OpenMM's 5dfr_minimized.pdb")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--seconds", type=int, default=2, help="length of the timed run")
    parser.add_argument("--keep", type=Path, help="a folder for the converted files")
    parser.add_argument("--no-openmm", action="store_true", help="do not time OpenMM")
    parser.add_argument("commands", nargs="*", metavar="LABEL=COMMAND")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        for name in args.cases:
            system, positions = build(args.pdb, CASES[name])
            converted = export(system, positions, bounds(positions, MARGIN))
            (folder / f"{name}.data").write_text(converted.data)
            (folder / f"{name}.pairs").write_text(converted.pair_coefficients)
            for entry in args.commands:
                label, command = entry.split("=", 1)
                result = time_lammps(command, folder / name, CASES[name], args.seconds)
                print(f"{name:7} {label:10} {result}", flush=True)
            if not args.no_openmm:
                result = time_openmm(system, positions, args.seconds)
                print(f"{name:7} {'openmm':10} {result}", flush=True)


if __name__ == "__main__":
    main()
