// Hybrid styles: their own tallies, those of their sub-styles, and scale factors.

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

const char* const kMeltBarostat = "unfix md\nfix md all npt temp 1.5 1.5 0.5 aniso 2 2 5";
const char* const kEthanolBarostat = "unfix md\nfix md all npt temp 400 400 50 aniso 1 1 300";

std::string run_with_atom_tallies(const std::string& columns = "") {
  return "compute energy all pe/atom\ncompute stress all stress/atom NULL virial" +
         full_output(columns, "c_energy c_stress[*]") + "run 50";
}

// Two overlaid copies of lj/cut, the second for only some type pairs.
std::string scaled(const std::string& first, const std::string& second) {
  return "pair_style hybrid/scaled " + first + " lj/cut 2.5 " + second + R"( lj/cut 2.0
      pair_coeff * * lj/cut 1 1.0 1.0
      pair_coeff 1 * lj/cut 2 0.5 0.9
      pair_modify shift yes
      compute first all pair lj/cut 1
      compute second all pair lj/cut 2
      )";
}
const char* const kParts = "c_first c_second";

// The dihedrals' 1-4 terms are tallied into the hybrid, and are not scaled.
std::string charmm_overlay(const std::string& style) {
  return "pair_style " + style + R"(
      pair_coeff 1 1 lj/charmm/coul/charmm 0.08 3.5 0.01 3.3
      pair_coeff 2 2 lj/charmm/coul/charmm 0.15 3.1
      pair_coeff 3 3 lj/charmm/coul/charmm 0.03 1.5
      pair_coeff 1 2 lj/charmm/coul/charmm 0.11 3.3
      pair_coeff 1*2 3 lj/charmm/coul/charmm 0.05 2.4
      pair_coeff * * coul/cut
      compute coulomb all pair coul/cut ecoul
      compute part all pressure NULL pair/hybrid coul/cut)";
}
const char* const kCharmmParts = "c_coulomb c_part c_part[4] evdwl ecoul";

const char* const kBondedHybrids = R"(
    bond_style hybrid harmonic fene zero
    bond_coeff 1 fene 30 2.2 1 1.45
    bond_coeff 2 harmonic 320 1.09
    bond_coeff 3 zero
    angle_style hybrid harmonic charmm
    angle_coeff 1 charmm 40 109.5 5 2.1
    angle_coeff 2 harmonic 55 109.47
    dihedral_style hybrid opls charmm
    dihedral_coeff 1 opls 0.1 -0.2 0.3 0.05
    dihedral_coeff 2 charmm 0.6 2 180 0.5
    improper_style hybrid cvff
    improper_coeff 1 cvff 2.0 -1 3
    timestep 0.25
    compute bonds all bond
    compute angles all angle
    compute dihedrals all dihedral
    compute impropers all improper)";
const char* const kBondedParts =
    "ebond eangle edihed eimp c_bonds[1] c_bonds[2] c_angles[*] c_dihedrals[*] c_impropers[*]";

const char* const kRamps = "variable up equal ramp(0,1)\nvariable down equal 1-0.5*v_up";

std::vector<RunCase> cases() {
  const std::string overlay = charmm_overlay("hybrid/overlay lj/charmm/coul/charmm 5 6 coul/cut 4");
  const std::string run = run_with_atom_tallies(kParts);
  return {
      {"AroundOneStyle",
       {small_melt(), "pair_style hybrid lj/cut 2.5\npair_coeff * * lj/cut 1 1", kMeltBarostat,
        run_with_atom_tallies()}},
      {"WithZero",
       {small_melt(), "pair_style hybrid lj/cut 2.5 zero 3.0\npair_coeff * * lj/cut 1 1",
        "pair_coeff 1 2 zero", run_with_atom_tallies()}},
      {"OverlayUnderCharmmDihedrals",
       {ethanol(), overlay, kEthanolBarostat, run_with_atom_tallies(kCharmmParts)}},
      {"SubStyleSwitchedOff",
       {ethanol(), overlay, "pair_modify pair coul/cut compute no", run_with_atom_tallies()}},
      {"Bonded", {ethanol(), kBondedHybrids, run_with_atom_tallies(kBondedParts)}},
      {"BondedAndPairUnderBarostat",
       {ethanol(), overlay, kBondedHybrids, kEthanolBarostat, thermo_output(kBondedParts),
        "run 50"}},
      {"BondedCentroidStress",
       {ethanol(), kBondedHybrids, "compute stress all centroid/stress/atom NULL angle dihedral",
        full_output(kBondedParts, "c_stress[*]"), "run 50"}},
      {"Scaled", {small_melt(), scaled("1.2", "-0.3"), run}},
      {"ScaledUnderBarostat", {small_melt(), scaled("0.7", "0.4"), kMeltBarostat, run}},
      {"ScaledToZero", {small_melt(), scaled("1", "0"), kMeltBarostat, run}},
      {"ScaledUnderCharmmDihedrals",
       {ethanol(), charmm_overlay("hybrid/scaled 0.8 lj/charmm/coul/charmm 5 6 0.1 coul/cut 4"),
        run_with_atom_tallies(kCharmmParts)}},
      {"Ramped", {small_melt(), kRamps, scaled("v_down", "v_up"), kMeltBarostat, run, "run 20"}},
      // Lists go stale, so steps are launched again, with the factors of their own time.
      {"RampedThroughHalts",
       {small_melt(), kRamps, scaled("v_down", "v_up"), "neighbor 0.05 bin",
        "fix push all addforce 40 0 0", thermo_output(kParts), "run 60"}},
      // Steps become graphs while the factor rests.
      {"ScaledInStages",
       {small_melt(), "variable stage equal 0.2*floor(step/15)", scaled("1", "v_stage"), run}},
      {"ScaledByVolume",
       {small_melt(), "variable size equal 100/vol", scaled("1", "v_size"), kMeltBarostat, run},
       "pair_style hybrid/scaled with variable size"},
      // Only its sum of f . r, which needs newton on, gives the CPU a virial for such a sub-style.
      {"ScaledByAtom",
       {"newton off", small_melt(), "variable kind atom 0.3*type", scaled("1", "v_kind"), run},
       "pair_style hybrid/scaled with variable kind"},
      {"TalliesOfCpuSubStyle",
       {small_melt(),
        "pair_style hybrid/overlay lj/cut 2.5 morse/opt 2.0\npair_coeff * * lj/cut 1 1",
        "pair_coeff 1 2 morse/opt 0.2 4.0 1.1", "compute lj all pair lj/cut",
        "compute morse all pair morse/opt", "pair_modify pair lj/cut compute/tally no",
        run_with_atom_tallies("c_lj c_morse")},
       "pair_style hybrid/overlay with morse/opt"},
  };
}

INSTANTIATE_TEST_SUITE_P(Hybrids, Trajectory, in_both_precisions(cases()), run_name);

}  // namespace
}  // namespace tessera::test
