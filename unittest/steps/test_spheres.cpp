// The fixes and computes of finite spheres and their dipoles, and host code beside them.

#include <gmock/gmock.h>

#include <cmath>

#include "library.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/one_rank_only.h"

namespace tessera::test {
namespace {

// Two sizes, which spin. A field puts a torque on their dipoles.
std::string spheres(const std::string& lattice, const std::string& cells) {
  return "atom_style hybrid sphere 1 dipole\nlattice " + lattice + "\nregion cells block " + cells +
         R"(
      create_box 2 cells
      create_atoms 1 box
      group odd id 1:10000:2
      group even subtract all odd
      group few id 1:10
      set group odd type 2
      mass * 1
      set type 1 diameter 1.0 mass 1.0
      set type 2 diameter 0.7 mass 1.7
      variable a atom sin(id)
      variable b atom cos(2*id)
      variable c atom sin(3*id+1)
      set group all omega v_c v_a v_b
      set group all dipole v_a v_b v_c
      set atom 4 dipole 0 0 0
      set atom 6 dipole 0 0 -1
      velocity all create 1.5 61 loop geom
      neigh_modify every 1 delay 0 check yes
      pair_style lj/cut 2.0
      pair_modify shift yes
      pair_coeff * * 1 1
      compute heat all temp/sphere
      compute spin odd temp/sphere dof rotate
      compute energy all erotate/sphere
      fix field all efield 1 -2 0.5
)";
}

std::string bulk() {
  return spheres("sc 0.6", "0 5 0 4 0 4") + "displace_atoms all random 0.05 0.05 0.05 62\n";
}

std::string sheet() { return "dimension 2\n" + spheres("sq 0.7", "0 8 0 8 -0.5 0.5"); }

std::string run_with_output(const std::string& columns = "") {
  return full_output("c_heat c_heat[*] c_spin c_energy f_field " + columns,
                     "omegax omegay omegaz tqx tqy tqz mux muy muz") +
         "run 50";
}

RunCase under(const std::string& name, const std::string& commands, const std::string& columns = "",
              const std::string& obstacle = "") {
  return {name, {bulk(), commands, run_with_output(columns)}, obstacle};
}

RunCase summed_on_device(const std::string& name, const std::string& commands,
                         const std::string& columns = "") {
  return {
      name,
      {bulk(), commands, thermo_output("c_heat c_heat[*] c_spin c_energy " + columns), "run 30"},
      "",
      [](const Simulation& simulation) {
        EXPECT_THAT(simulation.log(), testing::Not(testing::HasSubstr("came to the host")));
      }};
}

const std::string kNve = "fix md all nve/sphere update dipole\n";

std::vector<RunCase> integrators() {
  return {
      under("Nve", kNve + "velocity all set 10 8 12 sum yes units box"),
      under("NveOnGroupBySplitting", "fix md odd nve/sphere update dipole/dlm"),
      under("Npt", "fix md even npt/sphere temp 2 2 0.2 aniso 1 1 1 update dipole/dlm", "f_md[*]"),
  };
}

std::vector<RunCase> options() {
  const std::string flat = "fix flat all enforce2d";
  return {
      under("TwoIntegrators", "fix a odd nve/sphere\nfix b even nve/sphere update dipole/dlm"),
      {"Discs", {sheet(), "fix md all nve/sphere disc update dipole", flat, run_with_output()}},
      {"DiscsUnderThermostat",
       {sheet(), "compute_modify heat dynamic/dof yes\nfix md all nvt/sphere temp 1 1 0.2 disc",
        "fix_modify md temp heat", flat, run_with_output("f_md")}},
      {"WithoutSetupAndAfterEdits",
       {bulk(), kNve, thermo_output("c_heat c_energy") + "run 15", "run 15 pre no",
        "set type 1 diameter 1.4\nset group odd omega 0 1 0 dipole 1 0 0", "run 15"}},
      under("Nvt", "fix md all nvt/sphere temp 1 2 0.2 update dipole", "f_md[*]"),
      under("Nph", "fix md all nph/sphere iso 1 1 1 ptemp 2", "f_md"),
      under("NptOfPointsWithTheirSpin",
            "fix md all npt temp 2 2 0.2 iso 1 1 1\nfix_modify md temp heat", "f_md"),
      under("NvtWithBias",
            "compute flat all temp/partial 1 1 0\ncompute biased all temp/sphere bias flat\n"
            "fix md all nvt/sphere temp 2 2 0.2\nfix_modify md temp biased",
            "c_biased c_biased[*] f_md"),
      under("NvtInShear", R"(change_box all triclinic
            fix shear all deform 1 xy erate 0.3 remap v
            compute flow all temp/deform
            compute biased all temp/sphere bias flow
            fix md all nvt/sphere temp 2 2 0.2
            fix_modify md temp biased)",
            "c_biased f_md"),
      under("NvtWithMeasuredBias",
            "compute drift all temp/com\ncompute biased all temp/sphere bias drift\n"
            "fix md all nvt/sphere temp 2 2 0.2\nfix_modify md temp biased",
            "c_biased", "the bias of temp/com"),
      under("ColdBath", kNve + "fix bath even langevin 0 0 0.3 7 omega yes scale 1 1.5"),
      under("Frozen", kNve + "fix hold few freeze", "f_hold[*]"),
      under("Viscous", kNve + "variable drag atom 1+v_a*vx/10\n"
                              "fix a all viscous/sphere 0.1 scale 2 3\n"
                              "fix b odd viscous/sphere 0.2 scale v_drag"),
      under("InteractionOfGroups", kNve + R"(pair_style lj/sf/dipole/sf 2.0
            pair_coeff * * 1 1
            compute between odd group/group even)",
            "c_between"),
      summed_on_device("Sums", kNve),
      summed_on_device("SumsOfPointsAndSpheres",
                       "set group few diameter 0\nfix md all nve\n"
                       "compute_modify heat dynamic/dof yes\ncompute_modify spin dynamic/dof yes"),
      summed_on_device("TotalDipole", kNve + "compute total all dipole", "c_total[*]"),
  };
}

