"""The commands that random scripts are made of.

<a|b> stands for one of its parts, NAME for an ID and GROUP for a group.
"""

LJ = "pair_coeff 1 1 1.0 0.95{0}\npair_coeff 1 2 0.6 0.7{0}\npair_coeff 2 2 0.3 {{SIGMA}}{0}"
PLAIN_LJ = LJ.format("")
SOFT_LJ = LJ.format(" <0.7|1.0>")

NEUTRAL_PAIRS = [
    f"pair_style <lj/cut|lj96/cut|lj/class2> <2.0|2.5|3.4>\n{PLAIN_LJ}\npair_modify shift <yes|no>",
    f"pair_style lj/gromacs 2.0 2.5\n{PLAIN_LJ}",
    f"pair_style lj/expand 2.4\n{LJ.format(' 0.05')}",
    f"pair_style mie/cut 2.5\n{LJ.format(' 13 6.5')}",
    f"pair_style lj/cut/soft 2 0.5 2.5\n{SOFT_LJ}",
    f"pair_style nm/cut 2.5\n{LJ.format(' 10 5')}",
    "pair_style morse 2.5\npair_coeff * * 0.5 2.0 1.1",
    "pair_style buck 2.5\npair_coeff * * 300 0.15 0.1",
    "pair_style yukawa 1.5 2.5\npair_coeff * * 4",
    "pair_style dpd 0 1.4 771\npair_coeff * * 20 3",
    "pair_style soft 1.5\npair_coeff * * 5\nvariable A equal 5+step/10\n"
    "fix grow all adapt <1|5> pair soft a * * v_A",
    "pair_style hybrid lj/cut 2.5 morse 2.0\npair_coeff 1 1 lj/cut 1 0.95\n"
    "pair_coeff * 2 morse 0.5 2.0 1.0",
    "variable mix equal 0.3+step/200\n"
    "pair_style hybrid/scaled <0.5|v_mix> soft 1.3 0.7 yukawa 1 2\n"
    "pair_coeff * * soft 8\npair_coeff * * yukawa 2",
    # These have a sub-style that only the CPU has.
    "pair_style hybrid lj/cut 2.5 lj/smooth/linear 2.2\npair_coeff 1 1 lj/cut 1 0.95\n"
    "pair_coeff * 2 lj/smooth/linear 0.4 {SIGMA}",
    "pair_style hybrid/overlay soft 1.3 lepton 2.0\npair_coeff * * soft 8\n"
    'pair_coeff * * lepton "0.2*(2-r)^3"',
    "variable share atom 0.4+0.2*type\npair_style hybrid/scaled v_share soft 1.3 0.7 nm/cut 2.5\n"
    "pair_coeff * * soft 8\npair_coeff * * nm/cut 0.3 {SIGMA} 10 5",
    "pair_style hybrid/overlay soft 1.4 dpd/tstat 0 0 1.2 5\npair_coeff * * soft 8\n"
    "pair_coeff * * dpd/tstat 2",
    "pair_style soft 2\npair_coeff * * 6\nshell rm -f table\n"
    "pair_write 1 1 500 rsq 0.05 2 table T\n"
    "pair_style table <linear|spline> 400\npair_coeff * * table T",
]
CHARGED_PAIRS = [
    f"pair_style lj/cut/coul/<cut|debye 1.2|dsf 0.8> 2.5 <2.5|3.0>\n{PLAIN_LJ}",
    f"pair_style lj/charmm/coul/charmm 2.0 2.6\n{PLAIN_LJ}",
    f"pair_style lj/cut/coul/cut/soft 2 0.5 1.0 2.5\n{SOFT_LJ}",
]
LONG_RANGE_PAIRS = [
    f"pair_style lj/<cut|class2>/coul/long <2.5|3.0>\n{PLAIN_LJ}\npair_modify table <0|12>",
    f"pair_style lj/charmm/coul/long 2.0 2.6\n{PLAIN_LJ}",
    f"pair_style lj/cut/coul/long/soft 2 0.5 1.0 2.5\n{SOFT_LJ}",
    "pair_style hybrid/overlay soft 1.3 coul/long 2.5\npair_coeff * * soft 20\n"
    "pair_coeff * * coul/long",
]
WATER_PAIRS = [
    "pair_style lj/cut/tip4p/long 1 2 1 1 0.06 2.5\npair_coeff 1 1 1 1.1\npair_coeff * 2 0 0.4\n"
    "kspace_style pppm/tip4p 1e-4",
]


def styles(kind: str, *choices: str) -> list[str]:
    pairs = (choice.split(" ", 1) for choice in choices)
    return [f"{kind}_style {name}\n{kind}_coeff 1 {values}" for name, values in pairs]


