// Checks the /gpu fixes against the results stored in LAMMPS's fix-timestep files.

#include <algorithm>

#include "atom.h"
#include "fix.h"
#include "lammps.h"
#include "modify.h"
#include "unittest/styles/fix_file.h"
#include "unittest/styles/yaml_file.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/ranks.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

// Fix move refuses a timestep command after the first run.
std::string four_steps(const FixFile& file) {
  return std::string(file.style.second == "move" ? "" : "timestep 0.25\n") +
         "thermo 2\nrun 4 post no start 0 stop 8";
}

// The option in the file that has no device form, if any.
std::string obstacle_in(const FixFile& file) {
  const auto uses = [&](const char* text) {
    return file.fix_commands.find(text) != std::string::npos;
  };
  return uses("isochoric") ? "isochoric" : "";
}

// The vector of setforce and addforce is a sum of the forces that they found, which nearly cancel.
// That of efield is a sum of forces near 1, which in a neutral group cancel.
double least_vector_scale(const FixFile& file) {
  if (file.style.second == "efield") return 1;
  if (file.style.second.find("force") == std::string::npos) return 0;
  Simulation cpu;
  cpu.execute(file.system_script + "run 0");
  return per_atom_quantity(cpu, cpu.lammps()->atom->f, 3).scale;
}

Snapshot results_of(const Simulation& simulation, const FixFile& file) {
  const LAMMPS_NS::Atom& atom = *simulation.lammps()->atom;
  LAMMPS_NS::Fix& fix = *simulation.lammps()->modify->get_fix_by_id("test");
  Snapshot results;
  results["position"] = per_atom_quantity(simulation, atom.x, 3);
  results["velocity"] = per_atom_quantity(simulation, atom.v, 3);
  results["virial"] = global_quantity(sum_over_ranks({fix.virial, fix.virial + 6}));
  if (fix.scalar_flag != 0) results["scalar"] = global_quantity({fix.compute_scalar()});
  std::vector<double> vector(fix.vector_flag != 0 ? fix.size_vector : 0);
  for (size_t i = 0; i < vector.size(); ++i) vector[i] = fix.compute_vector(static_cast<int>(i));
  results["vector"] = global_quantity(vector, least_vector_scale(file));
  return results;
}

class FixFileTest : public DeviceTest,
                    public testing::WithParamInterface<std::tuple<FixFile, Precision>> {
 protected:
  void start(Simulation& simulation) const {
    simulation.execute(file_.system_script);
    simulation.execute(file_.fix_commands + "timestep 0.25\nrun 0 post no\n" + four_steps(file_));
  }

  void resume(Simulation& writer, Simulation& reader) const {
    writer.execute("write_restart fix.restart");
    // LAMMPS's own test keeps its variables over the restart.
    for (const std::string& line : script_lines(file_.system_script)) {
      if (line.rfind("variable", 0) == 0) reader.execute(line);
    }
    reader.execute("variable t_target index 100\nread_restart fix.restart\n" + file_.fix_commands);
  }

  void finish(Simulation& simulation) const {
    simulation.execute(four_steps(file_));
    const Snapshot actual = results_of(simulation, file_);
    Snapshot stored;
    for (const auto& [name, values] : file_.results) {
      stored[name] = actual.at(name);
      stored[name].values = values;
    }
    // Some files differ by more than round-off between compilers, and say so in their epsilon.
    const Tolerance least = single_point_tolerance(precision_);
    expect_close(actual, stored,
                 {std::max(least.per_atom, file_.epsilon), std::max(least.global, file_.epsilon)});
  }

  const FixFile& file_ = std::get<FixFile>(GetParam());
  const Precision precision_ = std::get<Precision>(GetParam());
};

TEST_P(FixFileTest, Runs) {
  for (const Variant& variant : usual_variants(precision_)) {
    SCOPED_TRACE(variant);
    GpuSimulation gpu(variant);
    start(gpu);
    finish(gpu);
    gpu.expect_step_mode(obstacle_in(file_));
  }
}

const OneRankOnly kStretchedBodies("*.Restarts*Cpu/fix_timestep_rigid_np?_small_*",
                                   "the CPU's barostat misplaces a body that two ranks share");

TEST_P(FixFileTest, RestartsFromCpu) {
  Simulation cpu;
  GpuSimulation gpu(usual_variants(precision_)[0]);
  start(cpu);
  resume(cpu, gpu);
  finish(gpu);
  gpu.expect_step_mode(obstacle_in(file_));
}

TEST_P(FixFileTest, RestartsOnCpu) {
  Simulation cpu;
  GpuSimulation gpu(usual_variants(precision_)[0]);
  start(gpu);
  resume(gpu, cpu);
  finish(cpu);
}

INSTANTIATE_TEST_SUITE_P(Lammps, FixFileTest,
                         testing::Combine(testing::ValuesIn(fix_files()), both_precisions()),
                         [](const auto& info) {
                           return yaml_test_name(std::get<FixFile>(info.param).name,
                                                 std::get<Precision>(info.param));
                         });

}  // namespace
}  // namespace tessera::test
