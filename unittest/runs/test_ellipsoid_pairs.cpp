// gayberne and resquared: every form, and every way in which a pair can be weighted or left out.

#include "fix.h"
#include "lammps.h"
#include "modify.h"
#include "unittest/runs/whole_run.h"

namespace tessera::test {
namespace {

// Types 1 and 2 are biaxial, 3 is a sphere and 4 a point.
std::string particles(const std::string& cells = "0 5 0 5 0 5", bool bonds = false) {
  return std::string(bonds ? "atom_style hybrid ellipsoid bond" : "atom_style ellipsoid") +
         "\nlattice sc 0.125 origin 0.5 0.5 0.5\nregion cells block " + cells +
         "\ncreate_box 4 cells" +
         (bonds ? " bond/types 1 extra/bond/per/atom 6 extra/special/per/atom 60\nmass * 1.0"
                : "") +
         R"(
      create_atoms 1 box
      variable kind atom 1+(floor(x/2)+2*floor(y/2)+floor(y/4)+3*floor(z/2))%4
      set group all type v_kind
      group solid type 1 2 3
      group points type 4
      set type 1 shape 1.0 1.2 1.5
      set type 2 shape 1.4 0.8 1.1
      set type 3 shape 1.1 1.1 1.1
      set group all mass 1.5
      set group solid quat/random 3001
      displace_atoms all random 0.04 0.04 0.04 3002
      velocity all create 0.5 3003 loop geom
      neighbor 0.3 bin
      neigh_modify every 1 delay 0 check yes
      fix turn solid nve/asphere
      fix move points nve
)";
}

const char* const kSheet = R"(
    dimension 2
    atom_style ellipsoid
    lattice sq 0.25 origin 0.5 0.5 0
    region cells block 0 9 0 8 -0.25 0.25
    create_box 4 cells
    create_atoms 1 box
    set group all type/ratio 3 0.4 3004
    set type 1 shape 1.5 1.0 1.0
    set type 3 shape 1.1 1.1 1.1
    set group all mass 1.5
    set group all quat/random 3001
    displace_atoms all random 0.04 0.04 0 3002
    velocity all create 0.5 3003 loop geom
    neighbor 0.3 bin
    neigh_modify every 1 delay 0 check yes
    fix turn all nve/asphere
    fix flat all enforce2d)";

const char* const kBonds = R"(
    bond_style harmonic
    bond_coeff 1 1.0 2.0
    group some id 1:1000:3
    create_bonds many some all 1 0 2.05)";

const char* const kTilt =
    "change_box all triclinic xy final 1.5 xz final -1 yz final 1 remap units box";

std::string gay_berne(const std::string& settings = "1.0 3.0 1.0") {
  return "pair_style gayberne " + settings + R"( 4.2
      pair_coeff 1 1 1.0 1.0 1.0 0.5 0.2 1.0 0.5 0.2
      pair_coeff 2 2 0.8 0.9 0.3 1.2 0.7 0 0 0 3.8
      pair_coeff 3 3 1.2 1.3 0.9 0.9 0.9 0 0 0 3.3
      pair_coeff 4 4 0.6 1.1 1 1 1 0 0 0 3.1)";
}

const char* const kReSquared = R"(
    pair_style resquared 4.2
    pair_coeff 1 * 20 0.6 1.0 0.5 0.2 0 0 0
    pair_coeff 2 2* 15 0.5 0.3 1.2 0.7 0 0 0 3.8
    pair_coeff 3 3* 25 0.7 0.9 0.9 0.9 0 0 0 3.3
    pair_coeff 4 4 0.6 1.5 1 1 1 0 0 0 3.1)";

