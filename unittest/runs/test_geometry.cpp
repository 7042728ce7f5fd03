// Angles and torsions where their formulas are nearly singular.

#include "unittest/runs/whole_run.h"

namespace tessera::test {
namespace {

// Rods of four atoms along x, each atom moved off the axis by up to these distances.
std::string rods(const std::string& y, const std::string& z) {
  return R"(
      units real
      atom_style molecular
      region space block 0 12 0 12 0 12
      create_box 1 space bond/types 1 angle/types 1 dihedral/types 1 improper/types 1 extra/bond/per/atom 2 extra/angle/per/atom 2 extra/dihedral/per/atom 1 extra/improper/per/atom 1 extra/special/per/atom 3
      create_atoms 1 single 10.5 3 3
      create_atoms 1 single 11.75 3 3
      create_atoms 1 single 1 3 3
      create_atoms 1 single 2.5 3 3
      create_bonds single/bond 1 1 2
      create_bonds single/bond 1 2 3
      create_bonds single/bond 1 3 4
      create_bonds single/angle 1 1 2 3
      create_bonds single/angle 1 2 3 4
      create_bonds single/dihedral 1 1 2 3 4
      create_bonds single/improper 1 1 2 3 4
      mass 1 12
      pair_style lj/cut 5
      pair_coeff * * 0.1 2.0
      bond_style harmonic
      bond_coeff 1 20 1.3
      replicate 1 3 3 bond/periodic
      neigh_modify every 1 delay 0 check yes
      fix md all nve
      displace_atoms all random 0.05 )" +
         y + " " + z + " 61";
}

std::vector<RunCase> cases() {
  std::vector<RunCase> all;
  const std::pair<std::string, std::string> kinks[] = {
      {"Straight", "0"}, {"BelowTheFloor", "1e-4"}, {"NearlyStraight", "1e-2"}};
  for (const auto& [name, kink] : kinks) {
    all.push_back({"LinearAngle" + name,
                   {rods(kink, kink), "angle_style harmonic\nangle_coeff 1 60 180", "run 20"}});
    all.push_back({"BentAngle" + name,
                   {rods(kink, kink), "angle_style charmm\nangle_coeff 1 60 150 5 2.5", "run 0"}});
  }
  const std::pair<std::string, std::string> torsions[] = {
      {"Charmm", "dihedral_style charmm\ndihedral_coeff 1 0.5 3 40 0"},
      {"Harmonic", "dihedral_style harmonic\ndihedral_coeff 1 0.5 -1 2"},
      {"Opls", "dihedral_style opls\ndihedral_coeff 1 0.4 -0.3 0.2 0.1"},
      {"Cvff", "improper_style cvff\nimproper_coeff 1 0.5 -1 2"}};
  for (const auto& [name, style] : torsions) {
    all.push_back({name + "NearlyStraight", {rods("0.05", "0.05"), style, "run 0"}});
    all.push_back({name + "NearlyFlat", {rods("0.8", "0.02"), style, "run 0"}});
    all.push_back({name + "Flat", {rods("0.8", "0"), style, "run 0"}});
    all.push_back({name + "Straight", {rods("0", "0"), style, "run 0"}});
  }
  // The CPU takes this style's angle from acos and its sines from 1 - cos^2. It has the digits for
  // a comparison only further from a line, and in a plane only where that is the minimum.
  const std::string improper = "improper_style harmonic\nimproper_coeff 1 2 ";
  const char* const cis = "group ends id 1:36:4 4:36:4\ndisplace_atoms ends move 0 1 0";
  all.push_back({"ImproperNearlyStraight", {rods("0.15", "0.15"), improper + "10", "run 0"}});
  all.push_back({"ImproperNearlyFlat", {rods("0.8", "0.02"), improper + "10", "run 0"}});
  all.push_back({"ImproperFlat", {rods("0.1", "0"), cis, improper + "0", "run 0"}});
  all.push_back({"ImproperStraight", {rods("0", "0"), improper + "10", "run 0"}});
  return all;
}

INSTANTIATE_TEST_SUITE_P(Geometry, WholeRun, in_both_precisions(on_both_layouts(cases())),
                         run_name);

}  // namespace
}  // namespace tessera::test
