// The integrators and thermostats of ellipsoids, and their temperature.

#include <gmock/gmock.h>

#include <cmath>

#include "library.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"

namespace tessera::test {
namespace {

std::string ellipsoids(const std::string& lattice, const std::string& cells) {
  return "lattice " + lattice + "\nregion cells block " + cells + R"(
      create_box 2 cells
      create_atoms 1 box
      group odd id 1:10000:2
      set group odd type 2
      set type 1 shape 1.0 1.3 1.6
      set type 2 shape 1.5 1.1 0.9
      set type 1 mass 1.0
      set type 2 mass 1.7
      variable turn atom sin(id)
      variable tumble atom cos(2*id)*0.3
      variable angle atom 37*id
      set group all angmom v_tumble v_tumble v_turn
      velocity all create 1.5 61 loop geom
      neigh_modify every 1 delay 0 check yes
      timestep 0.002
)";
}

const char* const kGayBerne = R"(
    pair_style gayberne 1.0 3.0 1.0 3.0
    pair_coeff 1 1 1.0 1.0 1.0 0.5 0.2 1.0 0.5 0.2
    pair_coeff 2 2 0.8 1.0 0.4 0.7 1.0 0.4 0.7 1.0
    compute heat all temp/asphere
    compute spin all temp/asphere dof rotate
    compute axes all property/atom quatw quati quatj quatk
)";

std::string bulk() {
  return "atom_style ellipsoid\n" + ellipsoids("sc 0.2", "0 5 0 4 0 4") +
         "set group all quat 1 2 3 v_angle" + kGayBerne;
}

std::string sheet() {
  return "dimension 2\natom_style ellipsoid\n" + ellipsoids("sq 0.3", "0 8 0 8 -0.5 0.5") +
         "set group all quat 0 0 1 v_angle" + kGayBerne;
}

std::string run_with_output(const std::string& columns = "") {
  return full_output("c_heat c_heat[*] c_spin vol " + columns,
                     "angmomx angmomy angmomz tqx tqy tqz c_axes[*]") +
         "run 100";
}

RunCase under(const std::string& name, const std::string& fix) {
  return {name, {bulk(), "fix md " + fix, run_with_output("f_md f_md[*]")}};
}

std::vector<RunCase> cases() {
  return {
      {"Nve", {bulk(), "fix md all nve/asphere", run_with_output()}},
      {"NveOnGroup", {bulk(), "fix md odd nve/asphere", run_with_output()}},
      {"NveWhileDrifting",
       {bulk(), "velocity all set 20 15 25 sum yes units box", "fix md all nve/asphere",
        run_with_output()}},
      {"NveInTwoDimensions",
       {sheet(), "fix md all nve/asphere\nfix flat all enforce2d",
        thermo_output("c_heat c_spin") + "run 100"}},
      {"NveWithoutSetup",
       {bulk(), "fix md all nve/asphere", thermo_output("c_heat c_spin") + "run 35",
        "run 45 pre no"}},
      {"ColdBath",
       {bulk(), "fix md all nve/asphere\nfix bath all langevin 0 0 0.3 7 angmom 3.3 scale 2 1.5",
        run_with_output()}},
      under("Nvt", "all nvt/asphere temp 1 2 0.2"),
      under("Npt", "all npt/asphere temp 2 2 0.2 iso 1 1 1"),
      // Among atoms that keep to a perfect lattice as the box changes, the CPU's half list loses
      // pairs.
      under(
          "NptOnGroup",
          "odd npt/asphere temp 2 2 0.2 aniso 1 1 1\ndisplace_atoms all random 0.05 0.05 0.05 62"),
      under("Nph", "all nph/asphere aniso 1 1 1 ptemp 2"),
      under("NptOfPointsWithTheirSpin", "all npt temp 2 2 0.2 iso 1 1 1\nfix_modify md temp heat"),
      under("NvtOfSpinAlone", "all nvt/asphere temp 2 2 0.2\nfix_modify md temp spin"),
      {"BiasedTemperature",
       {bulk(), "compute flat all temp/partial 1 1 0\ncompute biased all temp/asphere bias flat",
        "fix md all nvt/asphere temp 2 2 0.2\nfix_modify md temp biased", run_with_output()},
       "compute temp/asphere"},
      // It counts the atoms in the region only if it knows its bias by name.
      {"BiasDefinedLater",
       {bulk(), "compute biased all temp/asphere bias local",
        "region slab block 1 5 INF INF INF INF units box\ncompute local all temp/region slab",
        "fix md all nve/asphere", thermo_output("c_biased") + "run 4"}},
      {"Superellipsoids",
       {"atom_style ellipsoid superellipsoid", ellipsoids("sc 0.2", "0 5 0 4 0 4"),
        "pair_style lj/cut 2.5\npair_coeff * * 1 1\ncompute heat all temp/asphere",
        "fix md all nve/asphere", thermo_output("c_heat") + "run 20"},
       "superellipsoids"},
  };
}

INSTANTIATE_TEST_SUITE_P(Ellipsoids, Trajectory, in_both_precisions(cases()), run_name);

using Ellipsoids = DeviceTest;

// Spheres, since the CPU's bath is not exact for other shapes.
TEST_F(Ellipsoids, BathHeatsTheirRotation) {
  constexpr int particles = 2000;
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute("atom_style ellipsoid\n" + ellipsoids("sc 0.01", "0 20 0 10 0 10") + R"(
      set group all shape 1.2 1.2 1.2
      timestep 0.02
      neigh_modify every 50 check no
      fix md all nve/asphere
      fix bath all langevin 4 4 1 9 angmom 2
      compute spin all temp/asphere dof rotate
      thermo_style custom step c_spin
      run 250)");
  EXPECT_NEAR(lammps_eval(gpu.lammps(), "c_spin") / 4, 1, 5.2 * std::sqrt(2.0 / (3 * particles)));
}

TEST_F(Ellipsoids, IntegratorsNeedTheirAtomStyle) {
  for (const char* fix : {"nve/asphere", "nvt/asphere temp 1 1 1"}) {
    const std::string script = small_melt() + "unfix md\nfix md all " + fix + "\nrun 1";
    EXPECT_THAT(Simulation(gpu_arguments(Precision::kMixed)).error_from(script),
                testing::HasSubstr("requires atom style ellipsoid"));
  }
}

const OnlyInLammpsOf kSuperellipsoids(2026, "*/Superellipsoids_*", "superellipsoids");
const OneRankOnly kPointParticles("Ellipsoids.IntegratorsRefusePointParticles",
                                  "LAMMPS raises this ERROR on one rank");

TEST_F(Ellipsoids, IntegratorsRefusePointParticles) {
  const std::string script = "atom_style ellipsoid\n" + ellipsoids("sc 0.2", "0 3 0 3 0 3") +
                             "set atom 2 shape 0 0 0\nfix md all nve/asphere\nrun 1";
  EXPECT_THAT(Simulation(gpu_arguments(Precision::kMixed)).error_from(script),
              testing::HasSubstr("requires extended particles"));
}

}  // namespace
}  // namespace tessera::test