BONDED = {
    "bond": [
        *styles("bond", "harmonic 200 {LENGTH}", "morse 50 2 {LENGTH}", "gromos 50 {LENGTH}"),
        *styles("bond", "class2 {LENGTH} 200 -50 30"),
        "bond_style hybrid mm3\nbond_coeff 1 mm3 200 {LENGTH}",
    ],
    "angle": styles(
        "angle",
        "harmonic 30 106",
        "cosine/squared 30 106",
        "charmm 30 106 1 1",
        "quartic 106 30 1 1",
    ),
    "dihedral": styles(
        "dihedral",
        "harmonic 2 1 3",
        "opls 1 -0.5 2 0.1",
        "fourier 2 1 1 30 0.5 3 0",
        "multi/harmonic 1 -1 2 0.5 0.2",
    ),
    "improper": styles("improper", "harmonic 2 30", "cvff 1 -1 2", "fourier 1 1 0.5 0.2 1"),
}

CRYSTALS = [
    (
        "lattice fcc 3.615\nregion box block 0 <2|4> 0 4 0 <3|4>",
        "pair_style eam\npair_coeff 1 1 Cu_u3.eam\npair_coeff 2 2 <Cu|Ni>_u3.eam",
    ),
    (
        "lattice diamond 5.431\nregion box block 0 <2|3> 0 3 0 2",
        "pair_style tersoff\npair_coeff * * SiCGe.tersoff Si(D) <Si(D)|Ge>",
    ),
    (
        "lattice diamond 5.431\nregion box block 0 <2|3> 0 3 0 2",
        "pair_style sw\npair_coeff * * Si.sw Si Si",
    ),
]

BIASES = ["compute biased all temp<|/com|/partial 1 0 0>"]
THERMOSTATS = [
    "fix bath GROUP temp/rescale <1|5> 1.0 1.4 0.01 <1|0.5>",
    "fix bath GROUP temp/berendsen <1.0|v_T> 1.4 0.2",
    "fix bath all temp/berendsen 1.0 1.4 0.2\nfix_modify bath temp biased",
    "fix bath GROUP langevin 0 0 0.5 77 tally <yes|no>",
]
VARYING = "variable NAME equal 0.3+0.1*sin(step/5)\n"
FORCE_FIXES = [
    "fix NAME GROUP addforce 0.2 -0.1 0\nfix_modify NAME energy <yes|no> virial <yes|no>",
    VARYING + "fix NAME GROUP addforce v_NAME 0.1 0",
    "fix NAME some setforce <0.1|NULL> 0 NULL",
    "fix NAME some aveforce 0.1 NULL NULL",
    VARYING + "fix NAME GROUP gravity <0.3|v_NAME> vector 1 -1 0",
    VARYING + "fix NAME GROUP efield <0.3|v_NAME> 0.2 0",
    "fix NAME GROUP viscous 0.4",
    "fix NAME some spring <tether|couple rest> 5 1 2 NULL 0.5",
    "fix NAME GROUP spring/self 3\nfix_modify NAME energy yes",
    "fix NAME GROUP momentum <1|6> linear 1 1 1< rescale| angular|>",
    "fix NAME GROUP lineforce 1 1 0",
    "fix NAME GROUP <drag 2 3 NULL 0.3 1|flow/gauss 1 0 0|efield/lepton 0.1*y>",
]
EVAPORATION = (
    "group nobody empty\nregion dry sphere 1.7 1.7 1 0.8 units box\n"
    "fix dry {} evaporate 10 999 dry 5"
)
WALLS = [
    "fix wall all wall/reflect zlo EDGE zhi EDGE",
    "fix wall all wall/<lj93|lj126|harmonic> zlo EDGE 1 1 2.5 zhi EDGE 1 1 2.5\n"
    "fix_modify wall energy yes virial <yes|no>",
    "region walls block INF INF INF INF $(zlo) $(zhi) units box\n"
    "fix wall all wall/region walls lj93 1 1 2.5",
]

