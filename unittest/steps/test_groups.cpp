// The parts of compute group/group that are more than a sum over pairs.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

using testing::HasSubstr, testing::Not;

void expect_atoms_stay(const Simulation& simulation) {
  EXPECT_THAT(simulation.log(), Not(HasSubstr("All atoms came to the host")));
}

// The groups have net charges. Two overlap, and one lies in a corner, which some ranks lack.
std::string charged_groups() {
  return salt(2, 2, 2) + R"(
      group some id 1:64:3
      group others subtract all some
      group first id 1:21
      compute apart some group/group others kspace yes
      compute overlapping first group/group some pair no kspace yes
      compute unbounded first group/group all pair no kspace yes boundary no
      compute itself some group/group some pair no kspace yes
)";
}

RunCase long_range(const std::string& name, const std::string& commands,
                   const std::string& run = "run 10") {
  return {name,
          {charged_groups(), commands,
           thermo_output("c_apart c_apart[*] c_overlapping c_overlapping[*] c_unbounded "
                         "c_unbounded[*] c_itself"),
           "thermo 5", run},
          "",
          expect_atoms_stay};
}

std::vector<RunCase> long_range_cases() {
  const std::string ewald = "kspace_style ewald 1e-3\n";
  const std::string tilt = "change_box all triclinic xy final 2 yz final -1 remap units box\n";
  const std::string open = "change_box all z delta -4 4 boundary p p f units box\n";
  const std::string mesh = "kspace_style pppm 1e-3\n";
  const std::string barostat = "unfix md\nfix md all npt temp 2000 2000 100 aniso 1 1 200";
  RunCase dumped = long_range("MeshBesideADump", "dump atoms all custom 5 output/atoms id fx c_ke");
  dumped.script.insert(dumped.script.begin() + 1, "compute ke all ke/atom");
  dumped.script.insert(dumped.script.begin() + 3, "dump_modify atoms sort id format float %.15g");
  dumped.check = {};
  return {
      long_range("Mesh", "kspace_modify mesh 9 10 12 order 4 gewald 0.35"),
      long_range("TiltedMesh", tilt + mesh),
      long_range("MeshOfSlab", open + mesh + "kspace_modify slab 2.5"),
      long_range("MeshWithoutZForce", open + mesh + "kspace_modify slab nozforce"),
      long_range("MeshUnderBarostat", barostat),
      long_range("MeshChanges", "", "run 5\nkspace_modify mesh 8 12 10 order 3\nrun 5"),
      long_range("MeshOfDynamicGroup", R"(
          region left block INF 5 INF INF INF INF units box
          group first clear
          group first dynamic all region left every 1
          uncompute overlapping
          uncompute unbounded
          compute overlapping some group/group first pair no kspace yes
          compute unbounded all group/group first pair no kspace yes boundary no)"),
      dumped,
      long_range("Ewald", ewald),
      long_range("TiltedEwald", tilt + ewald),
      long_range("EwaldOfSlab", open + ewald + "kspace_modify slab 2.5"),
      long_range("EwaldUnderBarostat", ewald + barostat),
  };
}

INSTANTIATE_TEST_SUITE_P(LongRangeGroups, Trajectory, in_double(long_range_cases()), run_name);

using Groups = DeviceTest;

TEST_F(Groups, AnalyticGradientIsRefusedAsOnTheCpu) {
  Simulation gpu({"-sf", "gpu"});
  EXPECT_THAT(gpu.error_from(charged_groups() + "kspace_modify diff ad\n" +
                             thermo_output("c_itself") + "\nrun 1"),
              HasSubstr("diff ad with compute group/group"));
}

}  // namespace
}  // namespace tessera::test
