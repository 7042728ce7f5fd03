#!/usr/bin/env python3
"""Write peptide_reference.inc with OpenMM's Reference platform. Needs `pip install openmm`.

The peptide is the last five residues of the villin headpiece that OpenMM ships, under Amber99SB.
The custom forces are written from the papers' formulas, not from Tessera's kernels.
"""

import copy
import math
import random
import sys
from pathlib import Path

import openmm
from openmm import app

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent.parent / "examples" / "bench"))
from openmm_export import ANGSTROMS, KCAL, export, force_of, plain, rows_of  # noqa: E402

COULOMB = 138.93545764438198
SOLVENT = 78.3
# In nanometres. The peptide is within reach of its own images.
CUTOFF = 0.9
SIDE = 2.0
VARIED = "lambda{0} + shift * step(0.999 - lambda{0})"

# Onufriev, Bashford and Case, Proteins 55, 383 (2004), with the ACE term.
OBC_INTEGRAL = """step(r + s - a) * (1/L - 1/U + (r - s^2/r) * (1/U^2 - 1/L^2)/4 + log(L/U)/(2*r))/2
    + step(s - r - a) * (1/a - 1/L); U = r + s; L = max(a, abs(r - s));
    a = radius1 - 0.009; s = scale2 * (radius2 - 0.009)"""
OBC_RADIUS = "1/(1/a - tanh(p - 0.8*p^2 + 4.85*p^3)/radius); p = I * a; a = radius - 0.009"
OBC_NONPOLAR = f"{4 * math.pi * 2.25936} * (radius + 0.14)^2 * (radius/B)^6"
# Labute, J. Comput. Chem. 29, 1693 (2008).
VI_SHELL = "1.5 * (1/(4*r*{0}^2) - 1/(3*{0}^3) + (r^2 - s^2)/(8*r*{0}^4))"
VI_INTEGRAL = f"""step(r + s - a) * ({VI_SHELL.format("U")} - {VI_SHELL.format("L")})
    + step(s - r - a) * (1/a^3 - 1/L^3); U = r + s; L = max(a, abs(r - s));
    a = radius1; s = scale2 * radius2"""
VI_RADIUS = "(1/radius^3 - I)^(-1/3)"
VI_NONPOLAR = f"-{1 - 1 / SOLVENT} * gamma * (radius/B)^3"


def make_peptide() -> tuple[openmm.System, list[tuple[float, ...]]]:
    random.seed(1)
    pdb = app.PDBFile(str(Path(app.__file__).parent / "data" / "test.pdb"))
    modeller = app.Modeller(pdb.topology, pdb.positions)
    kept = [residue for residue in pdb.topology.residues() if len(residue) > 3][-5:]
    modeller.delete([residue for residue in pdb.topology.residues() if residue not in kept])
    modeller.topology.setPeriodicBoxVectors(None)
    force_field = app.ForceField("amber99sb.xml", "amber99_obc.xml")
    modeller.addHydrogens(force_field, platform=openmm.Platform.getPlatformByName("Reference"))
    system = force_field.createSystem(modeller.topology)
    for k in reversed(range(system.getNumForces())):
        if isinstance(system.getForce(k), openmm.HarmonicAngleForce | openmm.PeriodicTorsionForce):
            system.removeForce(k)
    # Bonds only mark special pairs, and give GB/VI their lengths.
    bonds = force_of(system, "HarmonicBondForce")
    for k in range(bonds.getNumBonds()):
        bonds.setBondParameters(k, *bonds.getBondParameters(k)[:3], 0)
    axes = list(zip(*plain(modeller.positions), strict=True))
    centred = [[round((x - sum(axis) / len(axis)) * ANGSTROMS, 3) for x in axis] for axis in axes]
    return system, list(zip(*centred, strict=True))


def native(peptide: openmm.System, name: str, periodic: bool) -> list[openmm.Force]:
    force = copy.deepcopy(force_of(peptide, name))
    force.setNonbondedMethod(force.CutoffPeriodic if periodic else force.NoCutoff)
    force.setCutoffDistance(CUTOFF)
    if name == "NonbondedForce":
        force.setReactionFieldDielectric(SOLVENT)
        force.setUseDispersionCorrection(False)
    return [force]


def with_shift(force: openmm.Force) -> openmm.Force:
    """The parameter is added to every lambda below 1."""
    force.addGlobalParameter("shift", 0)
    return force


def soft_core(peptide: openmm.System, lambdas: list[float]) -> list[openmm.Force]:
    soft = "4*eps*l*(1/s^2 - 1/s); s = 0.5*(1 - l) + (r/sig)^6; "
    soft += f"l = min({VARIED.format(1)}, {VARIED.format(2)})"
    curvature = (SOLVENT - 1) / (2 * SOLVENT + 1) / CUTOFF**3
    field = f"{COULOMB}*q1*q2*(1/r + {curvature}*(r^2 - {CUTOFF**2}) - {1 / CUTOFF})"
    pairs = openmm.CustomNonbondedForce(f"{field} + {soft}; eps = sqrt(e1*e2); sig = (d1 + d2)/2")
    pairs.setNonbondedMethod(pairs.CutoffPeriodic)
    pairs.setCutoffDistance(CUTOFF)
    for name in ("q", "d", "e", "lambda"):
        pairs.addPerParticleParameter(name)
    for row, value in zip(rows_of(peptide, "NonbondedForce", "Particle"), lambdas, strict=True):
        pairs.addParticle([*row, value])
    ends = openmm.CustomBondForce(f"{COULOMB}*qq/r + {soft}")
    for name in ("qq", "sig", "eps", "lambda1", "lambda2"):
        ends.addPerBondParameter(name)
    for i, j, *row in rows_of(peptide, "NonbondedForce", "Exception"):
        pairs.addExclusion(i, j)
        ends.addBond(i, j, [*row, lambdas[i], lambdas[j]])
    return [with_shift(pairs), with_shift(ends)]


