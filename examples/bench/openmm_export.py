"""Writes an OpenMM System with an Amber force field and GBSAOBCForce as a LAMMPS data file."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import openmm  # type: ignore[import-not-found]
from openmm import unit

ANGSTROMS = 10.0  # in a nanometre
KCAL = 1 / 4.184  # in a kilojoule

Row = tuple[float, ...]
# The atoms of a bond, an angle or a torsion, and its coefficients.
Term = tuple[Sequence[int], Row]


def plain(values: Iterable[Any]) -> list[Any]:
    """In OpenMM's units: nanometres, kilojoules a mole and radians."""
    return [
        v.value_in_unit_system(unit.md_unit_system) if unit.is_quantity(v) else v for v in values
    ]


def force_of(system: openmm.System, name: str) -> openmm.Force:
    return next((force for force in system.getForces() if type(force).__name__ == name), None)


def rows_of(system: openmm.System, force_name: str, item: str) -> list[list[Any]]:
    force = force_of(system, force_name)
    count = getattr(force, f"getNum{item}s")() if force else 0
    return [plain(getattr(force, f"get{item}Parameters")(k)) for k in range(count)]


def bonded_terms(system: openmm.System) -> dict[str, list[Term]]:
    """For bond and angle harmonic and dihedral charmm. A constraint is a bond with no stiffness."""
    bonds = rows_of(system, "HarmonicBondForce", "Bond")
    bonds += [
        [*plain(system.getConstraintParameters(k)), 0] for k in range(system.getNumConstraints())
    ]
    angles = rows_of(system, "HarmonicAngleForce", "Angle")
    torsions = rows_of(system, "PeriodicTorsionForce", "Torsion")
    return {
        "Bond": [(atoms, (k * KCAL / ANGSTROMS**2 / 2, r * ANGSTROMS)) for *atoms, r, k in bonds],
        "Angle": [(atoms, (k * KCAL / 2, math.degrees(rest))) for *atoms, rest, k in angles],
        "Dihedral": [
            (atoms, (k * KCAL, n, round(math.degrees(phase)), 0))
            for *atoms, n, phase, k in torsions
        ],
    }


def numbered(rows: Iterable[Row]) -> dict[Row, int]:
    return {row: k + 1 for k, row in enumerate(dict.fromkeys(rows))}


def section(title: str, rows: Iterable[Sequence[float]]) -> str:
    lines = (" ".join(f"{value:.12g}" for value in (k + 1, *row)) for k, row in enumerate(rows))
    return f"\n{title}\n\n" + "\n".join(lines) + "\n"


@dataclass
class Export:
    data: str  # its section Spheres has radius, scale and any further columns
    pair_coefficients: str  # commands that take the pair style's name from the variable lj


def export(
    system: openmm.System,
    positions: Sequence[Row],
    box: Sequence[Row],
    columns: Mapping[int, Row] | None = None,
) -> Export:
    """Positions, and each axis's two ends, are in angstroms."""
    particles = rows_of(system, "NonbondedForce", "Particle")
    masses = plain(system.getParticleMass(k) for k in range(len(particles)))
    kinds = [
        (mass, epsilon * KCAL, sigma * ANGSTROMS)
        for mass, (_, sigma, epsilon) in zip(masses, particles, strict=True)
    ]
    types = numbered(kinds)

    header = f"Converted from OpenMM\n\n{len(kinds)} atoms\n{len(types)} atom types\n"
    body = section("Masses", (kind[:1] for kind in types))
    body += section(
        "Atoms",
        (
            (1, types[kind], p[0], *x)
            for kind, p, x in zip(kinds, particles, positions, strict=True)
        ),
    )
    spheres = enumerate(rows_of(system, "GBSAOBCForce", "Particle"))
    body += section(
        "Spheres",
        (
            (radius * ANGSTROMS, scale, *(columns[k] if columns else ()))
            for k, (_, radius, scale) in spheres
        ),
    )
    for name, terms in bonded_terms(system).items():
        if not terms:
            continue
        term_types = numbered(row for _, row in terms)
        header += f"{len(terms)} {name.lower()}s\n{len(term_types)} {name.lower()} types\n"
        body += section(f"{name} Coeffs", term_types)
        body += section(
            f"{name}s", ((term_types[row], *(k + 1 for k in atoms)) for atoms, row in terms)
        )
    for axis, (low, high) in zip("xyz", box, strict=True):
        header += f"{low} {high} {axis}lo {axis}hi\n"

    # An overlay does not mix, so every pair is listed.
    pairs = "".join(
        f"pair_coeff {i} {j} ${{lj}} {math.sqrt(a[1] * b[1]):.12g} {(a[2] + b[2]) / 2:.12g}\n"
        for a, i in types.items()
        for b, j in types.items()
        if i <= j
    )
    return Export(header + body, pairs)
