// What the YAML files leave out of the distance-only styles: offsets, SI units, self energies under
// a hybrid, changing coefficients, and atoms on top of each other.

#include "unittest/runs/materials.h"
#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

RunCase shifted_in_si(const std::string& name, const std::string& style,
                      const std::string& coefficients) {
  return {name + "ShiftedInSi",
          {kIonsInSi, "pair_style " + style, "pair_coeff * * " + coefficients,
           "pair_modify shift yes", "run 0"}};
}

// A small salt, in which a core at x = 2 is bonded to a shell at `shell_x`.
std::string salt_with_dimer(const std::string& shell_x) {
  return R"(
      units metal
      atom_style full
      lattice sc 4.0
      region cells block 0 4 0 4 0 4
      create_box 2 cells bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
      create_atoms 1 box
      mass * 20
      set group all type/ratio 2 0.5 17
      displace_atoms all random 0.4 0.4 0.4 41 units box
      create_atoms 1 single 2 2 2 units box
      create_atoms 2 single )" +
         shell_x + R"( 2 2 units box
      set type 1 charge 1
      set type 2 charge -1
      bond_style harmonic
      bond_coeff 1 30 0
      create_bonds single/bond 1 65 66
      fix md all nve)";
}

const char* const kBorn = "pair_coeff * * 0.3 0.32 2.8 7.0 9.0";

std::string chains_under(const std::string& pair_style) {
  return chains() + "kspace_style none\npair_style " + pair_style;
}

const char* const kPppm = "pair_modify table 0\nkspace_style pppm 1e-4";

RunCase slater_beads(const std::string& name, const std::string& second_x) {
  return {name,
          {salt(), "create_atoms 1 single 2 2 2 units box",
           "create_atoms 2 single " + second_x + " 2 2 units box",
           "set type 1 charge 1\nset type 2 charge -1", "pair_style coul/slater/long 2.0 7.0",
           "pair_coeff * *", "run 0"}};
}

