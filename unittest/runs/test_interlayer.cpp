// The potentials between layers, on rumpled sheets of graphene and h-BN.

#include <gmock/gmock.h>

#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/snapshot.h"

namespace tessera::test {
namespace {

const OnlyWithPackage kPackage("INTERLAYER", "*Layers*");

// Three sheets, of which the middle one is carbon (type 3) and the others are h-BN. A cell has 12
// atoms.
std::string sheets(const std::string& cells = "0 4 0 2") {
  std::string basis;
  for (const char* z : {"0.1", "0.43", "0.76"}) {
    for (const char* xy : {"0 0", "0.5 0.1667", "0.5 0.5", "0 0.6667"})
      basis += std::string(" basis ") + xy + " " + z;
  }
  return R"(
      units metal
      atom_style full
      lattice custom 1 a1 2.48 0 0 a2 0 4.3 0 a3 0 0 10)" +
         basis + "\nregion cells block " + cells + R"( 0 1
      create_box 4 cells bond/types 1 extra/bond/per/atom 4 extra/special/per/atom 30
      create_atoms 3 box basis 1 1 basis 2 2 basis 3 1 basis 4 2 basis 9 2 basis 10 1 basis 11 2 basis 12 1
      mass * 12
      variable sheet atom ceil(z/3.3)
      set group all mol v_sheet
      set type 1 charge 0.42
      set type 2 charge -0.42
      group carbon type 3
      displace_atoms carbon move 0.4 0.9 0 units box
      displace_atoms all random 0.08 0.08 0.15 5001 units box
      velocity all create 1500 5002 loop geom
      neighbor 0.5 bin
      neigh_modify every 1 delay 0 check yes
      fix md all nve
)";
}

std::string alone(const std::string& style, const std::string& settings, const std::string& file) {
  return "pair_style hybrid/overlay " + style + " " + settings + "\npair_coeff * * " + style + " " +
         file + "\ncompute terms all pair " + style + R"(
      variable probe_dispersion equal c_terms[1]
      variable probe_repulsion equal c_terms[2])";
}

std::string ilp(const std::string& settings = "7") {
  return alone("ilp/graphene/hbn", settings, "BNCH.ILP B N C H");
}

// The vacancies leave atoms with two bonds, one and none. Hydrogen has shorter ones.
const char* const kDefects = R"(
    variable gone atom (31*x+57*y+13*z+100)%1<0.3
    group gone variable gone
    delete_atoms group gone
    set type 3 type/ratio 4 0.2 5003)";

const char* const kWholeModel = R"(
    pair_style hybrid/overlay rebo tersoff ilp/graphene/hbn 7 coul/shield 6.5
    pair_coeff * * rebo CH.rebo NULL NULL C NULL
    pair_coeff * * tersoff BNC.tersoff B N NULL NULL
    pair_coeff * * ilp/graphene/hbn BNCH.ILP B N C H
    pair_coeff 1 1*2 coul/shield 0.7
    pair_coeff 2 2 coul/shield 0.69 5)";

// Within and between the sheets.
const char* const kBonds = R"(
    bond_style zero
    bond_coeff 1
    group some id 1:1000:3
    create_bonds many some all 1 1.3 1.42
    create_bonds many some some 1 3.2 3.5)";

std::vector<RunCase> layer_cases() {
  const std::string tilt =
      "change_box all triclinic xy final 0.6 xz final -1 yz final 1 remap units box";
  return {
      {"WholeModel", {sheets(), kWholeModel, "run 20"}},
      {"Defects", {sheets(), kDefects, ilp(), "run 3"}},
      {"Crespi",
       {sheets(), kDefects, alone("kolmogorov/crespi/full", "7 1", "CH_taper.KC C C C H"),
        "run 3"}},
      {"CrespiShifted", {sheets(), alone("kolmogorov/crespi/full", "6", "CH.KC C C C H"), "run 0"}},
      {"TiltedBarostat",
       {sheets(), tilt, kWholeModel, "unfix md\nfix md all npt temp 900 900 0.1 tri 0 0 0.2",
        "run 4"}},
      {"OneCell", {sheets("0 1 0 1"), ilp("8 0"), "run 2"}},
  };
}

