#include "unittest/runs/whole_run.h"

#include "force.h"
#include "lammps.h"
#include "pair.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/styles.h"

namespace tessera::test {
namespace {

bool computes_forces(const std::string& line) {
  const std::string command = line.substr(0, line.find(' '));
  return command == "run" || command == "minimize" || command == "rerun";
}

bool moves_atoms(const std::string& line) { return line != "run 0" && line.rfind("rerun", 0) != 0; }

std::vector<std::string> commands_of(const RunCase& run_case) {
  std::vector<std::string> commands;
  bool has_run = false;
  for (const std::string& piece : run_case.script) {
    for (const std::string& line : script_lines(piece)) {
      if (computes_forces(line) && !has_run && line != "run 0") commands.emplace_back("run 0");
      has_run = has_run || computes_forces(line);
      commands.push_back(line);
    }
  }
  return commands;
}

bool uses_coulomb_tables(const Simulation& simulation) {
  const LAMMPS_NS::Force& force = *simulation.lammps()->force;
  return force.kspace && force.pair->ncoultablebits > 0;
}

Tolerance trajectory_tolerance(Precision precision, bool tables) {
  // Once the coordinates differ by float round-off, a pair can lie on different sides of the
  // cutoff in the two runs. That alone is a force error of some 1e-4 in systems this small.
  if (precision == Precision::kMixed) return {5e-4, 2e-4};
  // A table is indexed by a float, which turns a last-bit difference into 1e-7.
  return tables ? Tolerance{1e-6, 1e-6} : Tolerance{1e-8, 1e-8};
}

}  // namespace

std::string run_name(const testing::TestParamInfo<RunParameters>& info) {
  return std::get<RunCase>(info.param).name + "_" +
         testing::PrintToString(std::get<Precision>(info.param));
}

TEST_P(WholeRun, MatchesCpu) {
  const auto& [run_case, precision] = GetParam();
  Simulation cpu;
  Simulation gpu(gpu_arguments(precision));
  bool moved = false;
  int comparisons = 0;

  for (const std::string& line : commands_of(run_case)) {
    SCOPED_TRACE("at `" + line + "`, after " + std::to_string(comparisons) + " comparisons");
    if (computes_forces(line) && line.find("pre no") == std::string::npos) {
      // Mixed precision follows the true erfc. So does a fine table on the CPU, whereas its
      // polynomial is off by 1e-5 in the virial of a salt.
      if (precision == Precision::kMixed) cpu.execute("pair_modify table 16");
      observe(cpu);
      observe(gpu);
    }
    ASSERT_NO_THROW(cpu.execute(line));
    ASSERT_NO_THROW(gpu.execute(line));
    if (!computes_forces(line)) continue;

    moved = moved || moves_atoms(line);
    ASSERT_FALSE(styles_on_device(gpu).empty());
    expect_close(take_snapshot(gpu), take_snapshot(cpu),
                 moved ? trajectory_tolerance(precision, uses_coulomb_tables(cpu))
                       : single_point_tolerance(precision));
    if (HasFailure()) return;
    ++comparisons;
  }
  EXPECT_GT(comparisons, 0);
}

}  // namespace tessera::test
