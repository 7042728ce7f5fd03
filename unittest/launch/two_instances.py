"""Two instances in one Python process take turns, and each follows its own CPU run."""

import math
from collections.abc import Callable

import tessera

# isort: split
from lammps import lammps

MELT = """
lattice fcc 0.8442
region box block 0 3 0 3 0 3
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create {} 87 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
neigh_modify every 1 delay 0 check yes
fix md all nve
"""


def energies(start: Callable, options: list[str]) -> list[float]:
    instances = [start(cmdargs=["-log", "none", *options]) for _ in range(2)]
    for temperature, instance in enumerate(instances, 1):
        instance.commands_string(MELT.format(temperature))
    for instance in instances * 2:
        instance.command("run 5")
    return [instance.get_thermo("pe") for instance in instances]


on_gpu = energies(tessera.lammps, ["-pk", "gpu", "1", "precision", "double", "step", "resident"])
for actual, expected in zip(on_gpu, energies(lammps, []), strict=True):
    assert math.isclose(actual, expected, rel_tol=1e-10), (actual, expected)

# A potential is found by its bare name.
metal = tessera.lammps(["-log", "none"])
metal.commands_string("units metal\nregion r block 0 9 0 9 0 9\ncreate_box 1 r\npair_style eam")
metal.command("pair_coeff * * Cu_u3.eam")
assert metal.extract_global("pair_style") == "eam/gpu"
