#include "unittest/runs/whole_run.h"

#include <string_view>

#include "force.h"
#include "lammps.h"
#include "pair.h"
#include "unittest/support/ranks.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/styles.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

bool computes_forces(const std::string& line) {
  const std::string command = line.substr(0, line.find(' '));
  return command == "run" || command == "minimize" || command == "rerun";
}

bool moves_atoms(const std::string& line) { return line != "run 0" && line.rfind("rerun", 0) != 0; }

// A case that opens with this and some keywords adds them to the device's `package gpu`.
constexpr std::string_view kMoreKeywords = "package gpu ...";

bool adds_keywords(const std::string& piece) { return piece.rfind(kMoreKeywords, 0) == 0; }

void add_keywords(Simulation& gpu, const Variant& variant, const RunCase& run_case) {
  const std::string& opening = run_case.script.front();
  if (!adds_keywords(opening)) return;
  gpu.execute(std::string("package gpu 1 precision ") +
              (variant.precision == Precision::kMixed ? "mixed" : "double") + " step " +
              (variant.step == Step::kAuto ? "auto" : "offload") +
              opening.substr(kMoreKeywords.size()));
}

std::vector<std::string> commands_of(const RunCase& run_case) {
  std::vector<std::string> commands;
  bool has_run = false;
  for (const std::string& piece : run_case.script) {
    if (adds_keywords(piece)) continue;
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

// Calls `after_forces` with each command that has computed forces.
template <typename Function>
void run_commands(Simulation& simulation, const RunCase& run_case, const std::string& before_setup,
                  Function after_forces) {
  for (const std::string& line : commands_of(run_case)) {
    SCOPED_TRACE("at `" + line + "`");
    if (computes_forces(line) && line.find("pre no") == std::string::npos) {
      simulation.execute(before_setup);
      observe(simulation);
    }
    ASSERT_EQ(simulation.error_from(line), "no error");
    if (!computes_forces(line)) continue;
    after_forces(line);
    if (failed_on_any_rank()) return;
  }
  if (run_case.check) run_case.check(simulation);
}

struct Reference {
  Snapshot snapshot;
  Tolerance tolerance;
};

std::vector<Reference> cpu_references(const RunCase& run_case, Precision precision) {
  // Mixed precision follows the true erfc. So does a fine table on the CPU, whereas its polynomial
  // is off by 1e-5 in the virial of a salt.
  const char* const tables = precision == Precision::kMixed ? "pair_modify table 16" : "";
  Simulation cpu;
  std::vector<Reference> references;
  bool moved = false;
  run_commands(cpu, run_case, tables, [&](const std::string& line) {
    moved = moved || moves_atoms(line);
    references.push_back(
        {take_snapshot(cpu), moved ? trajectory_tolerance(precision, uses_coulomb_tables(cpu))
                                   : single_point_tolerance(precision)});
  });
  return references;
}

}  // namespace

TEST_P(WholeRun, MatchesCpu) {
  const auto& [run_case, precision] = GetParam();
  const std::vector<Reference> references = cpu_references(run_case, precision);
  ASSERT_FALSE(references.empty());

  for (const Variant& variant : run_case.variants(precision)) {
    if (failed_on_any_rank()) return;
    SCOPED_TRACE(variant);
    GpuSimulation gpu(variant);
    add_keywords(gpu, variant, run_case);
    size_t compared = 0;
    run_commands(gpu, run_case, "", [&](const std::string& /*line*/) {
      SCOPED_TRACE("after " + std::to_string(compared) + " comparisons");
      ASSERT_FALSE(styles_on_device(gpu).empty());
      const Reference& reference = references.at(compared++);
      expect_close(take_snapshot(gpu), reference.snapshot, reference.tolerance);
    });
    if (!failed_on_any_rank()) gpu.expect_step_mode(run_case.obstacle);
  }
}

}  // namespace tessera::test
