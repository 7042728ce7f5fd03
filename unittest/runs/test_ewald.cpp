// ewald/gpu with each of its options.

#include "unittest/runs/whole_run.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

const char* const kEwald = "kspace_style ewald 1e-4";
const char* const kNetCharge = "set atom 1*9 charge 0.3";

// 96 atoms.
std::string small_salt() { return salt(3, 2, 2); }

std::vector<RunCase> cases() {
  return {
      // More atoms than one warp takes, and more waves along z.
      {"LongBoxWithNetCharge", {salt(2, 2, 17), kNetCharge, kEwald, "run 0"}},
      // The waves outgrow the room that they had at the start.
      {"ExpandingBox",
       {small_salt(), kEwald, "unfix md", "fix md all nph x -3e4 -3e4 40 y 1 1 400", "run 12"}},
      // The length along x stays, since its last bit decides the CPU's waves.
      {"TriclinicBarostat",
       {small_salt(),
        "change_box all triclinic xy final 3.1 xz final -2.4 yz final 1.7 remap units box", kEwald,
        "unfix md", "fix md all npt temp 2000 2000 100 y 1 1 200 z 1 1 200 xy 0 0 200 yz 0 0 200",
        "run 5"}},
      {"SlabWithNetCharge",
       {"boundary p p f", small_salt(), "change_box all z delta -3 5 units box", kNetCharge, kEwald,
        "kspace_modify slab 2.0", "run 2"}},
      {"GivenLimitsAndGroupGroup",
       {small_salt(), kEwald, "kspace_modify kmax/ewald 7 2 3", "group some id 1:96:3",
        "group others subtract all some", "compute between some group/group others kspace yes",
        "variable probe_energy equal c_between/10", "variable probe_fx equal c_between[1]",
        "unfix md", "fix md all npt temp 2000 2000 100 iso 1 1 200", "run 3"}},
      {"ChargesChange",
       {"package gpu ... step offload", small_salt(), kEwald, "group few id 1:9",
        "variable charge equal ramp(0.2,3)", "fix grow few adapt 1 atom charge v_charge", "run 3"},
       "step offload"},
  };
}

INSTANTIATE_TEST_SUITE_P(Ewald, WholeRun, in_both_precisions(cases()), run_name);

}  // namespace
}  // namespace tessera::test
