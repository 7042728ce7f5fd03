// pppm/gpu and pppm/cg/gpu with each of their options.

#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

const char* const kTilt =
    "change_box all triclinic xy final 3.1 xz final -2.4 yz final 1.7 remap units box";
// LAMMPS wants the style given again once the box has become triclinic.
const char* const kPppm = "kspace_style pppm 1e-4";
// Left to choose g_ewald for diff ad, LAMMPS searches for seconds.
const char* const kAd = "kspace_modify diff ad gewald 0.35";
const char* const kNetCharge = "set atom 1*9 charge 0.3";

// On the step of a flip the CPU's PPPM still has the old box's wave vectors, and its energy is off
// by 4%. Balancing makes it set them up again; the device gets no such help.
const char* const kRefreshCpuMesh =
    R"lmp(if "$(is_active(package,gpu)) == 0" then "fix refresh all balance 1 0.5 shift x 1 1.0")lmp";

std::string slab() { return "boundary p p f\n" + salt() + "change_box all z delta -3 5 units box"; }

std::vector<RunCase> cases() {
  std::vector<RunCase> all = {
      {"Water", {water(), "run 20"}},
      {"RigidWater", {water(), "fix rigid all shake 1e-12 200 0 b 1 a 1", "run 10"}},
      {"UnequalSides", {salt(5, 2, 3), "run 5"}},
      {"Triclinic", {salt(), kTilt, kPppm, "run 10"}},
      {"TriclinicEvenOrder",
       {salt(), kTilt, kPppm, "kspace_modify order 4 mesh 15 16 18", "run 5"}},
      {"Slab", {slab(), "kspace_modify slab 3.0", "run 10"}},
      {"SlabNoZForce", {slab(), "kspace_modify slab nozforce", "run 5"}},
      {"SlabNoZForceAd", {slab(), "kspace_modify slab nozforce mesh 12 12 16", kAd, "run 5"}},
      {"SlabWithNetCharge", {slab(), kNetCharge, "kspace_modify slab 3.0", "run 5"}},
      {"SlabTriclinic",
       {slab(), "change_box all triclinic xy final 3 remap units box", kPppm,
        "kspace_modify slab 3.0", "run 5"}},
      {"SlabOffOrigin",
       {slab(), "change_box all z delta 500 500 remap units box", "kspace_modify slab 3.0",
        "run 5"}},
      {"NetCharge", {salt(), kNetCharge, "run 5"}},
      {"NetChargeUnderBarostat",
       {salt(), kNetCharge, "unfix md", "fix md all npt temp 2000 2000 100 iso 1 1 200", "run 10"}},
      {"FewCharges",
       {salt(), "set group all charge 0", "set atom 5 charge 1", "set atom 150 charge -1",
        "run 5"}},
      {"EvenMesh", {salt(), "kspace_modify mesh 16 12 20", "run 3"}},
      {"OddMesh", {salt(), "kspace_modify mesh 15 9 25", "run 3"}},
      {"OddMeshAd", {salt(), "kspace_modify mesh 15 9 25", kAd, "run 3"}},
      // Waves at the mesh's limit carry weight here, and a real transform treats them specially.
      {"CoarseEvenMesh", {salt(), "kspace_modify mesh 6 8 4 gewald 0.4", "run 3"}},
      {"CoarseEvenMeshAd", {salt(), "kspace_modify mesh 6 8 4 gewald 0.4 diff ad", "run 3"}},
      {"CoarseEvenMeshTriclinic",
       {salt(), kTilt, kPppm, "kspace_modify mesh 6 8 4 gewald 0.4", "run 3"}},
      {"CoarseOddMesh", {salt(), "kspace_modify mesh 5 9 5 gewald 0.4", "run 3"}},
      {"MeshSmallerThanStencil",
       {salt(), kNetCharge, "kspace_modify mesh 3 4 2 gewald 0.2 order 7", "run 3"}},
      {"Barostat",
       {water(), "unfix md", "fix md all npt temp 300 300 100 aniso 1 1 100", "run 15"}},
      {"BarostatAd",
       {salt(), "kspace_modify mesh 12 12 12", kAd, "unfix md",
        "fix md all npt temp 2000 2000 100 aniso 1 1 200", "run 10"}},
      {"TriclinicBarostat",
       {salt(), kTilt, kPppm, "unfix md", "fix md all npt temp 2000 2000 100 tri 1 1 200",
        "run 10"}},
      {"ShearWithFlip",
       {salt(), "change_box all triclinic xy final 8 units box", kPppm,
        "fix shear all deform 1 xy delta 2 remap x units box", kRefreshCpuMesh,
        "variable probe_tilt equal xy", "run 15"}},
      {"ComputeNo", {salt(), "kspace_modify compute no", "run 5"}},
      {"WithCpuPairStyle",
       {salt(), "pair_style lj/cut/coul/long/opt 7.0", "pair_coeff * * 0.1 2.8",
        "pair_modify table 0", "run 10"},
       "pair_style lj/cut/coul/long/opt"},
      {"DevicePairWithCpuMesh",
       {salt(), "kspace_style pppm/stagger 1e-4", "kspace_modify gewald 0.35 mesh 12 12 12",
        "run 10"},
       "kspace_style pppm/stagger"},
      {"SmallChargesLeftOut",
       {slab(), "set atom 1*9 charge 0.25", "set atom 10*12 charge 0",
        "kspace_style pppm/cg 1e-4 0.25", "kspace_modify slab 2.0", "group some id 1:216:3",
        "compute between some group/group all pair no kspace yes",
        "variable probe_fx equal c_between[1]", "variable probe_fz equal c_between[3]", "run 2"}},
      {"SettingsChangeBetweenRuns",
       {salt(), "run 0", "kspace_modify mesh 20 18 24 order 4", "run 0", kAd, "run 0",
        "kspace_style pppm 1e-3", "run 3"}},
      {"GroupGroup",
       {salt(), "group some id 1:216:3", "group others subtract all some",
        "compute between some group/group others kspace yes",
        "variable probe_energy equal c_between/10", "variable probe_fx equal c_between[1]",
        "variable probe_fz equal c_between[3]", "run 10"}},
      {"GroupGroupUnderBarostat",
       {salt(), "group some id 1:216:3", "group others subtract all some",
        "compute between some group/group others pair no kspace yes",
        "variable probe_energy equal c_between/10", "variable probe_fy equal c_between[2]",
        "unfix md", "fix md all npt temp 2000 2000 100 iso 1 1 200", "run 10"}},
  };
  for (const std::string order : {"2", "3", "4", "5", "6", "7"}) {
    const std::string settings = "kspace_modify mesh 16 15 18 gewald 0.35 order " + order;
    all.push_back({"Order" + order + "Ik", {salt(), settings, "run 3"}});
    all.push_back({"Order" + order + "Ad", {salt(), settings + " diff ad", "run 3"}});
  }
  return all;
}

const OnlyInLammpsOf kTiltedSlab(2026, "*/SlabTriclinic_*", "a slab in a triclinic box");

INSTANTIATE_TEST_SUITE_P(Pppm, WholeRun, in_both_precisions(cases()), run_name);

}  // namespace
}  // namespace tessera::test
