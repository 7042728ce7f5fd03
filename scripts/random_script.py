"""Makes a small LAMMPS script from a seed: a box, styles, fixes, samplers and edits between runs.

No script draws noise, so the CPU and the GPU must agree to rounding: that of a double, unless the
script has dynamics and names no precision. All are in reduced units, except the crystals.
"""

import itertools
import random
import re
from dataclasses import dataclass, field
from typing import TypeVar

from random_styles import (
    BIASES,
    BONDED,
    CHANGES,
    CHARGED_PAIRS,
    CRYSTALS,
    DISASTERS,
    DYNAMIC_GROUPS,
    EDITS,
    EVALUATIONS,
    EVAPORATION,
    FORCE_FIXES,
    FORMULAS,
    GHOST_READERS,
    HOST_FIXES,
    LONG_RANGE_PAIRS,
    MOVES,
    MULTILEVEL,
    NEUTRAL_PAIRS,
    READINGS,
    REGIONS,
    RELAXATION,
    SAMPLERS,
    THERMOSTATS,
    WALLS,
    WATER_PAIRS,
)

T = TypeVar("T")

COLUMNS = "step temp pe evdwl ecoul emol elong ecouple pxx pyy pzz pxy pxz pyz vol atoms"
DEFINITIONS = {
    "FORMULA": FORMULAS,
    "READING": READINGS,
    "DYNAMIC": DYNAMIC_GROUPS,
    "REGION": REGIONS,
}
FINAL_DUMP = (
    "write_dump all custom output.final id type xu yu zu vx vy vz fx fy fz"
    " modify sort id format float %.15g"
)


@dataclass
class Shape:
    """A molecule in its lattice cell. Each atom has a type, a charge and a position."""

    cell: tuple[float, float, float]
    atoms: list[tuple[int, float, float, float, float]]
    topology: dict[str, list[tuple[int, ...]]] = field(default_factory=dict)


SHAPES = {
    "atoms": Shape((2.3, 1.15, 1.15), [(1, 0.5, 0.5, 0.5, 0.5), (2, -0.5, 1.65, 0.5, 0.5)]),
    "water": Shape(
        (1.7, 1.4, 1.2),
        [(1, -0.6, 0.8, 0.5, 0.6), (2, 0.3, 0.48, 0.74, 0.6), (2, 0.3, 1.12, 0.74, 0.6)],
        {"bond": [(1, 2), (1, 3)], "angle": [(2, 1, 3)]},
    ),
    "chains": Shape(
        (3.4, 1.9, 1.8),
        [
            (1, 0.4, 0.5, 0.5, 0.5),
            (2, -0.4, 1.3, 1.1, 0.5),
            (2, 0.0, 2.1, 0.5, 0.6),
            (1, 0.0, 2.7, 0.9, 1.3),
        ],
        {
            "bond": [(1, 2), (2, 3), (3, 4)],
            "angle": [(1, 2, 3), (2, 3, 4)],
            "dihedral": [(1, 2, 3, 4)],
            "improper": [(2, 1, 3, 4)],
        },
    ),
}


