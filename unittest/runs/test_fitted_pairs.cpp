// What the YAML files leave out of the pair styles that are done by a fitted table: styles without
// a file, the CPU's default tables, SI units, hybrids, changes, and functions with no table.

#include <gmock/gmock.h>

#include "unittest/runs/materials.h"
#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

// Each squared distance is a whole number.
const char* const kExactLattice = R"(
    atom_style charge
    lattice sc 1
    region cells block 0 4 0 4 0 4
    create_box 2 cells
    create_atoms 1 box
    mass * 1
    set group all type/ratio 2 0.5 17
    set type 1 charge 1
    set type 2 charge -1
    fix md all nve)";

std::string small_chains(const std::string& pair_style) {
  return chains(2, 3, 3) + "kspace_style none\npair_style " + pair_style;
}

std::string melt_under(const std::string& pair_style) {
  return melt(3, 3, 3) + "pair_style " + pair_style;
}

// A salt in which one core is bonded to a shell that lies this far from it.
RunCase with_shell(const std::string& name, const std::string& distance,
                   const std::string& forces) {
  return {name,
          {R"(units metal
              atom_style full
              lattice sc 4.0
              region cells block 0 4 0 4 0 4
              create_box 2 cells bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
              create_atoms 1 box
              mass * 20
              set group all type/ratio 2 0.5 17
              displace_atoms all random 0.4 0.4 0.4 41 units box
              create_atoms 1 single 2 2 2 units box)",
           "create_atoms 2 single $(2+" + distance + ") 2 2 units box",
           R"(set type 1 charge 1
              set type 2 charge -1
              bond_style harmonic
              bond_coeff 1 30 0
              create_bonds single/bond 1 65 66
              fix md all nve)",
           forces, "run 0"}};
}

const char* const kMsm = "kspace_style msm 1e-2\nkspace_modify cutoff/adjust no";
const char* const kMsmTensor = "kspace_modify pressure/scalar no";
const char* const kBuck6d =
    "pair_coeff * * 3000 3.6 120 4000 0.6\npair_coeff 1 2 2000 3.3 90 900 0.8";

std::vector<RunCase> cases() {
  return {
      {"Buck6dDsf", {small_chains("buck6d/coul/gauss/dsf 0.8 5.0 5.5"), kBuck6d, "run 5"}},
      {"Buck6dLong",
       {small_chains("buck6d/coul/gauss/long 0.8 0.7 5.0 5.5"), kBuck6d, "kspace_style pppm 1e-3",
        "run 5"}},
      {"OtherNames",
       {small_chains("hybrid/overlay lj/sf 5.0 lj/sdk/coul/msm 5.0 5.5"),
        "pair_coeff * * lj/sf 0.05 2.0\npair_coeff * * lj/sdk/coul/msm lj9_6 0.1 2.0", kMsm,
        kMsmTensor, "run 2"},
       "kspace_style msm"},
      {"GapsysSoftCore",
       {melt_under("lj/cut/soft/gapsys 1.0 2.5"), "pair_coeff * * 1 1 0.5\npair_coeff 1 2 1 1 1e-9",
        "run 5"}},
      {"MsmWithTables",
       {small_chains("lj/cut/coul/msm 5.0 5.5"), "pair_coeff * * 0.1 2.0\npair_modify table 12",
        kMsm, kMsmTensor, "run 3"},
       "kspace_style msm"},
      {"DispersionMesh",
       {small_chains("lj/long/coul/long long long 5.5"), "pair_coeff * * 0.1 2.0",
        "pair_modify table 16 table/disp 16\nkspace_style pppm/disp 1e-3",
        "kspace_modify gewald/disp 0.45 mesh/disp 8 8 8 gewald 0.4 mesh 8 8 8", "run 3"},
       "kspace_style pppm/disp"},
      {"CharmmEndPairs",
       {ethanol(), "pair_style lj/charmmfsw/coul/charmmfsh 5.0 6.5",
        "pair_coeff * * 0.05 2.2 0.03 2.4\ndihedral_style charmmfsw",
        "dihedral_coeff * 0.2 3 0 0.5", "run 5"}},
      {"ImplicitSolventEndPairs",
       {ethanol(), "pair_style lj/charmm/coul/charmm/implicit 5.0 6.5",
        "pair_coeff * * 0.05 2.2 0.03 2.4", "run 5"}},
      {"InSi",
       {kIonsInSi, "pair_style lj/cut/coul/wolf 2e9 7e-10 8e-10", "pair_coeff * * 1.6e-21 3.4e-10",
        "pair_modify shift yes", "run 5"}},
      {"HybridWithMixingAndOwnWeights",
       {small_chains("hybrid lj/cut/coul/wolf 0.25 5.0 5.5 lj/mdf 4.0 5.0"),
        "pair_coeff 1 1 lj/cut/coul/wolf 0.1 2.0\npair_coeff 2 2 lj/cut/coul/wolf 0.05 2.2",
        "pair_coeff * 3 lj/mdf 0.1 1.9", "pair_modify pair lj/mdf special lj 0.3 0.2 0.1",
        "run 5"}},
      {"Adapt",
       {melt_under("nm/cut 2.5"), "pair_coeff * * 1 1.1 10 5", "variable size equal ramp(1.1,1)",
        "variable depth equal ramp(0,1)",
        "fix change all adapt 2 pair nm/cut r0 1 * v_size pair nm/cut e0 2 2 v_depth reset yes",
        "run 10", "unfix change", "run 0"}},
      {"AdaptUnderCoulombTable",
       {small_chains("coul/msm 5.0"), "pair_coeff * *\npair_modify table 12", kMsm, kMsmTensor,
        "variable part equal ramp(1,0.5)\nfix fade all adapt 1 pair coul/msm scale 1 * v_part",
        "run 2"},
       "kspace_style msm"},
      {"FreeEnergy",
       {melt_under("lj/mdf 2.0 2.5"), "pair_coeff * * 1 1", "variable more equal 0.02",
        "compute change all fep 1.5 pair lj/mdf sigma 1 2 v_more",
        "variable probe_change equal c_change[1]", "run 4"}},
      {"NewCoefficientsAndWeights",
       {small_chains("lj/class2/coul/cut 5.0"), "pair_coeff * * 0.1 2.0", "run 2",
        "pair_coeff 1 2 0.1 2.0 4.99 5.0\nspecial_bonds lj 0.1 0.2 0.3 coul 0.6 0.5 0.4",
        "dielectric 2", "run 2"}},
      {"SoftOverlaps",
       {melt_under("harmonic/cut"), "pair_coeff * * 20 1.3",
        "create_atoms 1 single 1 1 1 units box\ncreate_atoms 2 single 1.002 1 1 units box",
        "run 5"}},
      with_shell(
          "ShellOnItsCore", "0",
          "pair_style lj/cut/coul/long/cs 7.0\npair_coeff * * 0.01 2.5\nkspace_style pppm 1e-3"),
      with_shell("ShellNearItsCore", "0.01",
                 "pair_style born/coul/dsf/cs 0.25 7.0\npair_coeff * * 0.3 0.32 2.8 7.0 9.0"),
      {"LeptonSteps",
       {melt_under("lepton 2.5"),
        "pair_coeff * * 2/r^9+0.3*step(1.3-r)*(1.3-r)^2+abs(r-1.7)^3-0.01*exp(-((r-2)/0.03)^2)",
        "run 5"}},
      {"LeptonWithNewConstant",
       {melt_under("lepton 2.5"), "variable height equal 2*sqrt(2)",
        "pair_coeff * * v_height*(2.5-r)^3/r^6", "run 2", "variable height equal 3",
        "run 2 pre no"}},
  };
}

