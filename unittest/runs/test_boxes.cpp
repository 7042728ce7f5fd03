// Shapes, sizes, places and boundaries of the box.

#include "unittest/runs/whole_run.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

const char* const kTilt =
    "change_box all triclinic xy final 2.1 xz final -1.4 yz final 1.7 remap units box";

const char* const kFarAway =
    "change_box all x delta 1e5 1e5 y delta -1e5 -1e5 z delta 1e5 1e5 remap units box";

// The step of a rebuild shows in a shrink-wrapped box, and in the atoms that are lost.
const char* const kSameRebuilds = "neigh_modify every 4 delay 0 check no";

// The CPU's bins would fill the vacuum.
const char* const kNoBins = "neighbor 0.3 nsq\natom_modify sort 0 0";

const char* const kLennardJones = R"(
    mass 1 1.0
    pair_style lj/cut 2.5
    pair_coeff 1 1 1.0 1.0
    neigh_modify every 1 delay 0 check yes
    fix md all nve)";

// Atoms lie exactly on faces and cell borders. A mix of two sizes gives each a force to compare.
std::string perfect_lattice(const std::string& region) {
  return "lattice fcc 1.1\nregion cells " + region + R"(
      create_box 2 cells
      create_atoms 1 box
      set group all type/ratio 2 0.5 13)" +
         kLennardJones + R"(
      mass 2 1.0
      pair_coeff 2 2 1.0 0.85)";
}

const char* const kArgonInSiUnits = R"(
    units si
    atom_style charge
    lattice fcc 5.4e-10
    region cells block 0 4 0 4 0 4
    create_box 2 cells
    create_atoms 1 box basis 1 2 basis 2 2
    mass * 6.63e-26
    set type 1 charge 3e-20
    set type 2 charge -3e-20
    displace_atoms all random 0.04 0.04 0.04 21
    velocity all create 150 22 loop geom
    neighbor 1e-10 bin
    neigh_modify every 1 delay 0 check yes
    timestep 5e-15
    fix md all nve)";

std::vector<RunCase> cases() {
  return {
      {"Orthogonal", {melt(), "run 30"}},
      {"ManyCells", {melt(12, 9, 7), "run 10"}},
      {"Needle", {melt(40, 2, 2), "run 10"}},
      {"Triclinic", {melt(), kTilt, "run 30"}},
      {"TiltOfHalfTheBox",
       {melt(4, 4, 4),
        "change_box all triclinic xy final $(lx/2) xz final $(-lx/2) yz final $(ly/2) units box",
        "run 20"}},
      {"PerfectLattice", {perfect_lattice("block 0 4 0 4 0 4"), "run 10"}},
      {"PerfectLatticeTilted", {perfect_lattice("prism 0 4 0 4 0 4 2 -1 1"), "run 10"}},
      {"FixedBoundary",
       {"boundary p p f", melt(), "fix walls all wall/reflect zlo EDGE zhi EDGE", "run 30"}},
      {"AllFixedBoundaries",
       {"boundary f f f", melt(), "change_box all x delta -2 2 y delta -2 2 z delta -2 2",
        "run 30"}},
      {"AtomsLeaveThroughFixedBoundary",
       {"boundary p p f", melt(), kSameRebuilds, "variable probe_atoms equal atoms",
        "velocity all set NULL NULL 4 sum yes units box", "run 0", "thermo_modify lost ignore",
        "run 40 pre no"}},
      {"ShrinkWrapped", {"boundary s s s", melt(), kSameRebuilds, "run 30"}},
      {"MixedBoundaries",
       {"boundary p fs m", melt(), kSameRebuilds, "fix wall all wall/reflect ylo EDGE", "run 30"}},
      {"TriclinicShrinkWrapped",
       {"boundary p p s", melt(), kSameRebuilds,
        "change_box all triclinic xy final 2 remap units box", "run 30"}},
      {"TwoDimensions", {disks("block 0 14 0 8 -0.25 0.25"), "run 30"}},
      {"TwoDimensionsTilted", {disks("prism 0 14 0 8 -0.25 0.25 3 0 0"), "run 30"}},
      {"TwoDimensionsUnderTheCutoff", {disks("block 0 2 0 2 -0.25 0.25"), "run 30"}},
      {"UnderTwiceTheCutoff", {melt(2, 2, 2), "run 30"}},
      {"UnderTheCutoff", {melt(1, 1, 1), "run 30"}},
      {"ThinAndTilted",
       {melt(6, 1, 2), "change_box all triclinic xy final 1.68 yz final 0.5 remap units box",
        "run 30"}},
      {"BondsAcrossSmallBox", {chains(1, 2, 2), kEveryStep, "run 20"}},
      {"BondsAcrossBoxUnderTheCutoff", {chains(1, 1, 1), kEveryStep, "run 20"}},
      {"BondsAcrossSmallTiltedBox",
       {chains(1, 2, 2), kTilt, kEveryStep, "kspace_style pppm 1e-4", "run 20"}},
      {"SmallWaterBox", {water(2, 2, 3), "run 20"}},
      {"FarFromOrigin", {salt(), kFarAway, "run 10"}},
      {"FarFromOriginTriclinic", {salt(), kTilt, kFarAway, "kspace_style pppm 1e-4", "run 10"}},
      {"DropletInVacuum",
       {melt(4, 4, 4),
        "change_box all x delta -2000 2000 y delta -2000 2000 z delta -2000 2000 units box",
        kNoBins, "run 20"}},
      {"DropletOnCornerOfVacuum",
       {melt(4, 4, 4), "change_box all x delta 0 300 y delta 0 300 z delta 0 300 units box",
        "displace_atoms all move -2 -2 -2", kNoBins, "run 20"}},
      {"SiUnits",
       {kArgonInSiUnits, "pair_style lj/cut 8.5e-10", "pair_coeff * * 1.65e-21 3.4e-10", "run 20"}},
      {"SiUnitsPppm",
       {kArgonInSiUnits, "pair_style lj/cut/coul/long 8.5e-10", "pair_coeff * * 1.65e-21 3.4e-10",
        "pair_modify table 0 tabinner 1e-10", "kspace_style pppm 1e-4",
        "kspace_modify gewald 3e9 mesh 16 16 16", "run 10"}},
      {"SiUnitsCharmm",
       {kArgonInSiUnits, "pair_style lj/charmm/coul/charmm 7e-10 8.5e-10",
        "pair_coeff * * 1.65e-21 3.4e-10", "run 10"}},
      {"NoAtoms", {melt(), "delete_atoms group all", "run 5"}},
      {"OneAtom", {melt(), "group others id > 1", "delete_atoms group others", "run 5"}},
      {"Barostat", {melt(), "unfix md", "fix md all npt temp 2 2 0.5 aniso 8 8 1", "run 30"}},
      {"TriclinicBarostat",
       {melt(), kTilt, "unfix md", "fix md all npt temp 2 2 0.5 tri 8 8 1", "run 30"}},
      {"ShearWithFlip",
       // An atom changes speed when it is wrapped, so both must wrap on the same steps.
       {melt(), kEveryStep, "change_box all triclinic xy final $(0.4*lx) units box",
        "fix shear all deform 1 xy erate 1.0 remap v", "variable probe_tilt equal xy", "run 40"}},
      {"CompressionOutgrowsLists",
       {melt(), "pair_coeff * * 1.0 0.4",
        "fix press all deform 1 x scale 0.55 y scale 0.55 z scale 0.55", "run 20"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Boxes, WholeRun, in_both_precisions(cases()), run_name);

}  // namespace
}  // namespace tessera::test
