// Users take small differences of forces, energies and stresses. With no precision named, those are
// as good as the CPU's, while dynamics stays in mixed precision.

#include <gmock/gmock.h>

#include "unittest/faults/kinds.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::vector<std::string> kSuffixAlone = {"-sf", "gpu"};

Snapshot transcript_of(Simulation&& simulation, const std::string& script) {
  start_transcript();
  simulation.execute(script);
  return read_transcript(simulation);
}

// Prints the change of a value that a command brings about, for the transcript.
std::string change_in(const std::string& value, const std::string& evaluate,
                      const std::string& command) {
  return "\n" + evaluate + "\nvariable before equal $(" + value + ":%.17g)\n" + command + "\n" +
         evaluate + "\nprint '$(" + value + "-v_before:%.17g)' append output/change\n";
}

struct Difference {
  std::string name;
  std::string script;
  // Of the largest value. Cases with steps have the error of a mixed trajectory.
  double tolerance = 1e-6;
};

std::ostream& operator<<(std::ostream& out, const Difference& one) { return out << one.name; }

std::string sampled(const std::string& values, int every) {
  const std::string interval = std::to_string(every);
  return "\nfix samples all ave/time " + interval + " 1 " + interval + " " + values +
         " format ' %.17g' file output/samples\nthermo_style custom step\n" +
         since_2026("finite differences between thermo steps", "",
                    "thermo_style custom step pe press\nthermo " + interval) +
         "\nrun 4";
}

const char* const kSoftMelt = R"(
    pair_style lj/cut/soft 2 0.5 2.5
    pair_coeff 1 1 1 1 1
    pair_coeff * 2 1 1 0.5
    variable nudge equal 1e-7
    variable back equal -1e-7
)";

std::vector<Difference> differences() {
  const std::string crystal = "atom_modify map array\n" + melt(3, 3, 3) + "pair_modify shift yes\n";
  const std::string silicon = R"(
      units metal
      lattice diamond 5.431
      region cells block 0 2 0 2 0 2
      create_box 1 cells
      create_atoms 1 box
      mass 1 28
      pair_style sw
      pair_coeff * * Si.sw Si
      thermo_style custom step pxx
)";
  const std::string nudges = "variable nudge equal 1e-7\nvariable back equal -1e-7\n";
  const std::string probe = "group probe id 1\nthermo_style custom step\n";
  const std::string shift = "displace_atoms probe move 1e-7 0 0 units box";
  return {
      {"ElasticConstant", silicon + change_in("pxx", "minimize 0 1e-10 3 100",
                                              "change_box all x scale 1.000001 remap")},
      {"ForceConstant", crystal + probe + change_in("fx[1]", "run 0", shift)},
      {"ForceConstantAfterDynamics", crystal + probe + "run 2" + change_in("fx[1]", "run 0", shift),
       1e-4},
      {"ForceConstantUnderRespa",
       crystal + probe + "run_style respa 2 2" + change_in("fx[1]", "run 0", shift)},
      {"Rerun",
       crystal + probe + "run 1" +
           change_in("fx[1]",
                     "write_dump all custom frame id x y z modify format float %.17g\n"
                     "rerun frame dump x y z",
                     shift),
       1e-4},
      {"DynamicalMatrix", crystal + "group few id 1:2\n"
                                    "dynamical_matrix few regular 1e-7 file output/matrix"},
      {"NumericalForces",
       crystal + probe + R"(
           fix slope probe numdiff 2 1e-6
           compute slope probe reduce sum f_slope[1])" +
           sampled("c_slope", 2),
       1e-4},
      {"NumericalForcesUnderRespa",
       crystal + probe + R"(
           run_style respa 2 2
           fix slope probe numdiff 2 1e-6
           compute slope probe reduce sum f_slope[1])" +
           sampled("c_slope", 2),
       1e-4},
      {"NumericalVirial",
       crystal + "fix strained all numdiff/virial 2 1e-6" + sampled("f_strained[*]", 2), 1e-4},
      {"BornMatrix",
       ethanol() + R"(
           compute virial all pressure NULL virial
           compute born all born/matrix numdiff 1e-6 virial)" +
           sampled("c_born[*]", 2),
       1e-4},
      {"TestArea", crystal + "compute area all fep/ta 1 xy 1.0000001" + sampled("c_area[1]", 2),
       1e-4},
      {"Lambda",
       crystal + kSoftMelt + "compute change all fep 1 pair lj/cut/soft lambda * 2 v_nudge" +
           sampled("c_change[1]", 1),
       1e-4},
      {"ChargeUnderPppm",
       system_of(Kind::kPppm) + nudges +
           "compute change all fep 300 atom charge 1 v_nudge atom charge 2 v_back" +
           sampled("c_change[1]", 1),
       1e-4},
      {"ChargeUnderEwald",
       system_of(Kind::kEwald) + nudges +
           "group few id 1:3\ncompute change few fep 300 atom charge * v_nudge" +
           sampled("c_change[1]", 1),
       1e-4},
      {"ChargeOfFourSiteWater",
       system_of(Kind::kTip4p) + nudges +
           "group few id 1:3\ncompute change few fep 300 atom charge 1 v_nudge" +
           sampled("c_change[1]", 1),
       1e-4},
      {"Saddle", R"(
           lattice sc 1.05
           region cells block 0 4 0 4 0 4
           create_box 1 cells
           create_atoms 1 box
           mass 1 1
           pair_style lj/cut 2.5
           pair_coeff * * 1 1
           pair_modify shift yes
           displace_atoms all random 1e-6 1e-6 1e-6 1234 units box
           thermo_style custom pe
           minimize 0 1e-8 12 1000
           print '$(pe:%.17g)' file output/energy)",
       1e-4},
  };
}

