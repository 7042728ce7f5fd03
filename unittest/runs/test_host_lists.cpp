// Lists that LAMMPS builds and the device unpacks, and the lanes an atom of either kind of list.

#include "unittest/runs/whole_run.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

const char* const kTilt =
    "change_box all triclinic xy final 2.1 xz final -1.4 yz final 1.7 remap units box";

const char* const kCutCoulomb = R"(
    kspace_style none
    pair_style lj/charmm/coul/charmm 5.5 6.5
    pair_coeff * * 0.1 2.0)";

const char* const kHybridWithCpuStyle = R"(
    pair_style hybrid lj/cut 2.5 morse/opt 3.0 lj/cut 1.5
    pair_coeff 1 1 lj/cut 1 1.0 1.0
    pair_coeff 1 2 morse/opt 1.0 4.0 1.1
    pair_coeff 2 2 lj/cut 2 0.5 0.9)";

const char* const kMolecularPairs = R"(
    kspace_style none
    pair_style hybrid/molecular lj/cut 6.0 lj/cut 4.0
    pair_coeff * * lj/cut 1 0.05 1.5
    pair_coeff * * lj/cut 2 0.02 2.0)";

RunCase unpacked(const std::string& name, const std::string& keywords,
                 std::vector<std::string> script) {
  script.insert(script.begin(), "package gpu ... " + keywords);
  return {name, script, "package gpu neigh", [](const Simulation& simulation) {
            if (simulation.log_lines("Tessera step:").empty()) return;
            // The memory report names the buffer.
            EXPECT_FALSE(simulation.log_lines("host list").empty());
          }};
}

std::vector<RunCase> cases() {
  const std::string small_melt = melt(4, 3, 3);
  const std::string few_chains = chains(2, 3, 3);
  return {
      unpacked("Melt", "neigh no", {small_melt, "run 20"}),
      unpacked("NeighHybrid", "neigh hybrid tpa 2", {small_melt, "run 10"}),
      unpacked("SpecialBonds", "neigh no tpa 4", {few_chains, kEveryStep, "run 5"}),
      unpacked("DroppedSpecialBonds", "neigh no tpa 32",
               {few_chains, kCutCoulomb, "special_bonds lj/coul 0 1 0.5", "run 5"}),
      unpacked("Exclusions", "neigh no tpa 1",
               {small_melt, "group odd id 1:1000:2",
                "neigh_modify exclude type 1 2 exclude group odd odd", "run 10"}),
      unpacked("SkipLists", "neigh no tpa 8", {small_melt, kHybridWithCpuStyle, "run 20"}),
      unpacked("HybridMolecular", "neigh hybrid", {few_chains, kMolecularPairs, "run 5"}),
      unpacked("BoxUnderCutoff", "neigh no tpa 16", {melt(1, 2, 2), "run 20"}),
      unpacked("MoleculeMeetsItsOwnImage", "neigh no", {chains(1, 2, 2), kEveryStep, "run 5"}),
      unpacked("Triclinic", "neigh no", {ethanol(), kTilt, "run 10"}),
      unpacked("TwoDimensions", "neigh no", {disks(), "run 20"}),
      unpacked("ShrinkWrapped", "neigh no", {"boundary s p s", small_melt, "run 20"}),
      unpacked("NewtonOff", "neigh no", {"newton off", ethanol(), "run 10"}),
      unpacked("Barostat", "neigh no",
               {small_melt, "unfix md", "fix md all npt temp 1.5 1.5 0.5 iso 2 2 1", "run 20"}),
      unpacked("Minimize", "neigh no", {small_melt, "minimize 0 0 5 50", "run 5"}),
      // The device finds its list stale, and unpacks the host's again with atoms outside the box.
      unpacked("DeviceRebuildsAlone", "neigh no",
               {small_melt, "velocity all set 8 0 0 sum yes units box", "neighbor 0.6 bin",
                "neigh_modify every 100 check yes", "run 12"}),
      // Once atoms change ranks, nothing would match them with the CPU's.
      {"WithoutAtomIds", {"package gpu ... neigh no", "atom_modify id no", small_melt, "run 0"}},
      {"LanesOfDeviceList", {"package gpu ... tpa 16", few_chains, kCutCoulomb, "run 5"}},
  };
}

INSTANTIATE_TEST_SUITE_P(HostLists, WholeRun, in_both_precisions(cases()), run_name);

}  // namespace
}  // namespace tessera::test
