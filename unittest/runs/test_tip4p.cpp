// Four-site water.

#include "unittest/runs/whole_run.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

const char* const kPairs = R"(
    pair_style lj/cut/tip4p/long 1 2 1 1 0.1546 6.0 5.5
    pair_coeff 1 1 0.1852 3.1589
    pair_coeff * 2 0 1
    pair_modify table 0 shift yes)";

const char* const kSoftCores = R"(
    pair_style lj/cut/tip4p/long/soft 1 2 1 1 0.1546 2 0.5 10 6.0 5.5
    pair_coeff 1 1 0.1852 3.1589 0.8
    pair_coeff 1 2 0 1 0.95
    pair_coeff 2 2 0 1 1)";

const char* const kOverlay = R"(
    pair_style hybrid/overlay tip4p/long 1 2 1 1 0.1546 5.0 lj/cut 7.5
    pair_coeff * * tip4p/long
    pair_coeff 1 1 lj/cut 0.1852 3.1589
    pair_modify table 0)";

const char* const kMesh = "kspace_style pppm/tip4p 1e-3";

// Molecules lie across the boundaries, and atoms cross them.
std::string tip4p(const std::string& pairs = kPairs, const std::string& mesh = kMesh) {
  return water(4, 3, 3) + "displace_atoms all move 1.5 1.58 1.4 units box\n" + pairs + "\n" + mesh;
}

std::string on_cpu(const std::string& commands) {
  return "suffix off\n" + commands + "\nif \"$(is_active(package,gpu))\" then \"suffix on\"";
}

std::vector<RunCase> cases() {
  return {
      {"RigidUnderBarostat",
       {tip4p(), "fix rigid all shake 1e-12 200 0 b 1 a 1", "unfix md",
        "fix md all npt temp 300 300 100 aniso 1 1 200", "neighbor 0.3 bin", "run 12"}},
      {"Triclinic",
       {tip4p(), "change_box all triclinic xy final 2.1 xz final -1.4 yz final 1.7 remap units box",
        kMesh, "run 3"}},
      // With the slab correction, the CPU's energy is wrong: see faults/test_gradients.cpp.
      {"SlabWithNetCharge",
       {"boundary p p f", water(4, 3, 3), "change_box all z delta -3 5 units box", kPairs, kMesh,
        "set atom 1 charge 0.3", "kspace_modify slab nozforce", "run 3"}},
      {"SoftCoresAd", {tip4p(kSoftCores), "kspace_modify diff ad gewald 0.4 mesh 10 8 8", "run 3"}},
      {"OverlayWithLongerCutoff", {tip4p(kOverlay), "run 3"}},
      {"ModelChangesBetweenRuns",
       {tip4p(), "run 0", "bond_coeff 1 450 0.9572", "angle_coeff 1 55 104.52", "run 2"}},
      {"HostLists", {"package gpu ... neigh no", tip4p(), "run 3"}, "neigh no"},
      {"PairsOnCpu", {tip4p(on_cpu(kPairs)), "run 3"}, "pair_style lj/cut/tip4p/long"},
      {"MeshOnCpu", {tip4p(kPairs, on_cpu(kMesh)), "run 3"}, "kspace_style pppm/tip4p"},
  };
}

INSTANTIATE_TEST_SUITE_P(Tip4p, WholeRun, in_both_precisions(on_both_layouts(cases())), run_name);

}  // namespace
}  // namespace tessera::test