std::vector<RunCase> option_cases() {
  return {
      {"SpecialPairs",
       {sheets(), "pair_style zero 4\npair_coeff * *", kBonds,
        "special_bonds lj 0 1 1 coul 0 0.3 0.6",
        "pair_style hybrid/overlay ilp/graphene/hbn 6 coul/shield 6 0",
        "pair_coeff * * ilp/graphene/hbn BNCH.ILP B N C H\npair_coeff * * coul/shield 0.7",
        "run 2"}},
      {"Exclusions",
       {sheets(), ilp(), "group some id 1:1000:3\nneigh_modify exclude group some some", "run 2"}},
      {"NullType",
       {sheets(), "pair_style hybrid/overlay ilp/graphene/hbn 7 zero 3",
        "pair_coeff * * zero\npair_coeff * * ilp/graphene/hbn BNCH.ILP NULL N C H", "run 0"}},
      {"HostLists",
       {"package gpu ... neigh no", sheets(), kWholeModel, "run 0"},
       "package gpu neigh"},
      {"Minimize", {sheets(), kWholeModel, "minimize 0 0 3 10"}},
      {"Perturbation",
       {sheets(), kWholeModel, "variable more equal 0.1",
        "compute change all fep 300 atom charge 1 v_more\nvariable probe equal c_change[1]",
        "run 2"}},
      {"ShieldBetweenGroups",
       {sheets(), "pair_style coul/shield 7\npair_coeff * * 0.7", "group boron type 1",
        "compute pairs boron group/group all\nvariable probe equal c_pairs", "run 2"}},
      {"ShiftedShield",
       {sheets(), "pair_style coul/shield 7 0\npair_coeff * * 0.7\npair_modify shift yes", "run 0"},
       "without the taper"},
  };
}

INSTANTIATE_TEST_SUITE_P(Layers, WholeRun, in_both_precisions(layer_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(LayersWithOptions, WholeRun, in_double(option_cases()), run_name);

Snapshot after_steps(Simulation&& simulation, const std::string& potential) {
  simulation.execute(sheets() + potential);
  observe(simulation);
  simulation.execute("run 3");
  return take_snapshot(simulation);
}

class FlatLayers : public DeviceTest, public testing::WithParamInterface<Precision> {};

// The CPU's per-atom virial depends on the origin. That of the full form does not, and where no
// atom has a bond the two forms have the same forces.
TEST_P(FlatLayers, FollowCpuWithTheVirialsOfTheFullForm) {
  const std::string flat = R"(
      pair_style hybrid/overlay kolmogorov/crespi/z 7
      pair_coeff * * none
      pair_coeff 1*2 3 kolmogorov/crespi/z CC.KC C C C C)";
  const std::string full = R"(
      pair_style hybrid/overlay kolmogorov/crespi/full 7
      pair_coeff * * kolmogorov/crespi/full CC.KC-full C C C C
      group nitride type 1 2
      neigh_modify exclude group nitride nitride exclude group carbon carbon)";
  Snapshot expected = after_steps(Simulation(), flat);
  expected["atom stress"] = after_steps(Simulation(), full).at("atom stress");
  expect_close(after_steps(Simulation(resident_arguments(GetParam())), flat), expected,
               single_point_tolerance(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Crespi, FlatLayers, both_precisions(),
                         [](const auto& info) { return "_" + testing::PrintToString(info.param); });

class BadLayers : public DeviceTest {
 protected:
  static void expect_cpu_error(const std::string& change, const std::string& message) {
    for (const auto& arguments : {std::vector<std::string>{}, gpu_arguments(Precision::kMixed)}) {
      EXPECT_THAT(Simulation(arguments).error_from(sheets() + ilp() + "\n" + change + "\nrun 0"),
                  testing::HasSubstr(message));
    }
  }
};

const OneRankOnly kErrors("BadLayers.*", "the CPU's error is that of one rank");

TEST_F(BadLayers, FourBonds_Double) {
  expect_cpu_error("create_atoms 3 single 1.24 1.4 1.5 units box\nset atom 97 mol 1",
                   "too many neighbors");
}

TEST_F(BadLayers, BondsInLine_Double) {
  expect_cpu_error(R"(
      delete_atoms group all
      create_atoms 3 single 1 1 1 units box
      create_atoms 3 single 2.5 1 1 units box
      create_atoms 3 single 4 1 1 units box)",
                   "normal vector is zero");
}

}  // namespace
}  // namespace tessera::test