// The dipoles are left out, since they would keep these fixes on the host.
std::vector<RunCase> carried_spheres() {
  const std::string grains = R"(
      atom_style hybrid sphere bond
      lattice sc 0.5
      region cells block 0 4 0 4 0 4
      create_box 1 cells
      create_atoms 1 box
      mass * 1
      variable clump atom ceil(id/2)
      set group all mol v_clump diameter 1.1 mass 1
      set atom 1 diameter 0
      displace_atoms all random 0.05 0.05 0.05 62
      velocity all create 1.5 61 loop geom
      neigh_modify every 1 delay 0 check yes
      pair_style lj/cut 2.0
      pair_coeff * * 1 1
      fix brake all viscous/sphere 0.5
      compute energy all erotate/sphere
)";
  const std::string run = full_output("c_energy", "omegax omegay omegaz tqz") + "run 50";
  return {
      {"SmallClumps", {grains, "fix md all rigid/small molecule", run}},
      {"LargeClumps", {grains, "fix md all rigid/nve molecule", run}},
      {"Drum",
       {grains, "group drum id 1:4\ngroup rest subtract all drum\nfix md rest nve/sphere",
        "fix turn drum move rotate 1 0 0 1 0.1 0.1 5", run}},
  };
}

std::vector<RunCase> with_host_code() {
  return {
      under("IntegratorOnHost", "suffix off\n" + kNve, "", "fix md nve/sphere"),
      under("TorquesOfFix", kNve + "fix damp odd damping/cundall 0.1 0.1", "", "damping/cundall"),
      under("TorquesOfPairStyle", kNve + R"(set group all diameter 0.7
            comm_modify vel yes
            pair_style hybrid/overlay lj/cut 2.0 lubricate 0.3 1 0 0.75 1.4
            pair_coeff * * lj/cut 1 1
            pair_coeff * * lubricate)",
            "", "lubricate"),
      under("GrowingSpheres", kNve + R"(variable size equal 0.8+0.004*step
            fix grow odd adapt 3 atom diameter v_size mass no)",
            "", "diameter"),
      // It moves the atoms on the host, and leaves their spins on the device.
      {"TargetedMotion",
       {"atom_modify map array", bulk(), kNve,
        "write_dump odd custom spheres.tmd id xu yu zu modify header no",
        "displace_atoms all move 0.2 0 0 units box", "fix lead odd tmd 0.1 spheres.tmd 0",
        run_with_output()},
       "fix lead tmd"},
      under("Evaporation", kNve + "fix out all evaporate 7 2 cells 31"),
  };
}

const OneRankOnly kEvaporation("SpheresAndHost/*/Evaporation_*",
                               "it chooses by the order of the atoms");

INSTANTIATE_TEST_SUITE_P(Spheres, Trajectory, in_both_precisions(integrators()), run_name);
INSTANTIATE_TEST_SUITE_P(SphereOptions, Trajectory, in_double(options()), run_name);
INSTANTIATE_TEST_SUITE_P(CarriedSpheres, Trajectory, in_double(carried_spheres()), run_name);
INSTANTIATE_TEST_SUITE_P(SpheresAndHost, Trajectory, in_double(with_host_code()), run_name);

using Spheres = DeviceTest;

TEST_F(Spheres, BathHeatsTheirRotation) {
  constexpr int particles = 1000;
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(spheres("sc 0.01", "0 20 0 10 0 10") + R"(
      unfix field
      pair_style none
      timestep 0.02
      neigh_modify every 50 check no
      fix md all nve/sphere
      fix bath all langevin 4 4 1 9 omega yes
      thermo_style custom step c_spin
      run 100)");
  EXPECT_NEAR(lammps_eval(gpu.lammps(), "c_spin") / 4, 1, 5 * std::sqrt(2.0 / (3 * particles)));
}

}  // namespace
}  // namespace tessera::test