// These do not depend on the precision, or have a pair that round-off would move across a break.
std::vector<RunCase> cases_in_double() {
  const std::string ions = salt(2, 2, 2) + "kspace_style none\n";
  return {
      {"PairsOnTheBreaks",
       {kExactLattice, "pair_style nm/cut/coul/long 2 3", "pair_coeff * * 1 1 10 5",
        "kspace_style ewald 1e-3", "run 0"}},
      {"CoreOnTopOfRepulsion",
       {melt_under("buck/mdf 2.0 2.5"), "pair_coeff * * 300 0.15 0.1",
        "create_atoms 1 single 1 1 1 units box\ncreate_atoms 2 single 1.001 1 1 units box",
        "run 0"}},
      {"LeptonWithClock",
       {melt_under("lepton 2.5"), "variable height equal 2+step/10",
        "pair_coeff * * v_height*(2.5-r)^3/r^6", "run 4"},
       "on the CPU for an expression with variable height"},
      {"LeptonNotLinear",
       {ions, "pair_style lepton/coul 5", "pair_coeff * * (qi+qj)^2/r", "run 2"},
       "on the CPU for a function that is not linear in the product of the charges"},
      {"LeptonStaircase",
       {melt_under("lepton 2.5"), "pair_coeff * * floor(10*r)/r^6", "run 2"},
       "on the CPU for a function with too many breaks"},
  };
}

const OnlyWithPackage kSpica("CG-SPICA", "FittedPairs/*/OtherNames*");
const OnlyInLammpsOf kGapsys(2026, "FittedPairs/*/Gapsys*", "pair style lj/cut/soft/gapsys");
const OnlyWithPackage kMofff("MOFFF", "FittedPairs/*/Buck6d*");
const OnlyWithPackage kLepton("LEPTON", "FittedPairs*/*/Lepton*");
INSTANTIATE_TEST_SUITE_P(FittedPairs, WholeRun, in_both_precisions(cases()), run_name);
INSTANTIATE_TEST_SUITE_P(FittedPairsExactly, WholeRun, in_double(cases_in_double()), run_name);

using FittedPairLimits = DeviceTest;

// LAMMPS then refuses the pressure tensor, which a WholeRun reads.
TEST_F(FittedPairLimits, ScalarPressureOfMsmIsTheCpus_Double) {
  const std::string script = small_chains("lj/cut/coul/msm 5.0\npair_coeff * * 0.1 2.0\n") + kMsm +
                             "\nrun 2\nprint 'pressure $(press:%.8g)'";
  Simulation cpu;
  Simulation gpu(gpu_arguments(Precision::kDouble));
  cpu.execute(script);
  gpu.execute(script);
  EXPECT_THAT(gpu.log(), testing::HasSubstr("CPU style, for kspace_modify pressure/scalar yes"));
  EXPECT_EQ(gpu.log_lines("pressure ").back(), cpu.log_lines("pressure ").back());
}

}  // namespace
}  // namespace tessera::test
