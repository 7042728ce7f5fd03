// Fixed decompositions: grids of ranks, and subdomains that are thin, tilted or empty.

#include "unittest/ranks/scenes.h"
#include "unittest/runs/whole_run.h"
#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

// LAMMPS wants the style given again once the box has become triclinic.
const char* const kPppm = "kspace_style pppm 1e-4";

std::string slab() {
  return "boundary p p f\n" + salt(2, 2, 2) + "change_box all z delta -3 5 units box";
}

std::vector<RunCase> grids() {
  return {
      {"DefaultGrid", {melt(), "run 20"}},
      {"SlicesAlongX", {kSlicesAlongX, chains(), "run 10"}},
      {"SlicesAlongZ", {kSlicesAlongZ, ethanol(), kShakeEthanol, "run 20"}},
      {"RanksInAnotherOrder", {"processors * * * map xzy", salt(2, 2, 2), "run 5"}},
      {"ThinnerThanTheCutoff", {kSlicesAlongX, melt(2, 3, 3), "run 30"}},
      {"BoxUnderTheCutoff", {kSlicesAlongZ, melt(3, 3, 1), "run 30"}},
      {"ThinnerThanAMolecule", {kSlicesAlongX, ethanol(1, 2, 2), kShakeEthanol, "run 20"}},
      {"Tilted", {chains(2, 3, 3), kTilt, kPppm, "run 10"}},
      {"TiltedAndThin", {kSlicesAlongX, melt(2, 3, 3), kTilt, "run 30"}},
      {"TiltedUnderBarostat",
       {salt(2, 2, 2), kTilt, kPppm, "unfix md", "fix md all npt temp 2000 2000 100 tri 1 1 1000",
        "run 10"}},
      {"ShrinkWrapped", {"boundary s s s", small_melt(), kFixedSchedule, "run 30"}},
      {"FixedBoundaries",
       {"boundary f f f", small_melt(), "change_box all x delta -1 1 y delta -1 1 z delta -1 1",
        "run 30"}},
      {"TwoDimensions", {disks(), "run 30"}},
      {"TwoDimensionsTilted", {disks("prism 0 10 0 6 -0.25 0.25 3 0 0"), "run 30"}},
  };
}

std::vector<RunCase> meshes() {
  const std::string ions = salt(2, 2, 2);
  return {
      {"ThinnerThanTheStencil",
       {kSlicesAlongZ, ions, "kspace_modify mesh 10 9 8 order 7 gewald 0.3", "run 5"}},
      {"ThinnerThanTheStencilAd",
       {kSlicesAlongX, ions, "kspace_modify mesh 8 9 10 order 6 gewald 0.3 diff ad", "run 5"}},
      {"FewerPlanesThanRanks",
       {kSlicesAlongZ, ions, "kspace_modify mesh 6 5 2 gewald 0.2", "run 5"}},
      {"OddMesh", {ions, "kspace_modify mesh 15 9 25 gewald 0.35", "run 5"}},
      {"Ad", {ions, "kspace_modify mesh 12 15 16 gewald 0.35 diff ad", "run 5"}},
      {"Slab", {slab(), "kspace_modify slab 3.0", "run 5"}},
      // The top rank has the empty part of the mesh too.
      {"SlabInSlices",
       {kSlicesAlongZ, slab(), "set atom 1*9 charge 0.3", "kspace_modify slab 3.0", "run 5"}},
      {"SlabAd",
       {slab(), "kspace_modify slab nozforce mesh 12 12 30 gewald 0.35 diff ad", "run 5"}},
  };
}

std::vector<RunCase> droplets() {
  const auto in_vacuum = [](const std::string& name, const std::vector<std::string>& script) {
    return RunCase{name, script, "", expect_an_empty_rank};
  };
  return {
      in_vacuum("Atoms", {droplet(), "run 30"}),
      in_vacuum("AtomsUnderThermostat",
                {kSlicesAlongX, droplet(), "unfix md", "fix md all nvt temp 2 2 0.2", "run 30"}),
      in_vacuum("FirstRankEmpty",
                {droplet(), "displace_atoms all move $(lx/2) $(ly/2) $(lz/2) units box", "run 20"}),
      in_vacuum("Water", {water_droplet(), "run 10"}),
      in_vacuum("RigidWater", {kSlicesAlongZ, water_droplet(), kRigidWater, "run 10"}),
  };
}

std::vector<RunCase> moving_boxes() {
  const std::string output = full_output("lx ly lz xy");
  const auto expect_flipped = [](const Simulation& simulation) {
    EXPECT_LT(read_transcript(simulation).at("thermo Xy").values.back(), 0);
  };
  const std::string shear =
      std::string(kFixedSchedule) +
      "change_box all triclinic xy final $(0.59*lx) units box\n"
      "unfix md\nfix md all npt temp 2 2 0.2 iso 4 4 1 xy -8 -8 1 couple none";
  return {
      {"Flip", {small_melt(), shear, output, "run 100"}, "", expect_flipped},
      {"FlipInSlices", {kSlicesAlongX, small_melt(), shear, output, "run 100"}, "", expect_flipped},
      // The cutoff comes to reach one rank further.
      {"Compression",
       {kSlicesAlongX, melt(4, 3, 3), "pair_coeff * * 1.0 0.7",
        "unfix md\nfix md all npt temp 2 2 0.2 x 20 20 0.7", output, "run 100"}},
      {"ShrinkWrappedFlight",
       {"boundary s p m", small_melt(), "velocity all set 4 0 4 sum yes units box", output,
        "run 100"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Grids, WholeRun, in_both_precisions(grids()), run_name);
INSTANTIATE_TEST_SUITE_P(Meshes, WholeRun, in_both_precisions(meshes()), run_name);
INSTANTIATE_TEST_SUITE_P(Droplets, WholeRun, in_both_precisions(droplets()), run_name);
INSTANTIATE_TEST_SUITE_P(MovingBoxes, Trajectory, in_double(on_both_layouts(moving_boxes())),
                         run_name);

}  // namespace
}  // namespace tessera::test