# Commands, and the thermo columns that show their results.
PER_ATOM = (
    "compute NAMEk all ke/atom\ncompute NAMEp all pe/atom\n"
    "compute NAMEs all stress/atom NULL virial\n"
)
SAMPLERS = [
    ("compute NAME GROUP msd com <yes|no>", "c_NAME[*]"),
    ("compute NAME GROUP <vacf|com>", "c_NAME[*]"),
    ("compute NAME GROUP <temp|temp/com|temp/partial 0 1 0|ke|gyration>", "c_NAME"),
    (PER_ATOM + "compute NAME GROUP heat/flux NAMEk NAMEp NAMEs", "c_NAME[*]"),
    (PER_ATOM + "compute NAME GROUP reduce <sum|max|avesq> fx c_NAMEp c_NAMEs[4]", "c_NAME[*]"),
    (
        "variable NAME equal <press*vol|vcm(some,x)|pe>\nfix NAME all ave/time 2 2 4 v_NAME"
        ' format " %.15g" file output.NAME',
        "",
    ),
    (
        PER_ATOM + "compute NAME all chunk/atom bin/1d y lower 0.25 units reduced\n"
        'fix NAME GROUP ave/chunk 2 2 6 NAME vx temp c_NAMEp format " %.15g" file output.NAME',
        "",
    ),
    (
        "dump NAME GROUP custom <1|5> output.NAME id <xu yu zu|vx|fy mass|yu vy fy>\n"
        "dump_modify NAME sort id format float %.15g",
        "",
    ),
    ("compute NAME GROUP <msd/nongauss|momentum|dipole>", "c_NAME[1] c_NAME[2]"),
    ("compute NAME some <pe/tally|force/tally> rest", "c_NAME"),
    ("compute NAME GROUP temp/rotate", "c_NAME"),
    (
        "variable NAME equal pxy\nfix NAME all ave/correlate/long 1 10 v_NAME type auto ncorr 2",
        "",
    ),
]

# Samplers that read LAMMPS's ghosts. Most take small differences of energies or stresses.
GHOST_READERS = [
    (
        "compute NAMEa all <ave/sphere/atom|hexorder/atom> cutoff 1.2\n"
        "compute NAME GROUP reduce ave c_NAMEa[1]",
        "c_NAME",
    ),
    ("fix NAME all numdiff/virial <1|5> 1e-5", "f_NAME[1] f_NAME[6]"),
    (
        "compute NAMEv all pressure NULL virial\ncompute NAME all born/matrix numdiff 1e-5 NAMEv",
        "c_NAME[1] c_NAME[7]",
    ),
    ("compute NAME all fep/ta 1.2 xy 1.001\nvariable NAME equal 1e3*c_NAME[1]", "v_NAME"),
    (
        "variable NAMEd equal 1e-4\ncompute NAME GROUP fep 1.2 atom charge 2 v_NAMEd\n"
        "variable NAME equal 1e4*c_NAME[1]",
        "v_NAME",
    ),
]

# What a script without dynamics has in place of its runs.
EVALUATIONS = [
    "run 0",
    "min_style <cg|sd>\nminimize 0 0 3 30",
    "write_dump all custom frame id x y z modify format float %.17g\nrerun frame dump x y box no",
]

# Each of these makes a run blow up.
DISASTERS = [
    "timestep $(dt*<30|300|1e4|1e9>)",
    "velocity all scale <1e4|1e9|1e30>",
    "fix disaster some addforce <1e6|1e15|1e40|1e300> 0 0",
    "displace_atoms all random 1 1 0 4 units box",
    "fix disaster all deform 1 x trate <-80|300|3000> y trate <-80|300> remap <x|none>",
    "unfix md\nfix md all nph <iso|aniso|x> PRESSURES <0.003|0.1|2>",
    "unfix md\nfix md all nph iso PRESSURES <0.003|0.1|2>\nfix hot all langevin 2 2 0.5 9",
    "unfix md\nfix md all npt temp 2 2 0.01 <iso|aniso|tri> PRESSURES <0.003|0.1|2>",
    "unfix md\nfix md all nve\nfix disaster all press/berendsen iso PRESSURES 0.003 modulus 1",
]

# Each with the systems that it suits. `loose` ones would break constraints.
ANY = "atoms chains water crystal"
EDITS = [
    ("", ANY),
    ("run 5 pre no post no", ANY),
    ("timestep $(dt/2)", ANY),
    ("neighbor <0.2|0.9> bin", ANY),
    ("mass 2 <1.1|2.0>", ANY),
    ("velocity GROUP scale 0.8", ANY),
    ("balance 1.0 shift xy 5 1.0", ANY),
    ("group some type 1", "atoms crystal"),
    ("set atom 3*6 type 2", "atoms crystal"),
    ("set type 1 charge 0.35", "atoms chains water"),
    ("displace_atoms GROUP move 0.02 -0.03 0 units box", f"{ANY} loose"),
    ("change_box all y scale 1.01 remap", f"{ANY} loose"),
    ("minimize 0 0 2 10", f"{ANY} loose"),
    ("group gone id 5 6\ndelete_atoms group gone compress no", "atoms crystal"),
    ("delete_bonds some bond 1 remove", "chains loose"),
]
