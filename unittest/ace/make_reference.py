#!/usr/bin/env python3
"""Write reference.inc with a LAMMPS that has ML-PACE, such as conda-forge's.

  make_reference.py LMP POTENTIALS_FOLDER

The small potentials have random coefficients. They lack the symmetries of a fitted one, so no
error in a single harmonic can cancel.
"""

import itertools
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
DICE = random.Random(1)
SIDE = 6.4


def numbers(count: int, size: float) -> list[float]:
    return [round(DICE.uniform(-size, size), 3) for _ in range(count)]


def flow(**entries: object) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in entries.items()) + "}"


def embedding(
    exponents: list[float], shifted: bool = True, limit: float = 100000, width: float = 250
) -> dict:
    return {
        "ndensity": len(exponents),
        "FS_parameters": [x for k, exponent in enumerate(exponents) for x in (1 - k / 4, exponent)],
        "npoti": "FinnisSinclairShiftedScaled" if shifted else "FinnisSinclair",
        "rho_core_cutoff": limit,
        "drho_core_cutoff": width,
    }


def bond(
    basis: str,
    cutoff: float,
    inner: float,
    kind: str,
    height: float,
    *,
    nmax: int = 2,
    lmax: int = 2,
    size: int = 3,
) -> str:
    return flow(
        nradmax=nmax,
        lmax=lmax,
        nradbasemax=size,
        radbasename=basis,
        radparameters=[2.5],
        radcoefficients=[[numbers(size, 0.4) for _ in range(lmax + 1)] for _ in range(nmax)],
        prehc=height,
        lambdahc=0.6,
        rcut=cutoff,
        dcut=0.4,
        rcut_in=inner,
        dcut_in=0.7,
        inner_cutoff_type=kind,
    )


def function(centre: int, elements: int, densities: int, ns: list[int], ls: list[int]) -> str:
    # The CPU merges a combination of m with its opposite, as only a symmetric basis allows.
    drawn = [[DICE.randint(-order, order) for order in ls] for _ in range(3)]
    kept = [ms for k, ms in enumerate(drawn) if [-m for m in ms] not in drawn[:k]]
    combinations = len(kept)
    # The second element leaves all but one density empty, so that a test can take them out.
    used = 1 if centre == 1 else densities
    return flow(
        mu0=centre,
        rank=len(ls),
        ndensity=densities,
        num_ms_combs=combinations,
        mus=[DICE.randrange(elements) for _ in ls],
        ns=ns,
        ls=ls,
        ms_combs=[m for ms in kept for m in ms],
        ctildes=[c for _ in kept for c in numbers(used, 0.5) + [0.0] * (densities - used)],
    )


def potential(
    names: list[str],
    embeddings: list[dict],
    bonds: Callable[[int, int], str],
    orders: list[list[int]],
    nmax: int = 2,
) -> str:
    """`orders` has the l of each function above rank 1."""
    count = len(names)
    lines = [f"elements: [{', '.join(names)}]", f"E0: {numbers(count, 3)}"]
    lines += ["deltaSplineBins: 0.004", "embeddings:"]
    lines += [f"  {k}: {flow(**entry)}" for k, entry in enumerate(embeddings)]
    pairs = itertools.product(range(count), repeat=2)
    lines += ["bonds:"] + [f"  [{i}, {j}]: {bonds(i, j)}" for i, j in pairs] + ["functions:"]
    for k, entry in enumerate(embeddings):
        shapes = [([n], [0]) for n in (1, 2, 3)]
        shapes += [([DICE.randint(1, nmax) for _ in ls], ls) for ls in orders]
        lines.append(f"  {k}:")
        lines += [f"    - {function(k, count, entry['ndensity'], *shape)}" for shape in shapes]
    return "\n".join(lines) + "\n"


