// Histograms of per-atom values follow the CPU, and download no field of the atoms.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

using testing::HasSubstr, testing::Not;

const char* const kInputs = R"(
    compute ke all ke/atom
    compute pe odd pe/atom
    compute stress all stress/atom NULL
    compute near all coord/atom cutoff 1.5
    variable speed atom sqrt(vx^2+vy^2+vz^2)
    variable whole atom id%7
)";

std::string histogram(const std::string& name, const std::string& arguments,
                      const std::string& style = "all ave/histo") {
  return "fix " + name + " " + style + " " + arguments + " mode vector file output/" + name + "\n";
}

std::string weighted(const std::string& name, const std::string& arguments) {
  return histogram(name, arguments, "odd ave/histo/weight");
}

// The log advises fewer fields, or other inputs, if any reader has downloaded some.
void expect_no_download(const Simulation& simulation) {
  EXPECT_THAT(simulation.log(), Not(HasSubstr("less often, or with")));
}

RunCase binned(const std::string& name, const std::string& commands,
               const std::string& columns = "") {
  return {name,
          {small_melt(), kTwoGroups, kInputs, commands, thermo_output(columns), "run 30"},
          "",
          expect_no_download};
}

std::vector<RunCase> cases() {
  RunCase on_host = binned("InputsOfTheHost", "fix kept all store/state 0 vx\n" +
                                                  histogram("a", "5 2 10 -2 2 8 f_kept vy"));
  on_host.check = {};
  return {
      binned("Attributes", histogram("a", "2 3 10 -2 2 8 vx vy vz", "odd ave/histo") +
                               histogram("b", "5 1 5 -20 20 4200 fz beyond end start 25") +
                               histogram("c", "3 2 6 1 4 5 x z beyond extra ave running")),
      binned("ComputesAndVariables",
             histogram("a", "2 3 10 -7 5 12 c_ke c_pe ave window 2") +
                 histogram("b", "5 2 10 -9 9 6 c_stress[*]") +
                 histogram("c", "5 2 10 8 16 8 c_near ave running overwrite") +
                 histogram("d", "1 2 10 0 3 6 v_speed v_whole", "even ave/histo"),
             "f_a[*] f_c[5][2] f_d[2][3]"),
      binned("Weights",
             weighted("a", "2 3 10 -2 2 8 vx c_ke") +
                 weighted("b", "5 2 10 1 3 4 v_speed c_pe beyond extra ave running") +
                 weighted("c", "5 2 10 1 3 4 c_ke v_whole beyond end"),
             "f_a[*] f_a[3][2] f_b[1][2] f_b[6][2] f_c[4][3]"),
      binned(
          "ChangingAndEmptyGroups",
          "variable fast atom vx>1\ngroup fast dynamic all var fast every 3\ngroup none empty\n" +
              histogram("a", "2 3 10 -2 2 8 vy", "fast ave/histo") +
              histogram("b", "2 3 10 -2 2 8 vy", "none ave/histo")),
      binned("OverTwoRuns", histogram("a", "2 5 10 -2 2 8 vx") + "run 15"),
      on_host,
  };
}

INSTANTIATE_TEST_SUITE_P(Histograms, Trajectory, in_double(cases()), run_name);

using Histograms = DeviceTest;

// Without forces the values are the CPU's to the last bit. Whole ones lie on the bins' edges.
TEST_F(Histograms, AreTheCpusBytes) {
  const auto files_of = [](Simulation&& simulation) {
    start_transcript();
    simulation.execute(small_melt() + kTwoGroups + kInputs + "pair_coeff * * 0 1\n" +
                       histogram("a", "2 3 10 -2 2 40 vx vz") +
                       histogram("b", "2 3 10 1 5 4 v_whole") +
                       histogram("c", "2 3 10 1 5 4 v_whole beyond end") +
                       histogram("d", "2 3 10 1 5 4 v_whole beyond extra") +
                       weighted("e", "2 3 10 -2 2 8 vy v_whole") + "run 25");
    expect_no_download(simulation);
    wait_for_all_ranks();
    std::string text;
    for (const std::string& name : words("a b c d e")) text += read_file("output/" + name);
    wait_for_all_ranks();
    return text;
  };
  const std::string expected = files_of(Simulation());
  EXPECT_THAT(expected, HasSubstr("\n20 40 "));
  EXPECT_EQ(files_of(Simulation(resident_arguments(Precision::kDouble))), expected);
}

// The CPU reads the same weights right if a compute gives them.
TEST_F(Histograms, TakeWeightsThatLammpsMisreads) {
  const auto transcript = [](Simulation&& simulation, const std::string& weights) {
    const std::vector<std::string> weight = words(weights);
    start_transcript();
    simulation.execute(small_melt() + kTwoGroups + kInputs +
                       "compute own all property/atom vy type\nvariable kind atom type\n" +
                       weighted("a", "5 1 5 -2 2 8 vx " + weight[0]) +
                       weighted("b", "5 1 5 0 4 8 v_speed " + weight[1]) + thermo_output("") +
                       "run 10");
    return read_transcript(simulation);
  };
  const Snapshot expected = transcript(Simulation(), "c_own[1] c_own[2]");
  expect_close(transcript(Simulation(resident_arguments(Precision::kDouble)), "vy v_kind"),
               expected, kDoubleTolerance);
}

}  // namespace
}  // namespace tessera::test
