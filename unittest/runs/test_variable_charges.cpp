// The pair styles of oxides with variable charges, beside the CPU's fixes that set those charges.

#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

// A disordered rock salt.
const char* const kOxide = R"(
    units metal
    atom_style charge
    lattice sc 2.1 origin 0.5 0.5 0.5
    region cells block 0 6 0 6 0 4
    create_box 2 cells
    create_atoms 1 box
    variable kind atom 1+(floor(x/2.1)+floor(y/2.1)+floor(z/2.1))%2
    set group all type v_kind
    set type 1 charge 1.2
    set type 2 charge -1.2
    mass 1 27
    mass 2 16
    displace_atoms all random 0.15 0.15 0.15 61 units box
    velocity all create 900 62 loop geom
    neighbor 0.3 bin
    neigh_modify every 1 delay 0 check yes
    fix md all nve
)";

std::string streitz(const std::string& sum) {
  return "pair_style coul/streitz 6 " + sum + "\npair_coeff * * AlO.streitz Al O";
}

std::vector<RunCase> cases() {
  return {
      {"StreitzWolf", {kOxide, streitz("wolf 0.3"), "run 10"}},
      {"StreitzEwald", {kOxide, streitz("ewald"), "kspace_style ewald 1e-4", "run 5"}},
      // The CPU's forces are right where the damping leaves nothing to shift.
      {"StreitzTapered",
       {kOxide, streitz(since_2026("coul/streitz dsf", "dsf 0.95 3.5", "wolf 0.95")), "run 5"}},
      // Some charges are beyond each bound.
      {"CtipOfSomeTypes",
       {kOxide, "set atom 1*20 charge 2.3\nset atom 21*40 charge -2.3",
        "pair_style hybrid/scaled 0.7 coul/ctip 0.3 6 1 soft 3",
        "pair_coeff * * coul/ctip NiO.ctip Ni NULL\npair_coeff * * soft 2", "run 5"}},
  };
}

std::vector<RunCase> equilibrated_cases() {
  return {
      {"Streitz",
       {kOxide, streitz("wolf 0.3"), "fix charges all qeq/slater 1 6 1e-12 200 coul/streitz",
        "run 4"},
       "qeq/slater"},
      {"Ctip",
       {kOxide, "pair_style hybrid/overlay coul/ctip 0.3 6 soft 3",
        "pair_coeff * * coul/ctip NiO.ctip Ni O\npair_coeff * * soft 2",
        "fix charges all qeq/ctip 1 6 1e-12 200 coul/ctip", "run 4"},
       "qeq/ctip"},
  };
}

INSTANTIATE_TEST_SUITE_P(VariableCharges, WholeRun, in_both_precisions(cases()), run_name);

const OnlyWithPackage kQeq("QEQ", "EquilibratedOxides/*");
INSTANTIATE_TEST_SUITE_P(EquilibratedOxides, WholeRun, in_both_precisions(equilibrated_cases()),
                         run_name);

}  // namespace
}  // namespace tessera::test