def atoms() -> str:
    """A shaken bcc crystal in a tilted box."""
    rows = []
    for *cell, centred in itertools.product(range(2), repeat=4):
        position = [(c + centred / 2 + 0.2) * SIDE / 2 + DICE.uniform(-0.3, 0.3) for c in cell]
        kind = (len(rows) + len(rows) // 4) % 4 + 1
        rows.append(f"{len(rows) + 1} {kind} " + " ".join(f"{x:.3f}" for x in position))
    box = "".join(f"0 {SIDE} {axis}lo {axis}hi\n" for axis in "xyz")
    head = f"bcc\n\n16 atoms\n4 atom types\n{box}0.2 -0.1 0.15 xy xz yz\n\nAtoms\n\n"
    return head + "\n".join(rows) + "\n"


BASES = ["ChebExpCos", "ChebPow", "SBessel", "ChebLinear"]
LOW = [[0, 0], [1, 1], [2, 1, 1]]
FILES = {
    "bcc.data": atoms(),
    "alloy.yace": potential(
        ["Al", "Ni", "W"],
        [embedding([1, 0.5, 2]), embedding([0.75, 1, 1], False), embedding([1, 0.5, 1.5], False)],
        lambda i, j: bond(
            BASES[(i + 2 * j) % 4], 4.2 + i / 8 + j / 4, 2.8, "distance", 40, size=3 + i % 2
        ),
        LOW + [[2, 2, 1, 1], [1, 1, 1, 2, 0], [1, 1, 1, 1, 0, 2, 1]],
    ),
    "density.yace": potential(
        ["Si"],
        [embedding([1, 0.5], limit=1.2, width=0.8)],
        lambda i, j: bond("ChebExpCos", 4.8, 0, "density", 50),
        LOW,
    ),
    "zbl.yace": potential(
        ["C", "Ta"],
        [embedding([1, 0.5]), embedding([1, 0.5])],
        lambda i, j: bond("SBessel", 4.6, 2.55 + (i + j) / 16, "zbl", 1),
        LOW,
    ),
    "angles.yace": potential(
        ["Si"],
        [embedding([1])],
        lambda i, j: bond("ChebPow", 4.8, 0, "density", 0, nmax=4, lmax=11),
        [[order, order] for order in range(12)] + [[11, 7, 4], [10, 9, 8]],
        nmax=4,
    ),
}

START = "units metal\natom_modify map array\nread_data bcc.data\nmass * 60\nneighbor 1 bin\n"
COPPER = """change_box all x scale 0.9 y scale 0.9 z scale 0.9 remap
pair_style hybrid/overlay zbl 2 2.6 pace product chunksize 8
pair_coeff * * zbl 29 29
pair_coeff * * pace Cu-PBE-core-rep.ace Cu Cu Cu Cu
"""


def plain(file: str, elements: str) -> str:
    return f"pair_style pace product\npair_coeff * * {file} {elements}\n"


ALLOY = plain("alloy.yace", "W Al Ni Al")
POINT = "run 0 post no"
# The set-up, and the run.
CASES = {
    "Alloy": (ALLOY, POINT),
    "SomeElements": (
        """pair_style hybrid lj/cut 4 pace product
pair_coeff * * pace alloy.yace W NULL Ni W
pair_coeff 1*2 2 lj/cut 0.1 2.4
pair_coeff 2 3*4 lj/cut 0.1 2.4
""",
        POINT,
    ),
    "IncludedGroup": (
        "group most type 1 2 3\natom_modify first most\nneigh_modify include most\n"
        + "group rest type 4\nfix rest rest setforce 0 0 0\n"
        + ALLOY,
        POINT,
    ),
    "DensityCutoff": (plain("density.yace", "Si Si Si Si"), POINT),
    "ZblCutoff": (plain("zbl.yace", "C Ta Ta C"), POINT),
    "HighAngularOrders": (plain("angles.yace", "Si Si Si Si"), POINT),
    "AdaptedScale": (
        ALLOY
        + "variable s equal 1-step/20\nfix s all adapt 3 pair pace scale 1*2 1*2 v_s\n"
        + "fix md all nve\n",
        "run 8 post no",
    ),
    "NptWithZbl": (
        COPPER + "velocity all set 30 20 10\nfix md all npt temp 600 600 0.1 tri 0 0 0.5\n",
        "run 20 post no",
    ),
    "MinimizeWithZbl": (COPPER, "minimize 0 0 3 20"),
}
OUTPUT = """compute e all pe/atom
compute s all stress/atom NULL virial
compute p all pressure NULL virial
compute sums all reduce sum c_e c_s[1]
thermo_style custom pe c_p[*] c_sums[*]
thermo_modify norm no
dump d all custom 1 atoms.txt fx fy fz c_e c_s[*]
dump_modify d sort id format float %.12g
"""
TOTALS = " ".join(f"$({name}:%.12g)" for name in ["pe"] + [f"c_p[{k}]" for k in range(1, 7)])


def braces(values: list[str]) -> str:
    return "{" + ", ".join(values) + "}"


def evaluate(lmp: str, potentials: str, setup: str, run: str) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in FILES.items():
            (folder / file).write_text(text)
        script = f'{START}{setup}{OUTPUT}{run}\nprint "{TOTALS}" file totals.txt\n'
        subprocess.run(
            [lmp, "-log", "none"],
            input=script,
            text=True,
            cwd=folder,
            env={**os.environ, "LAMMPS_POTENTIALS": potentials},
            check=True,
        )
        energy, *virial = (folder / "totals.txt").read_text().split()
        rows = [line.split() for line in (folder / "atoms.txt").read_text().splitlines()[-16:]]
    parts = [[x for row in rows for x in row[a:b]] for a, b in ((0, 3), (3, 4), (4, 10))]
    return ",\n  ".join([energy] + [braces(part) for part in [virial, *parts]])


def main() -> None:
    lmp, potentials = sys.argv[1], str(Path(sys.argv[2]).resolve())
    text = "// Written by make_reference.py.\n// clang-format off\n"
    text += "const std::map<std::string, std::string> kFiles = {\n"
    text += "".join(f'{{"{name}", R"({body})"}},\n' for name, body in FILES.items())
    text += f'}};\nconst std::string kStart = R"({START})";\n'
    text += "const std::vector<Reference> kReferences = {\n"
    for name, (setup, run) in CASES.items():
        results = evaluate(lmp, potentials, setup, run)
        text += f'{{"{name}", R"({setup})", "{run}",\n  {results}}},\n'
    (HERE / "reference.inc").write_text(text + "};\n")


if __name__ == "__main__":
    main()