class Script:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.kind = self.pick("atoms", "atoms", "chains", "water", "crystal")
        self.flat = self.kind == "atoms" and self.chance(0.15)
        open_faces = ["p p f", "p p f", "p p s", "p p s", "s s s", "m p p", "p m fs", "p f sf"]
        self.boundary = "p p p" if self.flat or self.chance(0.6) else self.pick(*open_faces)
        self.periodic = self.boundary == "p p p"
        self.has_walls = self.boundary == "p p f" and self.chance(0.5)
        self.leaks = "f" in self.boundary and not self.has_walls
        self.tilted = self.boundary in ("p p p", "p p s") and self.chance(0.3)
        self.ranks = self.pick(1, 1, 1, 2, 3, 4)
        self.precision = self.pick("double", "double", "auto")
        self.takes_steps = self.chance(0.5 if self.precision == "auto" else 0.9)
        self.mixed = self.precision == "auto" and self.takes_steps
        self.constrained = self.long_range = self.box_moves_last = False
        self.first_id = 1
        self.files = {"data": ""} if self.kind == "crystal" else {"data": self.data_file()}
        self.columns = [COLUMNS]

        system, forces = self.system(), self.forces()
        parts = [self.dynamics() + self.lists(), self.samplers()]
        self.dice.shuffle(parts)
        settings = [*forces, *self.masses(), *parts[0], *parts[1], *self.changes(seed)]
        settings += self.thermo()
        self.set_up = [*system, *settings]
        lines = [*self.set_up, self.run()]
        for _ in range(self.pick(0, 1, 1, 2, 3)):
            lines += [*self.edit(settings), self.run()]
        self.files["in.random"] = "\n".join([*lines, FINAL_DUMP, ""])

    def explode(self) -> None:
        """Replace the runs with one that blows up."""
        pressure = self.pick("-1e9", "-1e4", "-50", "1e4", "1e9")
        disaster = self.fill(self.pick(*DISASTERS)).replace("PRESSURES", f"{pressure} {pressure}")
        lines = [*self.set_up, "thermo_style one", self.fill("thermo <0|10>"), disaster, "run 200"]
        self.files["in.random"] = "\n".join([*lines, ""])

    def pick(self, *options: T) -> T:
        return self.dice.choice(options)

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def fill(self, template: str, name: str = "") -> str:
        """Choose one of each <a|b>, and put in the definitions, the name and a group."""

        def choose(text: str) -> str:
            return re.sub("<([^<>]*)>", lambda found: self.pick(*found[1].split("|")), text)

        text = choose(template)
        for word, definitions in DEFINITIONS.items():
            if word in text:
                text = text.replace(word, choose(self.pick(*definitions)))
        text = text.replace("FIRST SECOND", f"{self.first_id} {self.first_id + 1}")
        return text.replace("NAME", name).replace("GROUP", self.pick("all", "all", "some"))

    def data_file(self) -> str:
        shape = SHAPES[self.kind]
        smallest = 2.4 if self.kind == "atoms" and self.chance(0.2) else 6.5
        counts = [round(self.dice.uniform(smallest, 8) / side) for side in shape.cell]
        if self.flat:
            counts = [2 * counts[0], 2 * counts[1], 1]
        cells = list(itertools.product(*map(range, counts)))
        size = len(shape.atoms)
        # Above 2^30 the CPU's own lists go wrong.
        first, gap = self.pick((0, size), (0, size), (1_000_000_000, 1001))
        self.first_id = first + 1
        head = ["", f"{size * len(cells)} atoms", "2 atom types"]
        body = ["", "Atoms", ""]
        for index, cell in enumerate(cells):
            for place, (kind, charge, *position) in enumerate(shape.atoms, 1):
                x, y, z = (
                    at + step * side + self.dice.uniform(-0.02, 0.02)
                    for at, step, side in zip(position, cell, shape.cell, strict=True)
                )
                z = 0 if self.flat else z
                body.append(
                    f"{first + index * gap + place} {index + 1} {kind} {charge} {x} {y} {z}"
                )
        for name, terms in shape.topology.items():
            head += [f"{len(terms) * len(cells)} {name}s", f"1 {name} types"]
            body += ["", f"{name.capitalize()}s", ""]
            for number, (index, term) in enumerate(itertools.product(range(len(cells)), terms), 1):
                members = " ".join(str(first + index * gap + atom) for atom in term)
                body.append(f"{number} 1 {members}")
        for axis, count, side in zip("xyz", counts, shape.cell, strict=True):
            low = -side / 2 if self.flat and axis == "z" else 0
            head.append(f"{low} {low + count * side} {axis}lo {axis}hi")
        return "\n".join([*head, *body, ""])

    def system(self) -> list[str]:
        lines = [f"dimension {2 if self.flat else 3}", f"boundary {self.boundary}"]
        lines.append("atom_modify map hash")
        if self.kind == "crystal":
            self.crystal = self.pick(*CRYSTALS)
            lines += ["units metal", "atom_style charge", self.fill(self.crystal[0])]
            lines += ["create_box 2 box", "create_atoms 1 box", "mass * 40"]
            lines += ["variable second atom id%3==0", "group second variable second"]
            lines += ["set group second type 2", "set type 2 charge 0.1", "timestep 0.001"]
        else:
            lines += [
                self.fill("newton <on|on|off|on off>") if self.kind != "water" else "newton on"
            ]
            lines += ["atom_style full", self.fill("special_bonds <lj/coul 0 0 0.5|amber|charmm>")]
            lines += ["read_data data extra/bond/per/atom 4 extra/special/per/atom 60"]
            lines += ["mass 1 1.5", "mass 2 0.9", "timestep 0.003"]
        if self.tilted:
            tilts = "xy final <0.8|-1.1>" + (
                " yz final <0.6|0>" * (self.periodic and not self.flat)
            )
            lines.append(self.fill(f"change_box all triclinic {tilts} remap units box"))
        if self.has_walls:
            lines.append("change_box all z delta -1.5 1.5 units box")
        unit = "id" if self.kind in ("atoms", "crystal") else "mol"
        lines += [f"variable some atom {unit}%2==1", "group some variable some"]
        lines += ["group rest subtract all some", "velocity all create 1.2 87 loop geom"]
        if self.leaks:
            lines.append(self.fill("velocity all set NULL NULL <15|-15> sum yes units box"))
        return lines

    def forces(self) -> list[str]:
        if self.kind == "crystal":
            return [self.fill(self.crystal[1]), "variable T equal 1.2"]
        self.long_range = self.periodic and not self.flat and self.chance(0.4)
        if not self.flat and not self.tilted and self.chance(0.04):
            self.long_range = True
            lines = [MULTILEVEL]
        elif not self.long_range:
            lines = [self.pick(*NEUTRAL_PAIRS, *CHARGED_PAIRS)]
        elif self.kind == "water" and self.chance(0.5):
            lines = [self.pick(*WATER_PAIRS)]
        else:
            solvers = "<pppm|ewald>" if self.tilted else "<pppm|pppm|ewald|pppm/cg|pppm/stagger>"
            lines = [self.pick(*LONG_RANGE_PAIRS), f"kspace_style {solvers} 1e-4"]
        lines += [self.pick(*BONDED[name]) for name in SHAPES[self.kind].topology]
        lines += ["comm_modify vel yes cutoff 4.5", "variable T equal 1.2"]
        length = 0.4 if self.kind == "water" else 1
        sizes = {"SIGMA": length, "LENGTH": length}
        return [self.fill(line).format(**sizes) for line in lines]

    def masses(self) -> list[str]:
        if self.chance(0.85):
            return []
        return [
            "fix own all property/atom rmass ghost yes",
            "set group all mass 2",
            "set type 2 mass 1.3",
        ]

    def lists(self) -> list[str]:
        # A rebuild's step shows in a shrink-wrapped box, and SHAKE's set-up can shift it by one.
        checks = self.chance(0.5) and (self.periodic or not self.constrained)
        # Only double precision wraps atoms on the CPU's steps.
        checks = checks and not self.mixed
        lines = [f"neigh_modify delay 0 {'every 1 check yes' if checks else 'every 3 check no'}"]
        if not self.long_range and self.kind != "crystal" and self.chance(0.15):
            lines.append(self.fill("neigh_modify exclude <type 2 2|group some some>"))
        # With tiles, the CPU loses the pairs of atoms that lie on a tilted face.
        on_faces = self.tilted and self.kind == "crystal"
        if self.ranks > 1 and not self.long_range and self.chance(0.3) and not on_faces:
            lines.append("comm_style tiled\nfix even all balance 7 1.0 rcb")
        return lines

    def barostat(self) -> str:
        couplings = "iso|aniso|x" + "|tri" * self.tilted
        return f"<{couplings}> 1 2 <2|5>" if self.kind != "crystal" else f"<{couplings}> 0 99 1"

    def integrators(self) -> list[str]:
        heat = "temp 1.2 1.5 0.3"
        plain = ["fix md all nve", f"fix md all nvt {heat}", "fix md all nve/limit 0.006"]
        plain.append(f"fix md some nve\nfix other rest nvt {heat}")
        plain.append(f"fix md all nvt {heat}\nfix_modify md temp biased")
        plain.append(f"fix md all nvt {heat} tchain 20")
        plain.append(f"fix md some nve\n{self.pick(*MOVES)}")
        rigid = ["fix md all rigid/<small|nve/small> molecule"]
        rigid.append(f"fix md all rigid/nvt/small molecule {heat}")
        rigid.append("fix md some rigid/small molecule\nfix other rest nve")
        if self.periodic:
            stretch = "fix stretch all deform <1|1|4> y <erate 0.2|wiggle 0.1 0.2|scale 0.98>"
            plain.append(f"fix md all npt {heat} {self.barostat()}")
            plain.append(f"fix md all nph {self.barostat()}")
            plain.append("fix md all nve\nfix other all press/berendsen <iso|aniso> 1 2 <2|5>")
            plain.append(f"fix md all npt {heat} x 1 1 3\n{stretch} units box")
            plain.append(f"fix md all npt {heat} {self.barostat()} dilate some")
            plain.append(f"fix md all nve\n{stretch} remap <x|none> units box")
            plain.append(f"fix md all npt {heat} {self.barostat()} pchain 20")
        elif self.boundary.startswith("p"):
            plain.append(f"fix md all npt {heat} x 1 1 3")
            plain.append("fix md all nve\nfix stretch all deform 1 x erate 0.2 units box")
        if self.periodic and self.kind == "atoms" and not self.flat and not self.tilted:
            plain.append("fix md all nphug temp 1 1 0.3 <x|iso> 3 3 2")
            plain.append("fix md all msst <x|z> 3 q 40 mu <0|2> tscale 0.01")
        # On several ranks the CPU's own barostat misplaces shared bodies.
        if self.periodic and not self.tilted and self.ranks == 1:
            rigid.append(f"fix md all rigid/npt/small molecule {heat} <iso|aniso> 1 2 4")
        if self.periodic and self.tilted:
            plain.append(
                f"fix shear all deform 1 xy erate 0.5 remap v\nfix md all nvt/sllod {heat}"
            )
        if self.kind in ("water", "chains") and not self.leaks and self.chance(0.35):
            self.constrained = True
            return [self.pick(*rigid)]
        return [self.pick(*plain)]

    def dynamics(self) -> list[str]:
        integrators = self.integrators()
        self.box_moves_last = re.search("deform|press/berendsen", integrators[0]) is not None
        fixes = [
            self.fill(self.pick(*(HOST_FIXES if self.chance(0.25) else FORCE_FIXES)), f"f{k}")
            for k in range(self.pick(0, 1, 2, 3, 4))
        ]
        if self.has_walls:
            fixes.append(self.pick(*WALLS))
        if self.kind == "water" and not self.constrained and not self.leaks and self.chance(0.5):
            self.constrained = True
            fixes.append("fix held all <shake|rattle> 1e-12 200 0 b 1 a 1")
        fixes += integrators
        # After a second thermostat, the CPU's first would remove an outdated bias.
        if self.chance(0.3) and "biased" not in integrators[0]:
            fixes.append(self.pick(*THERMOSTATS))
        if not self.constrained:
            self.dice.shuffle(fixes)
        lines = [self.pick(*BIASES), *fixes]
        if self.chance(0.3):
            # Even with nothing to remove, its steps are the host's.
            removes = self.kind == "atoms" and not self.long_range
            lines.append(EVAPORATION.format("all" if removes else "nobody"))
        if self.flat:
            lines.append("fix flat all enforce2d")
        return [self.fill(line) for line in lines]

    def changes(self, seed: int) -> list[str]:
        """A reaction or Monte Carlo moves. These have dice of their own."""
        allowed = [
            commands
            for commands, kinds in CHANGES
            if self.kind in kinds.split() and (self.ranks == 1 or "alone" not in kinds)
        ]
        usual, self.dice = self.dice, random.Random(-seed)
        wanted = allowed and not (self.constrained or self.leaks or self.mixed) and self.chance(0.6)
        lines = [self.fill(self.pick(*allowed))] if wanted else []
        self.dice = usual
        return lines

    def samplers(self) -> list[str]:
        lines = []
        chosen = self.dice.sample(SAMPLERS, self.pick(0, 1, 2, 3))
        # The CPU's ghosts do not follow a box that changes at the end of a step.
        if self.chance(0.2) and not self.box_moves_last:
            chosen.append(self.pick(*GHOST_READERS))
        for k, (commands, columns) in enumerate(chosen):
            lines.append(self.fill(commands, f"s{k}"))
            self.columns.append(self.fill(columns, f"s{k}"))
        return lines

    def thermo(self) -> list[str]:
        lines = [f"thermo_style custom {' '.join(self.columns)}", self.fill("thermo <1|4|10>")]
        if self.leaks:
            lines.append(self.fill("thermo_modify lost <ignore|warn> lost/bond ignore"))
        return [*lines, "thermo_modify format float %.15g"]

    def run(self) -> str:
        if self.takes_steps:
            return self.fill("run <0|1|7|12|20|20>")
        if self.periodic and not self.constrained and self.chance(0.15):
            return self.fill(RELAXATION)
        return self.fill("run 0" if self.constrained else self.pick(*EVALUATIONS))

    def edit(self, settings: list[str]) -> list[str]:
        if self.chance(0.25):
            return ["write_restart saved", "clear", "read_restart saved", *settings]
        allowed = [
            commands
            for commands, kinds in EDITS
            if self.kind in kinds.split()
            and not (self.constrained and "loose" in kinds)
            and (self.takes_steps or not commands.startswith("run"))
        ]
        return [self.fill(self.pick(*allowed))]
