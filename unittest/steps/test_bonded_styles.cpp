// The tabulated, coarse-grained and less common bonded styles, beyond what their YAML files check.

#include <gmock/gmock.h>

#include "unittest/steps/bonded_tables.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

const char* const kShifted = R"(
    bond_style hybrid gromos harmonic/shift harmonic/shift/cut
    bond_coeff 1 gromos 30 1.48
    bond_coeff 2 harmonic/shift 80 1.09 0.6
    bond_coeff 3 harmonic/shift/cut 0.6 1 1.04
    angle_style hybrid cosine/shift cosine/shift/exp
    angle_coeff 1 cosine/shift 150 109.5
    angle_coeff 2 cosine/shift/exp 40 104 4
    dihedral_style cosine/shift/exp
    dihedral_coeff 1 2 60 -3
    dihedral_coeff 2 1 -100 0
    improper_style ring
    improper_coeff 1 0.5 80
)";

const char* const kCoarseGrained = R"(
    bond_style hybrid gaussian fene/nm
    bond_coeff 1 gaussian 300 2 0.6 0.08 1.45 0.4 0.1 1.55
    bond_coeff 2 gaussian 300 1 1 0.07 1.09
    bond_coeff 3 fene/nm 10 1.6 8 1.05 9 6
    angle_style hybrid gaussian cosine/squared/restricted
    angle_coeff 1 gaussian 300 3 0.2 0.2 100 0.5 0.15 110 0.3 0.3 125
    angle_coeff 2 cosine/squared/restricted 50 104
    dihedral_style hybrid helix cosine/squared/restricted
    dihedral_coeff 1 helix 1 0.5 0.7
    dihedral_coeff 2 cosine/squared/restricted 0.05 140
    improper_style cossq
    improper_coeff 1 3 0
)";

const char* const kOtherBends = R"(
    bond_style harmonic/restrain
    bond_coeff * 300
    angle_style hybrid cosine/delta mwlc
    angle_coeff 1 cosine/delta 90 109.5
    angle_coeff 2 mwlc 3 0.5 1.5 300
    dihedral_style quadratic
    dihedral_coeff 1 0.5 30
    dihedral_coeff 2 0.8 -150
    improper_style distance
    improper_coeff 1 2 1
)";

const char* const kPolynomials = R"(
    angle_style hybrid quartic fourier/simple
    angle_coeff 1 quartic 109.5 40 -10 5
    angle_coeff 2 fourier/simple 10 1 2
)";

const char* const kYaff = R"(
    bond_style mm3
    bond_coeff * 330 1.05
    bond_coeff 1 250 1.48
    angle_style hybrid mm3 cross
    angle_coeff 1 mm3 40 109.5
    angle_coeff 2 cross 10 8 6 1 1.05 104
    improper_style distharm
    improper_coeff 1 5 0.3
)";

const char* const kMofff = R"(
    angle_style class2/p6
    angle_coeff * 110 41 -10 5 -20 30
    angle_coeff * bb 3.4 1.5 1.1
    angle_coeff * ba 20 11 1.5 1.1
    improper_style inversion/harmonic
    improper_coeff 1 5 30
)";

const char* const kClass2xe = R"(
    bond_style quartic/exp
    bond_coeff * 1.05 345 -690 840 20 0.4
    bond_coeff 1 1.48 300 -500 680 5 0
    angle_style class2xe
    angle_coeff * 110 41 -10 5
    angle_coeff * bb 3.4 1.2 1.5 1.1
    angle_coeff * ba 10 6 2 1.7 1.5 1.1
    dihedral_style class2xe
    dihedral_coeff * 0.3 20 0.2 -70 -0.15 0
    dihedral_coeff * mbt 2 -1.5 -0.4 0.3 1.5
    dihedral_coeff * ebt 1.8 2.2 0.2 0.25 -0.1 0.08 0.06 0.2 1.1 1.4
    dihedral_coeff * at -0.25 0.1 -0.1 0.3 0.45 -0.2 111 108
    dihedral_coeff * aat -1.6 111 108
    dihedral_coeff * bb13 2.5 1.4 1.1 1.4
)";

// The ends of some angles are inside the repulsion, with each of its four forms, and some outside.
const char* const kSpica = R"(
    dihedral_style none
    pair_style lj/spica 6
    pair_coeff * * lj12_6 0.1 2.3
    pair_coeff 1 3 lj9_6 0.1 1.9
    pair_coeff 2 3 lj12_5 0.1 1.9
    pair_coeff 3 3 lj12_4 0.05 1.55
    angle_style sdk
    angle_coeff * 40 109.5
)";

std::string tables(const std::string& form) {
  return "bond_style table " + form + " 300\nbond_coeff 1" + bond_table(1) + "bond_coeff 2*3" +
         bond_table(2) + "angle_style table " + form + " 100\nangle_coeff 1" + angle_table(1) +
         "angle_coeff 2" + angle_table(2) + "dihedral_style table " + form +
         " 70\ndihedral_coeff 1" + torsion_table() + "dihedral_coeff 2" + torsion_table("NOF");
}

std::string faded_table() {
  return "dihedral_style table/cut spline 70\ndihedral_coeff * aat 0.8 108 150" + torsion_table();
}

std::string run_with(const std::string& stress) {
  return "timestep 0.5\ncompute energy all pe/atom\ncompute stress all " + stress +
         full_output("ebond eangle edihed eimp", "c_energy c_stress[*]") + "run 50";
}

