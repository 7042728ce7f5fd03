"""The commands that random scripts are made of.

<a|b> stands for one of its parts, NAME for an ID and GROUP for a group. REGION defines the region
NAMEr, FORMULA the atom-style variable NAME, and READING the equal-style one. FIRST and SECOND are
the IDs of two neighbouring atoms.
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
    f"pair_style <lj/smooth/linear|lj/mdf 2.0> 2.5\n{PLAIN_LJ}",
    'pair_style lepton 2.0\npair_coeff * * "0.2*(2-r)^3+8*step(1.2-r)*(1.2-r)^2"',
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
    # The styles of the OPT package have no /gpu form, so these run on the CPU, or a part of them.
    f"pair_style lj/cut/opt 2.5\n{PLAIN_LJ}",
    "pair_style hybrid lj/cut 2.5 lj/cut/opt 2.2\npair_coeff 1 1 lj/cut 1 0.95\n"
    "pair_coeff * 2 lj/cut/opt 0.4 {SIGMA}",
    "pair_style hybrid/overlay soft 1.3 morse/opt 2.0\npair_coeff * * soft 8\n"
    "pair_coeff * * morse/opt 0.2 2.0 1.1",
    "variable share atom 0.4+0.2*type\n"
    "pair_style hybrid/scaled v_share soft 1.3 0.7 lj/cut/opt 2.5\n"
    "pair_coeff * * soft 8\npair_coeff * * lj/cut/opt 0.3 {SIGMA}",
    "pair_style hybrid/overlay soft 1.4 dpd/tstat 0 0 1.2 5\npair_coeff * * soft 8\n"
    "pair_coeff * * dpd/tstat 2",
    "pair_style soft 2\npair_coeff * * 6\nshell rm -f table\n"
    "pair_write 1 1 500 rsq 0.05 2 table T\n"
    "pair_style table <linear|spline> 400\npair_coeff * * table T",
]
CHARGED_PAIRS = [
    f"pair_style lj/cut/coul/<cut|debye 1.2|dsf 0.8|wolf 0.8> 2.5 <2.5|3.0>\n{PLAIN_LJ}",
    f"pair_style lj/<charmm/coul/charmm|gromacs/coul/gromacs> 2.0 2.6\n{PLAIN_LJ}",
    f"pair_style lj/cut/coul/cut/soft 2 0.5 1.0 2.5\n{SOFT_LJ}",
]
LONG_RANGE_PAIRS = [
    f"pair_style lj/<cut|class2>/coul/long <2.5|3.0>\n{PLAIN_LJ}\npair_modify table <0|12>",
    f"pair_style lj/charmm/coul/long 2.0 2.6\n{PLAIN_LJ}",
    f"pair_style lj/cut/coul/long/soft 2 0.5 1.0 2.5\n{SOFT_LJ}",
    "pair_style hybrid/overlay soft 1.3 coul/long 2.5\npair_coeff * * soft 20\n"
    "pair_coeff * * coul/long",
]
# Only the CPU has this solver, which also works in a box that is not periodic.
MULTILEVEL = (
    "pair_style hybrid/overlay soft 1.3 coul/msm 2.5\npair_coeff * * soft 20\n"
    "pair_coeff * * coul/msm\nkspace_style msm 1e-2\nkspace_modify pressure/scalar no"
)
WATER_PAIRS = [
    "pair_style lj/cut/tip4p/long 1 2 1 1 0.06 2.5\npair_coeff 1 1 1 1.1\npair_coeff * 2 0 0.4\n"
    "kspace_style pppm/tip4p 1e-4",
]


def styles(kind: str, *choices: str) -> list[str]:
    pairs = (choice.split(" ", 1) for choice in choices)
    return [f"{kind}_style {name}\n{kind}_coeff 1 {values}" for name, values in pairs]


def on_cpu(*commands: str) -> list[str]:
    restore = "if $(is_active(package,gpu)) then 'suffix on'"
    return [f"suffix off\n{text}\n{restore}" for text in commands]


BONDED = {
    "bond": [
        *styles("bond", "harmonic 200 {LENGTH}", "morse 50 2 {LENGTH}", "gromos 50 {LENGTH}"),
        *styles("bond", "class2 {LENGTH} 200 -50 30"),
        *on_cpu(*styles("bond", "mm3 200 {LENGTH}")),
        *styles("bond", "harmonic/shift 8 {LENGTH} 0.2"),
        *on_cpu("bond_style hybrid mm3\nbond_coeff 1 mm3 200 {LENGTH}"),
    ],
    "angle": [
        *styles("angle", "harmonic 30 106", "cosine/squared 30 106", "charmm 30 106 1 1"),
        *styles("angle", "quartic 106 30 1 1"),
        *on_cpu(*styles("angle", "mm3 30 106")),
        *styles("angle", "cosine/delta 30 106"),
    ],
    "dihedral": [
        *styles("dihedral", "harmonic 2 1 3", "opls 1 -0.5 2 0.1", "fourier 2 1 1 30 0.5 3 0"),
        *styles("dihedral", "multi/harmonic 1 -1 2 0.5 0.2", "quadratic 1 100"),
        *on_cpu(*styles("dihedral", "helix 1 0.5 0.2")),
    ],
    "improper": [
        *styles("improper", "harmonic 2 30", "cvff 1 -1 2", "fourier 1 1 0.5 0.2 1"),
        *on_cpu(*styles("improper", "ring 2 110")),
    ],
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

BALL = "sphere 1.93 2.07 0.41 1.87"
SLAB = "block 0.71 2.93 INF INF INF INF"
PARTS = f"region NAMEa {BALL} side <in|out> units box\nregion NAMEb {SLAB} units box\n"
SHIFT = "variable NAMEm equal 0.013*step\n"
REGIONS = [
    f"region NAMEr <{BALL}|{SLAB}> side <in|in|out> units box",
    "region NAMEr <cylinder z 2.03 1.91 1.57|cone z 2.03 1.91 1.1 2.3> -1.1 4.3 units box",
    "region NAMEr <plane 2.03 1.91 0 1 0.7 0|ellipsoid 2.03 1.91 0.3 2.1 1.4 1.7> units box",
    f"{SHIFT}region NAMEr <{BALL}|{SLAB}> move v_NAMEm NULL NULL units box",
    f"{SHIFT}region NAMEr {SLAB} rotate v_NAMEm 2 2 0 0 0 1 units box",
    "variable NAMEm equal 1.57+0.013*step\nregion NAMEr sphere 1.93 2.07 0.41 v_NAMEm units box",
    f"{PARTS}region NAMEr <union|intersect> 2 NAMEa NAMEb",
    f"{PARTS}{SHIFT}region NAMEc {BALL} move NULL v_NAMEm NULL units box\n"
    "region NAMEr <union|intersect> 2 NAMEb NAMEc",
]
FORMULAS = [
    "variable NAME atom <0.1*sin(x)|0.05*type*cos(y+step/7)|-0.2*vx|0.02*(id%5)+0.1*q>",
    "variable NAME atom <0.2*gmask(some)-0.1|0.1*mass*exp(-vy^2)|0.01*sqrt(abs(fx))>",
    "variable NAME atom <0.02*(x-xcm(some,x))|0.1*(vx-vcm(all,x))|0.01*lx*type>",
    "variable NAME atom 0.1*(y>2.03)+ternary(vx>0.1,0.1,-0.05)",
    "compute NAMEk all ke/atom\nvariable NAME atom 0.05*atan(c_NAMEk)",
    "compute NAMEd all displace/atom\nvariable NAME atom -2*c_NAMEd[1]",
    "REGION\nvariable NAME atom 0.2*<rmask(NAMEr)|grmask(some,NAMEr)>",
]
READINGS = [
    "variable NAME equal <0.3*vcm(some,x)|0.02*xcm(some,y)|0.05*gyration(all)|0.001*count(some)>",
    "variable NAME equal <0.02*bound(some,xmax)|0.01*fcm(some,x)|0.02*lz|0.001*atoms>",
    "compute NAMEt some temp\nvariable NAME equal 0.1*atan(c_NAMEt)",
    "compute NAMEc some com\nvariable NAME equal 0.02*c_NAMEc[1]",
    "REGION\nvariable NAME equal 0.01*<count(all,NAMEr)|mass(some,NAMEr)>",
]
# Each defines the group NAMEg.
DYNAMIC_GROUPS = [
    "REGION\ngroup NAMEg dynamic GROUP region NAMEr every <1|3|10>",
    "variable NAMEv atom <vx|sin(y)>>0.1\ngroup NAMEg dynamic GROUP var NAMEv every <1|4>",
]

BIASES = [
    "compute biased all temp<|/com|/partial 1 0 0>",
    "compute biased all temp<|/com|/partial 1 0 0>\ncompute_modify biased dynamic/dof yes",
    "compute biased all temp/profile 1 <0|1> 0 <y 2|xy 2 2>",
    "compute biased all temp/ramp vx 0 0.5 y 0 5 units box",
]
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
FORCE_FIXES += [
    "<FORMULA|READING>\nfix NAME GROUP <addforce v_NAME 0 0|setforce NULL v_NAME NULL>",
    "<FORMULA|READING>\nfix NAME GROUP efield 0.1 v_NAME 0",
    "READING\nfix NAME GROUP <aveforce v_NAME NULL NULL|gravity v_NAME vector 1 0 0>",
    "REGION\nfix NAME GROUP <addforce 0.3 0.1 0|setforce 0 NULL NULL|efield 1 0 0> region NAMEr",
    "DYNAMIC\nfix NAME NAMEg <addforce 0.3 0 0|viscous 0.5|setforce NULL 0 NULL|langevin 0 0 1 7>",
    "REGION\nfix NAME GROUP oneway <1|3> NAMEr <x|-y>",
    "fix NAME GROUP <heat|ehex> <1|4> <0.5|-0.2>",
    "fix NAME all <thermal/conductivity 3 y 4|viscosity 2 x y 4>",
    "fix NAME GROUP ti/spring 2 8 3 function <1|2>",
    "fix NAME all dt/reset <1|5> NULL 0.003 0.01 units box",
]
# These have no device form. Between them they use every hook of a step.
HOST_FIXES = [
    "fix NAME some smd <cfor 0.5|cvel 5 0.1> <tether|couple rest> 1 2 NULL 0",
    "fix NAME GROUP spring/rg 0.5 <2|NULL>",
    "fix NAME all restrain bond FIRST SECOND 2 3 0.9\nfix_modify NAME energy <yes|no>",
    "fix NAME GROUP addtorque 0 0 <0.5|-2>",
    "fix NAME GROUP store/force\nvariable NAME atom -0.1*f_NAME[1]\n"
    "fix NAMEb some addforce v_NAME 0 0",
    "fix NAME all external pf/array 1",
    "fix NAME GROUP store/state <1|4> vx\nvariable NAME atom -0.1*f_NAME\n"
    "fix NAMEb some addforce v_NAME 0 0",
    "compute NAMEc all chunk/atom type\ncompute NAMEm all com/chunk NAMEc\n"
    "fix NAME all spring/chunk 2 NAMEc NAMEm",
]
MOVES = [
    "fix other rest move <linear 0.3 NULL 0|wiggle 0.05 0 NULL 0.1> units box",
    "fix other rest move rotate 2 2 0 0 0 1 40 units box",
]
EVAPORATION = (
    "group nobody empty\nregion dry sphere 1.7 1.7 1 0.8 units box\n"
    "fix dry {} evaporate 10 999 dry 5"
)
# Each with the kinds of system that it suits. Those that draw by an atom's place need one rank.
CHANGES = [
    ("fix change all bond/break <1|3|10> 1 <0.95|1.0|1.05>", "chains"),
    ("fix change all bond/break <2|5> 1 0.9 prob 0.2 3", "chains alone"),
    (
        "fix change all bond/create <1|4|10> 1 2 <1.15|1.3> 1 iparam <2|3> <1|2> jparam 3 2",
        "chains",
    ),
    ("fix change GROUP atom/swap <3|10> 6 5 <1.5|3000> types 1 2", "crystal atoms alone"),
    ("fix change all atom/swap 4 6 5 3000 semi-grand yes types 1 2 mu 0 0", "crystal alone"),
    (
        "region rain block EDGE EDGE EDGE EDGE EDGE EDGE\n"
        "fix change all deposit 3 <1|2> <3|10> 7 region rain near <0.9|1.0> attempt 300",
        "atoms",
    ),
]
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
    ("compute NAMEd GROUP displace/atom\ncompute NAME all reduce sumsq c_NAMEd[4]", "c_NAME"),
    ("compute NAME GROUP temp/rotate", "c_NAME"),
    (
        "variable NAME equal pxy\nfix NAME all ave/correlate/long 1 10 v_NAME type auto ncorr 2",
        "",
    ),
    ("FORMULA\ncompute NAME GROUP reduce <sum|min|avesq> v_NAME", "c_NAME"),
    (
        "FORMULA\ncompute NAME all chunk/atom bin/1d x lower 0.25 units reduced\n"
        'fix NAME GROUP ave/chunk 2 2 6 NAME v_NAME format " %.15g" file output.NAME',
        "",
    ),
    ('READING\nfix NAME all ave/time 1 3 3 v_NAME format " %.15g" file output.NAME', ""),
    ("REGION\ncompute NAME GROUP <temp/region NAMEr|reduce/region NAMEr sum vx>", "c_NAME"),
    ("DYNAMIC\ncompute NAME NAMEg <temp|ke|reduce sum fy>", "c_NAME"),
    ("compute NAME GROUP temp/profile 1 1 0 x 2", "c_NAME"),
]

# Samplers that read LAMMPS's ghosts on the CPU.
GHOST_READERS = [
    (
        "compute NAMEa all <ave/sphere/atom|hexorder/atom> cutoff 1.2\n"
        "compute NAME GROUP reduce ave c_NAMEa[1]",
        "c_NAME",
    ),
    (
        "compute NAMEa GROUP <coord/atom cutoff 1.3|cluster/atom 1.2|cna/atom 1.4|centro/atom 4>\n"
        "compute NAME GROUP reduce ave c_NAMEa",
        "c_NAME",
    ),
    (
        "compute NAMEa all orientorder/atom nnn NULL cutoff 1.4 degrees 2 4 6 wl yes\n"
        "compute NAME GROUP reduce ave c_NAMEa[2] c_NAMEa[3]",
        "c_NAME[*]",
    ),
    ("compute NAME GROUP rdf 4 <* *|1 2>", "c_NAME[3][2] c_NAME[4][3]"),
    ("compute NAME some group/group <rest|all>", "c_NAME c_NAME[2]"),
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

# A perfect lattice would be minimized along its round-off.
JIGGLE = "variable jiggle atom 0.01*sin(id)\ndisplace_atoms all move v_jiggle 0 0 units box\n"

# What a script without dynamics has in place of its runs.
EVALUATIONS = [
    "run 0",
    JIGGLE
    + "min_style <cg|sd>\nmin_modify line <quadratic|backtrack|forcezero>\nminimize 0 0 3 30",
    JIGGLE + "min_style <fire|quickmin>\nminimize 0 0 8 30",
    "write_dump all custom frame id x y z modify format float %.17g\nrerun frame dump x y box no",
]

RELAXATION = JIGGLE + (
    "fix relax all box/relax <iso|aniso|y> 1 vmax 0.002\n"
    "min_style cg\nminimize 0 0 3 30\nunfix relax"
)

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
    (JIGGLE + "min_style <cg|fire>\nminimize 0 0 2 10", f"{ANY} loose"),
    ("group gone id 5 6\ndelete_atoms group gone compress no", "atoms crystal"),
    ("delete_bonds some bond 1 remove", "chains loose"),
]
