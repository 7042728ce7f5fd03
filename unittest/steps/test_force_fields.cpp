// The bonded styles of class 2, DREIDING, UFF and AMBER, beyond what their YAML files check.

#include <gmock/gmock.h>

#include <array>

#include "lammps.h"
#include "library.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const char* const kClass2Bonds = R"(
    bond_style class2
    bond_coeff * 1.09 345 -690 840
    bond_coeff 1 1.48 300 -500 680
)";

const char* const kClass2Angles = R"(
    angle_style class2
    angle_coeff * 110 41 -10 5
    angle_coeff * bb 3.4 1.5 1.1
    angle_coeff * ba 20 11 1.5 1.1
)";

const char* const kClass2Dihedrals = R"(
    dihedral_style class2
    dihedral_coeff * 0.3 20 0.2 -70 -0.15 0
    dihedral_coeff * mbt -1.5 -0.4 0.3 1.5
    dihedral_coeff * ebt 0.2 0.25 -0.1 0.08 0.06 0.2 1.1 1.4
    dihedral_coeff * at -0.25 0.1 -0.1 0.3 0.45 -0.2 111 108
    dihedral_coeff * aat -1.6 111 108
    dihedral_coeff * bb13 2.5 1.1 1.4
)";

const char* const kClass2Impropers = R"(
    improper_style class2
    improper_coeff * 7 10
    improper_coeff * aa 0.3 -0.5 1.2 108 110 112
)";

const char* const kHybrids = R"(
    bond_style hybrid morse nonlinear fene/expand
    bond_coeff 1 morse 80 1.8 1.48
    bond_coeff 2 nonlinear 80 1.09 0.5
    bond_coeff 3 fene/expand 90 1.5 1 0.75 0.3
    angle_style hybrid cosine/squared fourier
    angle_coeff 1 cosine/squared 50 109.5
    angle_coeff 2 fourier 100 0.34 0.37 0.28
    dihedral_style hybrid fourier nharmonic
    dihedral_coeff 1 fourier 6 0.2 3 0 0.1 1 35 0.3 0 60 0.15 3 -110 0.05 9 180 0.1 -1 40
    dihedral_coeff 2 nharmonic 9 0.1 -0.2 0.3 0.4 -0.1 0.2 0.1 -0.3 0.05
    improper_style hybrid fourier
    improper_coeff 1 fourier 3 1 -1 0.4 1
    timestep 0.5
)";

// Its types have series of different lengths.
const char* const kDreiding = R"(
    bond_style morse
    bond_coeff * 70 2.2 1.05
    bond_coeff 1 70 2.2 1.48
    angle_style cosine/periodic
    angle_coeff 1 100 -1 3
    angle_coeff 2 100 1 3
    dihedral_style fourier
    dihedral_coeff 1 1 0.2 2 180
    dihedral_coeff 2 2 0.2 1 10 0.3 4 0
    improper_style umbrella
    improper_coeff 1 10 54
)";

std::string class2() {
  return ethanol() + kClass2Bonds + kClass2Angles + kClass2Dihedrals + kClass2Impropers;
}

std::string run_with(const std::string& stress) {
  return "compute energy all pe/atom\ncompute stress all " + stress +
         full_output("ebond eangle edihed eimp", "c_energy c_stress[*]") + "run 50";
}

std::vector<RunCase> force_fields() {
  const std::string run = run_with("stress/atom NULL virial");
  const std::string centroid = run_with("centroid/stress/atom NULL bond angle dihedral improper");
  return {
      {"Class2", {class2(), run}},
      {"Class2Centroid", {class2(), centroid}},
      {"Hybrids", {ethanol(), kHybrids, run}},
      {"HybridsCentroid", {ethanol(), kHybrids, centroid}},
      {"LongerSeriesBetweenRuns",
       {ethanol(), kDreiding, full_output("edihed"), "run 20",
        "dihedral_coeff 1 2 0.2 2 180 0.1 7 30\nrun 30"}},
  };
}

// Commands that reach into a bonded style or its topology.
std::vector<RunCase> host_commands() {
  const std::string run = full_output("bonds ebond eangle") + "run 50";
  return {
      {"LocalValues",
       {ethanol(), kDreiding,
        "compute bonds all bond/local engpot force\ncompute angles all angle/local eng",
        "compute sums all reduce sumsq c_bonds[*] c_angles inputs local",
        thermo_output("c_sums[*]"), "run 30"}},
      {"AdaptedCoefficients",
       {ethanol(), kDreiding, "variable depth equal ramp(70,40)\nvariable k equal ramp(11,5)",
        "fix adapt all adapt 2 bond morse d0 1*2 v_depth angle cosine/periodic k 1 v_k", run}},
      {"BreakingBonds",
       {ethanol(), kDreiding, "dihedral_style none\npair_style lj/cut 6\npair_coeff * * 0.02 0.8",
        "fix break all bond/break 5 2 1.12", run},
       on_several_ranks("fix break"),
       [](const Simulation& simulation) {
         EXPECT_LT(lammps_get_thermo(simulation.lammps(), "bonds"), 80);
       }},
  };
}

INSTANTIATE_TEST_SUITE_P(ForceFields, Trajectory, in_both_precisions(force_fields()), run_name);
INSTANTIATE_TEST_SUITE_P(BondedCommands, Trajectory, in_double(on_both_layouts(host_commands())),
                         run_name);

using Shape = std::array<const char*, 4>;