std::vector<RunCase> cases_of(const std::string& name, const std::string& style) {
  const std::string mixture = particles();
  const std::string molecules = particles("0 5 0 4 0 4", true);
  std::vector<RunCase> cases = {
      {"Mixture", {mixture, style, "run 30"}},
      {"Shifted", {mixture, style, "pair_modify shift yes mix arithmetic", "run 0"}},
      {"OneForm",
       {mixture, "delete_atoms group points\nset type 2*3 type 1\nset type 1 shape 1 1.2 1.5",
        style, "run 10"}},
      {"Triclinic", {mixture, kTilt, style, "run 20"}},
      {"Sheet", {kSheet, style, "run 20"}},
      {"BoxUnderTheCutoff", {particles("0 2 0 3 0 4"), style, "run 10"}},
      {"ClusterInVacuum",
       {mixture, "change_box all x delta -1 40 y delta -1 40 units box", style, "run 10"}},
      {"NewtonOff", {"newton off", mixture, style, "run 10"}},
      {"FractionalWeights",
       {molecules, style, kBonds, kEveryStep, "special_bonds lj 0.2 0.5 0.7", "run 10"}},
      {"ZeroWeights",
       {molecules, style, kBonds, kEveryStep, "special_bonds lj 0 0 1 coul 1 0 1", "run 10"}},
      {"Exclusions",
       {mixture, style, "group odd id 1:1000:2",
        "neigh_modify exclude type 1 3 exclude group odd odd", "run 10"}},
      {"ShapesChangeBetweenRuns",
       {mixture, style, "run 5", "set type 3 shape 0.9 1.1 1.2", "run 5"}},
  };
  for (RunCase& run_case : cases) run_case.name.insert(0, name);
  return cases;
}

std::vector<RunCase> gay_berne_cases() {
  const std::string mixture = particles();
  std::vector<RunCase> cases = cases_of("GayBerne", gay_berne());
  // Beside a sphere, the CPU's torque is right only if mu is 1: see faults/test_gradients.cpp.
  const std::string no_spheres = mixture + "\nset type 3*4 shape 0.9 1.1 1.2\n";
  cases.push_back({"GayBerneSquaredChi", {no_spheres, gay_berne("1.0 1.0 2.0"), "run 10"}});
  cases.push_back({"GayBerneOddExponents", {no_spheres, gay_berne("0.9 1.7 1.3"), "run 10"}});
  cases.push_back({"GayBerneSphereWithUnequalWells",
                   {mixture, gay_berne(), "pair_coeff 3 3 1.2 1.3 0.4 0.9 1 0 0 0", "run 10"}});
  cases.push_back({"GayBerneSpheresAlone",
                   {mixture, "set type 1*2 shape 1 1 1", gay_berne(),
                    "pair_coeff 1*2 1*2 1 1.2 1 1 1 1 1 1", "run 10"}});
  return cases;
}

// A sub-style knows only some of the types, and two of them add to the same torques.
const char* const kOverlay = R"(
    pair_style hybrid/overlay gayberne 1.0 3.0 1.0 4.0 resquared 3.5 lj/cut 2.5
    pair_coeff 1*2 1*3 gayberne 1.0 1.0 1.0 0.5 0.2 0 0 0
    pair_coeff 3 3 gayberne 1.2 1.3 1 1 1 0 0 0
    pair_coeff 2 2 resquared 15 0.5 0.3 1.2 0.7 0 0 0
    pair_coeff * 4 lj/cut 1.0 1.5)";

// The second sub-style exerts no force, yet has an energy of its own.
const char* const kScaled = R"(
    pair_style hybrid/scaled 0.6 gayberne 1.0 3.0 1.0 4.0 0 gayberne 1.0 1.0 2.0 3.5
    pair_coeff * * gayberne 1 1.0 1.0 1 1 1 1 1 1
    pair_coeff * * gayberne 2 0.8 0.9 1 1 1 1 1 1
    compute second all pair gayberne 2
    fix second all ave/time 10 1 10 c_second)";

std::vector<RunCase> hybrid_cases() {
  // The CPU runs first.
  const auto has_unscaled_energy = [on_cpu =
                                        std::make_shared<double>(0)](const Simulation& simulation) {
    LAMMPS_NS::LAMMPS& lammps = *simulation.lammps();
    const double stored = lammps.modify->get_fix_by_id("second")->compute_scalar();
    if (*on_cpu == 0) *on_cpu = stored;
    EXPECT_LT(*on_cpu, -1);
    EXPECT_NEAR(stored / *on_cpu, 1, 2e-4);
  };
  return {
      {"Overlay", {particles(), kOverlay, "run 10"}},
      {"Scaled", {particles(), kScaled, "run 10"}, "", has_unscaled_energy},
      {"OverlayOnHostLists",
       {"package gpu ... neigh no tpa 4", particles(), kOverlay, "run 10"},
       "package gpu neigh"},
  };
}

INSTANTIATE_TEST_SUITE_P(EllipsoidHybrid, WholeRun, in_both_precisions(hybrid_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(GayBerne, WholeRun, in_both_precisions(gay_berne_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(ReSquared, WholeRun, in_both_precisions(cases_of("ReSquared", kReSquared)),
                         run_name);

}  // namespace
}  // namespace tessera::test
