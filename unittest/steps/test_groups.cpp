// The parts of compute group/group that are more than a sum over pairs.

#include <gmock/gmock.h>

#include <sstream>

#include "unittest/steps/trajectory.h"
#include "unittest/support/ranks.h"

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
  // The host evaluates the variable in the middle of each step.
  RunCase feedback = long_range("MeshFeedsAForce", R"(
      variable push equal 0.01*c_overlapping[1]
      fix push some addforce v_push 0 0)");
  feedback.check = {};
  RunCase again = long_range("MeshInARerun", "", R"(
      dump frames all custom 5 frames.dump id x y z
      dump_modify frames format float %.17g
      run 10
      undump frames
      rerun frames.dump dump x y z)");
  again.check = {};
  return {
      feedback,
      again,
      {"FourSiteWaterOnTheHost",
       {water(3, 3, 3), kTwoGroups, R"(
          pair_style hybrid lj/cut/tip4p/long 1 2 1 1 0.15 4
          pair_coeff * * lj/cut/tip4p/long 0 1
          pair_coeff 1 1 lj/cut/tip4p/long 0.15 3.15
          pair_modify table 0
          kspace_style pppm/tip4p 1e-3
          compute between odd group/group even pair no kspace yes)",
        thermo_output("c_between c_between[*]"), "run 10"}},
      long_range("Mesh", "kspace_modify mesh 9 10 12 order 4 gewald 0.35"),
      long_range("TiltedMesh", tilt + mesh),
      long_range("MeshOfSlab", open + mesh + "kspace_modify slab 2.5"),
      // The CPU's own pppm/cg gives another energy than its pppm, for the same charges.
      long_range("MeshOfLargeCharges",
                 "if $(is_active(package,gpu)) then 'kspace_style pppm/cg 1e-3' else 'kspace_style "
                 "pppm 1e-3'"),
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
      long_range("EwaldWithoutZForce", open + ewald + "kspace_modify slab 2.5 slab nozforce"),
      long_range("EwaldUnderBarostat", ewald + barostat),
  };
}

INSTANTIATE_TEST_SUITE_P(LongRangeGroups, Trajectory, in_double(long_range_cases()), run_name);

std::string alloy() {
  return R"(
      units metal
      atom_style molecular
      lattice fcc 3.6 origin 0.1 0.1 0.1
      region cells block 0 3 0 3 0 3
      create_box 2 cells
      create_atoms 1 box
      set atom 20*70 type 2
      mass * 60
      displace_atoms all random 0.2 0.2 0.2 4001 units box
      velocity all create 1500 4002 loop geom
      neighbor 0.4 bin
      neigh_modify every 1 delay 0 check yes
      fix md all nve
)" + std::string(kTwoGroups);
}

// An eam/fs file without pair potentials, so that an atom's energy is its embedding energy.
std::string only_embedding() {
  constexpr int points = 50;
  std::ostringstream file;
  const auto tabulate = [&](double step, auto function) {
    for (int k = 0; k < points; ++k) file << function(k * step) << "\n";
  };
  file << "\n\n\n2 A B\n" << points << " 1 " << points << " 0.1 4.0\n";
  for (const double element : {1, 2}) {
    file << "1 60 3.6 fcc\n";
    tabulate(1, [&](double density) { return element * density * (0.02 * density - 1); });
    for (const double other : {1, 3})
      tabulate(0.1,
               [&](double r) { return r < 4 ? 0.05 * (element + other) * (4 - r) * (4 - r) : 0; });
  }
  for (int pair = 0; pair < 3; ++pair) tabulate(0.1, [](double /*r*/) { return 0; });
  write_shared_file("embedding.eam.fs", file.str());
  return "embedding.eam.fs";
}

// With EAM the CPU's compute depends on the order of its lists. So the device's is compared with
// what the CPU gives in other ways: `energy`, and the total force on the odd atoms.
RunCase embedded(const std::string& name, const std::string& commands, const std::string& compute,
                 const std::string& energy) {
  const auto variables = [](const std::string& formula, const std::string& force) {
    return " 'variable energy equal " + formula + "' 'variable x equal " + force +
           "[1]' 'variable z equal " + force + "[3]'";
  };
  return {name,
          {alloy(), commands, "compute pull odd reduce sum fx fy fz",
           "if $(is_active(package,gpu)) then 'compute rest odd group/group even' 'compute it " +
               compute + "'" + variables("c_it", "c_rest") + " else" + variables(energy, "c_pull"),
           thermo_output("v_energy v_x v_z"), "thermo 5\nrun 10"},
          "",
          expect_atoms_stay};
}

std::vector<RunCase> embedded_cases() {
  const std::string whole = "all group/group all";
  const std::string shares = R"(
      compute own all pe/atom
      compute near all coord/atom cutoff 4
      compute odd all coord/atom cutoff 4 group odd
      variable share atom c_own*ternary(gmask(odd),c_near-c_odd,c_odd)/c_near
      compute shares all reduce sum v_share
      set group odd mol 1
      pair_style eam/fs
      pair_coeff * * )";
  return {
      embedded("Eam", "pair_style eam\npair_coeff 1 1 Cu_u3.eam\npair_coeff 2 2 Ni_u3.eam", whole,
               "pe"),
      embedded("EamAlloy",
               "pair_style eam/alloy\npair_coeff * * CuNi.eam.alloy Cu Ni\nneigh_modify exclude "
               "type 1 1",
               whole, "pe"),
      embedded("EamFs", "pair_style eam/fs\npair_coeff * * AlFe_mm.eam.fs Al Fe", whole, "pe"),
      embedded("EamInHybrid", R"(
          pair_style hybrid/scaled 0.7 eam/alloy 1.2 lj/cut 4
          pair_coeff * * eam/alloy CuNi.eam.alloy Cu NULL
          pair_coeff * 2 lj/cut 0.1 2.2)",
               whole, "pe"),
      embedded("SharesOfEmbedding", shares + only_embedding() + " A B", "odd group/group even",
               "c_shares"),
      embedded("SharesBetweenMolecules", shares + only_embedding() + " A B",
               whole + " molecule inter", "c_shares"),
  };
}

INSTANTIATE_TEST_SUITE_P(EmbeddedGroups, Trajectory, in_double(embedded_cases()), run_name);

using Groups = DeviceTest;

TEST_F(Groups, LogSaysThatEamDiffersFromTheCpu) {
  Simulation gpu({"-sf", "gpu"});
  gpu.execute(alloy() + "pair_style eam\npair_coeff * * Cu_u3.eam\nrun 0");
  EXPECT_THAT(gpu.log(), Not(HasSubstr("gives the true force")));
  gpu.execute("compute between odd group/group even\nrun 0");
  EXPECT_THAT(gpu.log(), HasSubstr("gives the true force"));
}

TEST_F(Groups, AnalyticGradientIsRefusedAsOnTheCpu) {
  Simulation gpu({"-sf", "gpu"});
  EXPECT_THAT(gpu.error_from(charged_groups() + "kspace_modify diff ad\n" +
                             thermo_output("c_itself") + "\nrun 1"),
              HasSubstr("diff ad with compute group/group"));
}

}  // namespace
}  // namespace tessera::test