std::vector<RunCase> force_fields() {
  const std::string run = run_with("stress/atom NULL virial");
  const std::string centroid = run_with("centroid/stress/atom NULL bond angle dihedral improper");
  const std::string system = ethanol(2, 2, 1);
  return {
      {"Shifted", {system, kShifted, centroid}},
      {"CoarseGrained", {"newton off", system, kCoarseGrained, centroid}},
      {"OtherBends", {system, kOtherBends, run}},
      {"FadedTable", {system, kPolynomials, faded_table(), centroid}},
      {"LinearTables", {system, tables("linear"), run}},
      {"SplineTables", {system, tables("spline"), centroid}},
      {"Yaff", {system, kYaff, run}},
      {"Mofff", {system, kMofff, run}},
      {"Class2xe", {system, kClass2xe, centroid}},
      {"Spica", {system, kSpica, run}},
  };
}

std::vector<RunCase> changes() {
  const std::string system = ethanol(2, 2, 1);
  const std::string output = "timestep 0.5\n" + thermo_output("ebond eangle edihed eimp");
  const char* const restrain = "bond_style harmonic/restrain\nbond_coeff * 300";
  return {
      {"AdaptedCoefficients",
       {system, kShifted, "variable k equal ramp(30,20)\nvariable length equal ramp(1.09,1.15)",
        "fix adapt all adapt 2 bond gromos k 1 v_k bond harmonic/shift r0 2 v_length", output,
        "run 20"}},
      {"SpicaWithNewPairs",
       {system, kSpica, output,
        "run 10\npair_coeff 3 3 lj9_6 0.3 1.7\nrun 10\nangle_coeff * 40 109.5 0\nrun 10"}},
      {"NewTablesBetweenRuns",
       {system, tables("spline"), output, "run 10", "bond_coeff 3" + bond_table(5), "run 10 pre no",
        "angle_coeff *" + angle_table(3), "run 10"}},
      // The rest length of a bond across a face follows the box.
      {"RestraintsInChangingBox",
       {ethanol(), restrain, output, "run 10\nchange_box all triclinic",
        "fix shear all deform 1 xy erate 1e-3 z erate -3e-4\nrun 20",
        "reset_atoms id sort yes\nrun 10"}},
      {"RestraintsWithSparseIds",
       {ethanol(), "group most id 1:84\ndelete_atoms group most compress no", restrain, output,
        "run 10"},
       "a last atom ID over four times"},
  };
}

INSTANTIATE_TEST_SUITE_P(BondedStyles, Trajectory, in_both_precisions(force_fields()), run_name);
INSTANTIATE_TEST_SUITE_P(BondedChanges, Trajectory, in_double(changes()), run_name);

const OnlyWithPackage kYaffCases("YAFF", "BondedStyles/*Yaff*");
const OnlyWithPackage kMofffCases("MOFFF", "BondedStyles/*Mofff*");
const OnlyWithPackage kSpicaCases("CG-SPICA", "Bonded*Spica*");
const OnlyInLammpsOf kClass2xeCases(2026, "BondedStyles/*Class2xe*", "class2xe and quartic/exp");

// Two atoms whose distance changes by `speed` on each step, whatever the force.
std::string dimer(const std::string& style, double length, double speed) {
  return R"(
      units lj
      atom_style bond
      region box block -8 8 -8 8 -8 8
      create_box 1 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
      mass 1 1
      special_bonds fene
      pair_style zero 6
      pair_coeff * *
      timestep 1
      )" +
         style + "\ncreate_atoms 1 single 1 1 1\ncreate_atoms 1 single " +
         std::to_string(1 + length) +
         " 1 1\ncreate_bonds single/bond 1 1 2\ngroup end id 2\nfix pull end move linear " +
         std::to_string(speed) + " 0 0\n";
}

using BondLimits = DeviceTest;

// The cells are 0.05 long, and the CPU allows one beyond each end.
TEST_F(BondLimits, TableEndsTheRunWhereTheCpuDoes) {
  const std::string table = "bond_style table linear 101\nbond_coeff 1" + bond_table(1);
  Simulation stretched(resident_arguments(Precision::kMixed));
  EXPECT_THAT(stretched.error_from(dimer(table, 5.005, 0.01) + "run 20"),
              testing::ContainsRegex("Bond length > table outer cutoff.* at step 15"));
  Simulation squeezed(resident_arguments(Precision::kMixed));
  EXPECT_THAT(squeezed.error_from(dimer(table, 0.205, -0.01) + "run 20"),
              testing::ContainsRegex("Bond length < table inner cutoff.* at step 16"));
}

TEST_F(BondLimits, FeneNmHasLimitsOfItsOwn) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(dimer("bond_style fene/nm\nbond_coeff 1 30 2 1 1 9 6", 1.905, 0.01) + "run 7");
  EXPECT_THAT(gpu.log(), testing::Not(HasSubstr("FENE bond too long")));
  EXPECT_THAT(gpu.error_from("run 30"), testing::ContainsRegex("Bad FENE bond.* at step 30"));
}

TEST_F(BondLimits, RingImpropersRefuseNewBondsAsOnTheCpu) {
  Simulation gpu(gpu_arguments(Precision::kMixed));
  EXPECT_THAT(gpu.error_from(ethanol() + kShifted + "fix join all bond/create 1 1 1 2.0 1\nrun 0"),
              HasSubstr("Cannot yet use fix bond/create with improper style ring"));
}

}  // namespace
}  // namespace tessera::test
