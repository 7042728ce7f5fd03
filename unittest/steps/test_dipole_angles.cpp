// Angle style dipole. The CPU tallies no virial for it, so only the stress's trace is compared.

#include <gmock/gmock.h>

#include <cmath>

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

// 48 polar beads. Each dipole is held against its neighbour along x, which may be on another rank.
std::string beads(const std::string& style = "sphere") {
  std::string script = "atom_style hybrid angle dipole " + style + R"(
      lattice sc 0.55 origin 0.9 0.9 0.9
      region cells block 0 4 0 4 0 3
      create_box 1 cells angle/types 2 extra/angle/per/atom 3 extra/special/per/atom 2
      mass 1 1
      angle_style dipole
      angle_coeff 1 8 0
      angle_coeff 2 5 110
)";
  for (int k = 0; k < 48; ++k) {
    script += "create_atoms 1 single " + std::to_string(k % 4 + 0.9) + " " +
              std::to_string(k / 4 % 4 + 0.9) + " " + std::to_string(k / 16) + ".9\n";
  }
  for (int k = 0; k < 48; ++k) {
    script += "create_bonds single/angle " + std::to_string(k % 2 + 1) + " " +
              std::to_string(k + 1) + " " + std::to_string(k / 4 * 4 + (k + 1) % 4 + 1) + " " +
              std::to_string((k + 4) % 48 + 1) + " special no\n";
  }
  return script + R"(
      set group all mass 1 dipole/random 5 0.8
      displace_atoms all random 0.08 0.08 0.08 27 units box
      velocity all create 1.2 808 loop geom
      velocity all set 4 3 0 sum yes units box
      comm_modify cutoff 4
      neigh_modify every 1 delay 0 check yes
)";
}

const char* const kSpheres = "set group all diameter 1\nfix md all nve/sphere update dipole\n";
const char* const kPolarPairs = "pair_style lj/cut/dipole/cut 2.2\npair_coeff * * 1 1\n";
const char* const kPlainPairs = "pair_style lj/cut 2.2\npair_coeff * * 1 1\n";

const char* const kOutput = R"(
    thermo_style custom step temp pe eangle press
    thermo_modify format float %.17g
    thermo 15
    compute energy all pe/atom angle
    compute stress all stress/atom NULL
    variable trace atom c_stress[1]+c_stress[2]+c_stress[3]
    dump atoms all custom 30 output/atoms id fx fy fz tqx tqy tqz mux muy muz c_energy v_trace
    dump_modify atoms sort id format float %.17g
    run 30
)";

std::vector<RunCase> cases() {
  return {
      {"BesidePolarPairs", {beads(), kSpheres, kPolarPairs, kOutput}},
      {"BesidePlainPairs", {beads(), kSpheres, kPlainPairs, kOutput}},
      {"BesideEllipsoids",
       {beads("ellipsoid"), "set group all shape 1 1 1.1 quat/random 9\nfix md all nve/asphere",
        "pair_style gayberne 1 1 1 2.5\npair_coeff 1 1 1 1 1 1 0.5 1 1 0.5", kOutput}},
  };
}

INSTANTIATE_TEST_SUITE_P(DipoleAngles, Trajectory, in_both_precisions(cases()), run_name);

using DipoleAngles = DeviceTest;

double value_of(Simulation& simulation, const std::string& formula) {
  simulation.execute("print \"value $(" + formula + ":%.17g)\"");
  return std::stod(words(simulation.log_lines("value ").back()).at(1));
}

TEST_F(DipoleAngles, StressIsTheSlopeOfTheCpusEnergy) {
  const std::string script = beads() + kSpheres + R"(
      pair_style zero 2
      pair_coeff * *
      compute virial all pressure NULL angle
      thermo_style custom step eangle c_virial[1]
      thermo_modify norm no
      run 0)";
  Simulation cpu;
  Simulation gpu(gpu_arguments(Precision::kDouble));
  cpu.execute(script);
  gpu.execute(script);
  EXPECT_EQ(value_of(cpu, "c_virial[1]"), 0);
  cpu.execute("change_box all x scale $(exp(1e-5)) remap\nrun 0");
  const double stretched = value_of(cpu, "eangle");
  cpu.execute("change_box all x scale $(exp(-2e-5)) remap\nrun 0");
  const double virial = (value_of(cpu, "eangle") - stretched) / 2e-5;
  EXPECT_GT(std::abs(virial), 0.1);
  EXPECT_NEAR(value_of(gpu, "c_virial[1]*vol"), virial, 1e-6 * std::abs(virial));
  EXPECT_THAT(gpu.log(), testing::ContainsRegex("CPU.* differs here"));
}

TEST_F(DipoleAngles, NeedNewtonAsOnTheCpu) {
  Simulation gpu(gpu_arguments(Precision::kMixed));
  EXPECT_THAT(gpu.error_from("newton off\n" + beads() + kSpheres + kPlainPairs + "run 1"),
              testing::HasSubstr("'newton' flag for bonded interactions must be 'on'"));
}

}  // namespace
}  // namespace tessera::test