def custom_born(formulas: tuple[str, str, str], particles: list[list[float]]) -> list[openmm.Force]:
    integral, radius, nonpolar = (" ".join(formula.split()) for formula in formulas)
    force = with_shift(openmm.CustomGBForce())
    for name in ("q", "radius", "scale", "gamma", "lambda"):
        force.addPerParticleParameter(name)
    for particle in particles:
        force.addParticle(particle)
    every_pair = force.ParticlePairNoExclusions
    force.addComputedValue("I", f"({VARIED.format(2)}) * V; V = {integral}", every_pair)
    force.addComputedValue("B", radius, force.SingleParticle)
    polar = -COULOMB * (1 - 1 / SOLVENT)
    force.addEnergyTerm(
        f"{polar}*q^2/(2*B) + ({VARIED.format('')})*({nonpolar})", force.SingleParticle
    )
    force.addEnergyTerm(f"{polar}*q1*q2/sqrt(r^2 + B1*B2*exp(-r^2/(4*B1*B2)))", every_pair)
    return [force]


def scales_from_bonds(peptide: openmm.System) -> list[float]:
    """Labute's scaled radii over the radii, by the closed form for the lens of two spheres."""
    radii = [radius for _, radius, _ in rows_of(peptide, "GBSAOBCForce", "Particle")]
    cubes = [radius**3 for radius in radii]
    for i, j, d, _ in rows_of(peptide, "HarmonicBondForce", "Bond"):
        a, b = radii[i], radii[j]
        lens = math.pi * (a + b - d) ** 2 * (d**2 + 2 * d * (a + b) - 3 * (a - b) ** 2) / (12 * d)
        for atom in (i, j):
            cubes[atom] -= lens / 2 / (4 * math.pi / 3)
    return [0.95 * max(cube, 0) ** (1 / 3) / r for cube, r in zip(cubes, radii, strict=True)]


def evaluate(forces: list[openmm.Force], positions: list[tuple[float, ...]]) -> str:
    """The energy, dU/dlambda and the forces, as C++ initializers."""
    system = openmm.System()
    system.setDefaultPeriodicBoxVectors((SIDE, 0, 0), (0, SIDE, 0), (0, 0, SIDE))
    for _ in positions:
        system.addParticle(1)
    for force in forces:
        system.addForce(force)
    platform = openmm.Platform.getPlatformByName("Reference")
    context = openmm.Context(system, openmm.VerletIntegrator(1), platform)
    context.setPositions([openmm.Vec3(*position) / ANGSTROMS for position in positions])

    def energy(shift: float) -> float:
        if "shift" in context.getParameters():
            context.setParameter("shift", shift)
        return float(plain([context.getState(getEnergy=True).getPotentialEnergy()])[0]) * KCAL

    step = 1e-5
    numbers = f"{(energy(step) - energy(-step)) / (2 * step):.9g}, {energy(0):.12g}"
    pushes = [
        f * KCAL / ANGSTROMS
        for atom in plain(context.getState(getForces=True).getForces())
        for f in atom
    ]
    lines = (", ".join(f"{f:.8g}" for f in pushes[k : k + 6]) for k in range(0, len(pushes), 6))
    return numbers + ", {\n" + ",\n".join(lines) + "}"


def main() -> None:
    peptide, positions = make_peptide()
    atoms = range(len(positions))
    lambdas = [(1, 0.7, 1, 0.35, 1, 0)[k // 8 % 6] for k in atoms]
    gammas = [(-0.3, 0.2, 0.5)[k % 3] for k in atoms]  # kcal/mol
    spheres = rows_of(peptide, "GBSAOBCForce", "Particle")
    obc = [[*spheres[k], 0, lambdas[k]] for k in atoms]
    scales = scales_from_bonds(peptide)
    volume = [[*spheres[k][:2], scales[k], gammas[k] / KCAL, lambdas[k]] for k in atoms]
    cases = {
        "Coulomb": native(peptide, "NonbondedForce", periodic=False),
        "ReactionField": native(peptide, "NonbondedForce", periodic=True),
        "SoftCore": soft_core(peptide, lambdas),
        "Obc": native(peptide, "GBSAOBCForce", periodic=False),
        "ObcWithCutoff": native(peptide, "GBSAOBCForce", periodic=True),
        "ObcWithLambda": custom_born((OBC_INTEGRAL, OBC_RADIUS, OBC_NONPOLAR), obc),
        "VolumeIntegral": custom_born((VI_INTEGRAL, VI_RADIUS, VI_NONPOLAR), volume),
    }
    half = SIDE * ANGSTROMS / 2
    converted = export(
        peptide, positions, [(-half, half)] * 3, {k: (gammas[k], lambdas[k]) for k in atoms}
    )
    own_types = [
        line
        for line in converted.pair_coefficients.splitlines(keepends=True)
        if line.split()[1] == line.split()[2]
    ]
    text = f"// Written by make_reference.py with OpenMM {openmm.__version__}, in real units.\n"
    text += f'const char* const kPeptideData = R"({converted.data})";\n\n'
    text += f'const char* const kPeptidePairs = R"(\n{"".join(own_types)})";\n\n'
    text += "const std::map<std::string, Reference> kReferences = {\n"
    text += "".join(
        f'{{"{name}", {{{evaluate(forces, positions)}}}}},\n' for name, forces in cases.items()
    )
    (HERE / "peptide_reference.inc").write_text(text + "};\n")


if __name__ == "__main__":
    main()