class DefaultPrecision : public DeviceTest, public testing::WithParamInterface<Difference> {};

const OneRankOnly kSaddle("*/Saddle",
                          "the way down from a saddle depends on the order of the sums");

TEST_P(DefaultPrecision, GivesTheCpusDifference) {
  const auto& [name, script, tolerance] = GetParam();
  const Snapshot expected = transcript_of(Simulation(), script);
  ASSERT_FALSE(expected.empty());
  for (const bool tiles : {false, true}) {
    SCOPED_TRACE(tiles ? "tiles" : "per-atom lists");
    Simulation gpu(kSuffixAlone);
    gpu.choices.tile_lists = tiles;
    expect_close(transcript_of(std::move(gpu), script), expected, {tolerance, tolerance});
  }
}

INSTANTIATE_TEST_SUITE_P(, DefaultPrecision, testing::ValuesIn(differences()),
                         testing::PrintToStringParamName());

class ChangingPrecision : public DeviceTest, public testing::WithParamInterface<Kind> {};

// Each run must find its kernels and buffers, and give what it gives in the named precision.
TEST_P(ChangingPrecision, SuitsEachKindOfTerm) {
  const std::string script =
      system_of(GetParam()) + full_output() +
      "run 0\nrun 3\nrun 0\nrun 3 pre no\ncompute area all fep/ta 1 xy 1.0001" +
      "\nfix area all ave/time 2 1 2 c_area[1]\nrun 4";
  expect_close(transcript_of(Simulation(kSuffixAlone), script),
               transcript_of(Simulation(gpu_arguments(Precision::kDouble)), script), {1e-3, 1e-3});
}

INSTANTIATE_TEST_SUITE_P(, ChangingPrecision, testing::ValuesIn(all_kinds()),
                         testing::PrintToStringParamName());

using PrecisionLog = DeviceTest;

TEST_F(PrecisionLog, SaysWhatRanInWhich) {
  Simulation gpu(kSuffixAlone);
  gpu.execute(melt(3, 3, 3) + R"(
      minimize 0 0 2 10
      run 2
      run 0
      fix swaps all atom/swap 10 2 71 1.0 types 1 2
      run 20)");
  EXPECT_THAT(
      gpu.log_lines("Tessera precision:"),
      ElementsAre("Tessera precision: double", "Tessera precision: mixed",
                  "Tessera precision: double", "Tessera precision: mixed",
                  HasSubstr("double for the differences that fixes and computes took on 2 steps")));
}

TEST_F(PrecisionLog, NamedMixedPrecisionAdvisesOnMinimizations) {
  for (const Precision precision : {Precision::kMixed, Precision::kDouble}) {
    Simulation gpu(gpu_arguments(precision));
    gpu.execute(melt(3, 3, 3) + "minimize 0 0 2 10\nminimize 0 0 2 10");
    EXPECT_EQ(gpu.log_lines("precision auto").size(), precision == Precision::kMixed ? 1U : 0U);
    EXPECT_THAT(gpu.log_lines("WARNING"), IsEmpty());
    EXPECT_THAT(gpu.log_lines("Tessera precision:"), IsEmpty());
  }
}

// One more atom, this far from the first of a lattice.
std::string overlapping(const std::string& distance) {
  return R"(
      lattice fcc 0.7
      region cells block 0 3 0 3 0 3
      create_box 2 cells
      create_atoms 1 box
      create_atoms 2 single $(0.8*)" +
         distance + ") $(0.5*" + distance + ") $(0.3*" + distance +
         R"() units box
      mass * 1
      pair_style lj/cut 2.5
      pair_coeff * * 1 1
      neigh_modify delay 0 every 1 check yes)" +
         thermo_output() + "thermo 100\n";
}

std::vector<Difference> overlaps() {
  const std::string limited = "fix md all nve/limit 0.05\n";
  // Each run has one row of output, so that the first does not hide the others.
  const std::string last_row = "\nrun 0\nprint '$(pe:%.17g) $(temp:%.17g)' file output/last";
  return {
      {"Minimize", overlapping("0.002") + "minimize 0 0 8 100" + last_row, 1e-3},
      {"Limited", overlapping("0.002") + limited + "run 15" + last_row, 1e-4},
      {"LimitedFromFarCloser", overlapping("1e-5") + limited + "run 15" + last_row, 1e-4},
      {"LimitedAndOffloaded",
       overlapping("0.002") + limited + "fix nothing all external pf/array 1\nrun 15" + last_row,
       1e-4},
      // The two do not feel each other until step 3.
      {"InMidRun", overlapping("0.002") + limited + R"(
           pair_coeff * 2 0 1
           variable strength equal step>=3
           fix grow all adapt 1 pair lj/cut epsilon * 2 v_strength
           run 15)" + last_row,
       1e-4},
  };
}

class Overlap : public DeviceTest, public testing::WithParamInterface<Difference> {};

TEST_P(Overlap, ComesApartAsOnTheCpu) {
  const auto& [name, script, tolerance] = GetParam();
  const Snapshot expected = transcript_of(Simulation(), script);
  for (const auto& arguments : {kSuffixAlone, gpu_arguments(Precision::kMixed)}) {
    expect_close(transcript_of(Simulation(arguments), script), expected, {tolerance, tolerance});
  }
}

INSTANTIATE_TEST_SUITE_P(, Overlap, testing::ValuesIn(overlaps()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace tessera::test