// Exact in binary, since the CPU's floors would magnify its round-off.
constexpr Shape kInLine{"0 0 0", "1 0 0", "3 0 0", "4 0 0"};
constexpr Shape kTrans{"0 1 0", "0 0 0", "2 0 0", "2 -1 0"};
constexpr Shape kCis{"0 1 0", "0 0 0", "2 0 0", "2 1 0"};

constexpr Shape kAlmostInLine{"0 0.0004 0", "1 0 0", "2.25 0 0", "3 0.5 1"};
constexpr Shape kFlatAroundFirst{"0 0 0", "1.25 0 0", "-0.5 1 0", "-0.75 -1 0"};
constexpr Shape kFlatAroundSecond{"1.25 0 0", "0 0 0", "-0.5 1 0", "-0.75 -1 0"};
constexpr Shape kAlmostUpright{"0 0 0", "1.25 0 0", "-0.5 1 0", "-0.0003 -0.0003 1"};
constexpr Shape kNoPlane{"0 0 0", "1 0.0003 0", "-1.25 0 0", "0.25 0.5 1"};
// Gives the errors a scale where the other shapes feel no force.
constexpr Shape kOrdinary{"-0.4 1 0.3", "0 0 0", "1.4 0.1 0", "2 0.4 1.1"};

struct Degenerate {
  std::string style;
  std::vector<Shape> shapes;
};

// One group of the style's kind for each shape.
std::string groups_of(const Degenerate& degenerate) {
  const std::string first = words(degenerate.style)[0];
  const std::string kind = first.substr(0, first.find('_'));
  std::string script = "units real\natom_style molecular\nregion box block -8 8 -8 8 -8 8\n";
  script += "create_box 1 box " + kind + "/types 1 extra/" + kind + "/per/atom 1\n";
  script += "mass 1 12\npair_style zero 4\npair_coeff * *\n" + degenerate.style + "\n";
  std::vector<Shape> shapes = degenerate.shapes;
  shapes.push_back(kOrdinary);
  int id = 0;
  for (const Shape& shape : shapes) {
    std::string members;
    for (int k = 0; k < (kind == "angle" ? 3 : 4); ++k) {
      script.append("create_atoms 1 single ").append(shape[k]).append(" units box\n");
      members += " " + std::to_string(++id);
    }
    script.append("create_bonds single/").append(kind).append(" 1").append(members);
    script.append(" special no\n");
  }
  return script;
}

Snapshot evaluated(Simulation&& simulation, const std::string& script) {
  simulation.execute(script);
  observe(simulation);
  simulation.execute("run 0 post no");
  return take_snapshot(simulation);
}

class DegenerateShapes : public DeviceTest, public testing::WithParamInterface<Precision> {};

TEST_P(DegenerateShapes, GetTheCpuForces) {
  const std::vector<Shape> straight{kInLine, kAlmostInLine};
  const std::vector<Shape> chains{kInLine, kTrans, kCis};
  const std::vector<Shape> stars{kFlatAroundFirst, kAlmostUpright, kNoPlane};
  const Degenerate cases[] = {
      {kClass2Angles, straight},
      {"angle_style cosine\nangle_coeff 1 5", straight},
      {"angle_style cosine/periodic\nangle_coeff 1 50 1 4", straight},
      {kClass2Dihedrals, chains},
      {"dihedral_style fourier\ndihedral_coeff 1 2 0.2 1 10 0.3 4 50", chains},
      {"dihedral_style multi/harmonic\ndihedral_coeff 1 1 -2 0.5 3 -1", chains},
      {kClass2Impropers, {kFlatAroundSecond}},
      // The CPU skips this part, which it could not evaluate.
      {"improper_style class2\nimproper_coeff 1 0 0\nimproper_coeff 1 aa 0 0 0 0 0 0", {kInLine}},
      {"improper_style umbrella\nimproper_coeff 1 10 0", stars},
      {"improper_style fourier\nimproper_coeff 1 3 1 -1 0.4 1", stars},
  };
  for (const Degenerate& degenerate : cases) {
    SCOPED_TRACE(degenerate.style);
    const std::string script = groups_of(degenerate);
    expect_close(evaluated(Simulation(gpu_arguments(GetParam())), script),
                 evaluated(Simulation(), script), single_point_tolerance(GetParam()));
  }
}

INSTANTIATE_TEST_SUITE_P(Bonded, DegenerateShapes, both_precisions(), [](const auto& info) {
  return "In_" + testing::PrintToString(info.param);
});

Snapshot written_table(Simulation&& simulation) {
  start_transcript();
  simulation.execute(ethanol() + kDreiding + "dihedral_write 2 7 output/table TORSION");
  wait_for_all_ranks();
  return read_transcript(simulation);
}

using DihedralWrite = DeviceTest;

// Its forces are differences of energies, with a step that a float cannot resolve.
TEST_F(DihedralWrite, GivesTheCpuTableInMixedPrecision) {
  const Snapshot expected = written_table(Simulation());
  ASSERT_EQ(expected.size(), 4U);
  expect_close(written_table(Simulation(gpu_arguments(Precision::kMixed))), expected, {1e-6, 1e-6});
}

using Class2 = DeviceTest;

TEST_F(Class2, ImpropersRefuseNewBondsAsOnTheCpu) {
  Simulation gpu(gpu_arguments(Precision::kMixed));
  EXPECT_THAT(gpu.error_from(class2() + "fix join all bond/create 1 1 1 2.0 1\nrun 0"),
              testing::HasSubstr("Cannot yet use fix bond/create with improper style class2"));
}

}  // namespace
}  // namespace tessera::test