std::vector<RunCase> cases() {
  return {
      shifted_in_si("Born", "born 8e-10", "1e-21 3e-11 3.6e-10 1e-77 2e-97"),
      shifted_in_si("BuckCoulCut", "buck/coul/cut 8e-10 7e-10", "1e-16 3e-11 1e-77"),
      shifted_in_si("Class2", "lj/class2 8e-10", "1.6e-21 3.8e-10"),
      shifted_in_si("Colloid", "colloid 8e-10", "1e-19 1e-10 2e-10 2e-10"),
      shifted_in_si("Cubic", "lj/cubic", "1.6e-21 3.4e-10"),
      shifted_in_si("Debye", "lj/cut/coul/debye 2e9 8e-10 7e-10", "1.6e-21 3.4e-10"),
      shifted_in_si("Dsf", "lj/cut/coul/dsf 2e9 7e-10 8e-10", "1.6e-21 3.4e-10"),
      shifted_in_si("Expand", "lj/expand 7e-10", "1.6e-21 2.9e-10 5e-11"),
      shifted_in_si("Gauss", "gauss 8e-10", "1e-21 5e18"),
      shifted_in_si("Gromacs", "lj/gromacs 6e-10 8e-10", "1.6e-21 3.4e-10"),
      shifted_in_si("Lj96", "lj96/cut 8e-10", "1.6e-21 3.4e-10"),
      shifted_in_si("Mie", "mie/cut 8e-10", "1.6e-21 3.4e-10 13.5 6.5"),
      shifted_in_si("Morse", "morse 8e-10", "1.6e-21 1.4e10 3.9e-10"),
      shifted_in_si("Sdk", "lj/sdk 8e-10", "lj12_5 1.6e-21 3.4e-10"),
      shifted_in_si("Smooth", "lj/smooth 6e-10 8e-10", "1.6e-21 3.4e-10"),
      shifted_in_si("Soft", "soft 8e-10", "1e-21"),
      shifted_in_si("Ufm", "ufm 8e-10", "1e-21 4e-10"),
      shifted_in_si("Wolf", "born/coul/wolf 2e9 7e-10 8e-10", "1e-21 3e-11 3.6e-10 1e-77 2e-97"),
      shifted_in_si("Yukawa", "yukawa 4e9 8e-10", "1e-30"),
      shifted_in_si("Zbl", "zbl 4e-10 6e-10", "18 18"),
      {"SdkCoulLong",
       {chains_under("lj/sdk/coul/long 6.0 6.5"), "pair_coeff * * lj9_6 0.1 2.0",
        "pair_coeff 1 2 lj12_4 0.1 2.0", kPppm, "run 5"}},
      {"BuckTail",
       {salt(), "pair_style buck/coul/long 7.0", "pair_coeff * * 20000 0.3 100",
        "pair_modify tail yes table 0", "run 5"}},
      {"ZblIgnoresSpecialWeights", {chains_under("zbl 3.0 4.5"), "pair_coeff * * 2 2", "run 0"}},
      // Type 3 is in none of the pairs of coul/dsf, so it has no self energy.
      {"SelfEnergyOfSomeTypes",
       {chains_under("hybrid/overlay lj/cut 5.0 coul/dsf 0.25 6.5"),
        "pair_coeff * * lj/cut 0.1 2.0", "pair_coeff 1 1*2 coul/dsf", "run 5"}},
      // LAMMPS never clears the forces of atoms outside the included group.
      {"SelfEnergyOfIncludedGroup",
       {salt(), "kspace_style none\npair_style lj/cut/coul/dsf 0.25 7.0\npair_coeff * * 0.1 2.5",
        "group some id 1:150\natom_modify first some\nneigh_modify include some",
        "group rest subtract all some\nfix hold rest setforce 0 0 0", "run 0"}},
      {"ScaledSelfEnergy",
       {chains_under("hybrid/scaled 1.0 lj/cut 5.0 0.4 coul/dsf 0.25 6.5"),
        "pair_coeff * * lj/cut 0.1 2.0", "pair_coeff * * coul/dsf", "run 5"}},
      {"SoftOnTopOfEachOther",
       {melt(), "create_atoms 1 single 1 1 1\ncreate_atoms 2 single 1 1 1", "pair_style soft 1.5",
        "pair_coeff * * 3.0", "run 0"}},
      {"SoftPushOff",
       {melt(), "pair_style soft 1.5", "pair_coeff * * 0.0", "variable push equal ramp(1,30)",
        "fix grow all adapt 1 pair soft a * * v_push", "run 10"}},
      {"UfmScalesOnlyForces",
       {melt(), "pair_style ufm 3.0", "pair_coeff * * 2.0 0.8", "variable part equal ramp(0.7,0.2)",
        "fix fade all adapt 1 pair ufm scale * * v_part", "run 10"}},
      {"CharmmfswWithEndPairs",
       {ethanol(), "pair_style lj/charmmfsw/coul/long 5.0 6.5", "pair_coeff * * 0.05 2.2 0.03 2.4",
        "dihedral_style charmmfsw", "dihedral_coeff * 0.2 3 0 0.5", kPppm, "run 5"}},
      slater_beads("SlaterBeadsOverlap", "2.4"),
      {"ShellOnItsCore",
       {salt_with_dimer("2"), "pair_style born/coul/long/cs 7.0", kBorn, kPppm, "run 0"}},
      {"ShellNearItsCore",
       {salt_with_dimer("2.001"), "pair_style born/coul/long/cs 7.0", kBorn, kPppm, "run 0"}},
      {"ShellNearItsCoreWolf",
       {salt_with_dimer("2.01"), "pair_style born/coul/wolf/cs 0.25 7.0", kBorn, "run 0"}},
  };
}

const OnlyWithPackage kSpica("CG-SPICA", "PairFamilies/*/Sdk*");
INSTANTIATE_TEST_SUITE_P(PairFamilies, WholeRun, in_both_precisions(cases()), run_name);

// This close, the CPU's polynomial for erfc is further from the truth than mixed precision is.
INSTANTIATE_TEST_SUITE_P(PairFamiliesExactly, WholeRun,
                         in_double({slater_beads("SlaterBeadsAlmostCoincide", "2.02")}), run_name);

}  // namespace
}  // namespace tessera::test
