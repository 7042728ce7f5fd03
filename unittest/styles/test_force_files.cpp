// Checks every registered force style against the results stored in LAMMPS's YAML force files, and
// against a live CPU run for what the files do not store.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "angle.h"
#include "atom.h"
#include "bond.h"
#include "compute.h"
#include "dihedral.h"
#include "force.h"
#include "improper.h"
#include "lammps.h"
#include "library.h"
#include "modify.h"
#include "pair.h"
#include "unittest/styles/force_file.h"
#include "unittest/styles/yaml_file.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/ranks.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

// What the simulation holds for each quantity that a file of this category stores.
Snapshot stored_quantities(const Simulation& simulation, const std::string& category) {
  const LAMMPS_NS::Force& force = *simulation.lammps()->force;
  Snapshot snapshot;
  // Each rank tallies its own share.
  const auto total = [](const std::vector<double>& shares) {
    return global_quantity(sum_over_ranks(shares));
  };
  const auto add_stress = [&](const double* virial) {
    snapshot["stress"] = total({virial, virial + 6});
  };
  const auto add_bonded = [&](const auto* style) {
    snapshot["energy"] = total({style->energy});
    add_stress(style->virial);
  };
  snapshot["forces"] = per_atom_quantity(simulation, simulation.lammps()->atom->f, 3);
  if (category == "bond") add_bonded(force.bond);
  if (category == "angle") add_bonded(force.angle);
  if (category == "dihedral") add_bonded(force.dihedral);
  if (category == "improper") add_bonded(force.improper);
  if (category == "pair") {
    snapshot["vdwl"] = total({force.pair->eng_vdwl});
    snapshot["coul"] = total({force.pair->eng_coul});
    add_stress(force.pair->virial);
  }
  return snapshot;
}

// The tolerance that LAMMPS grants its own GPU package, relative to each single value.
double lammps_tolerance(const ForceFile& file, const std::string& key, Precision precision) {
  const double tolerance = file.epsilon * (precision == Precision::kMixed ? 5e8 : 7.5);
  if (key == "run_forces") return 5 * tolerance;
  return key.find("stress") != std::string::npos ? 10 * tolerance : tolerance;
}

double largest_relative_error(const std::vector<double>& actual, const std::vector<double>& stored,
                              double least_size) {
  double largest = 0;
  for (size_t i = 0; i < stored.size(); ++i) {
    const double size = std::max(std::min(std::abs(actual.at(i)), std::abs(stored[i])), least_size);
    largest = std::max(largest, std::abs(actual.at(i) - stored[i]) / (size > 0 ? size : 1));
  }
  return largest;
}

std::string four_steps(const ForceFile& file) {
  return (file.integrator.empty() ? "" : "fix md all " + file.integrator) + "\nrun 4 post no" +
         (file.explodes ? "\nunfix md" : "");
}

// Each choice of tallies may run a kernel of its own. On an output step LAMMPS tallies for every
// compute there is, so they are taken away one kind at a time.
Snapshot run_with_fewer_tallies(Simulation& simulation) {
  const Snapshot full = take_snapshot(simulation);
  const LAMMPS_NS::LAMMPS& lammps = *simulation.lammps();
  Snapshot snapshot;
  const auto step = [&](const std::string& tallies, const std::string& columns,
                        const std::vector<std::string>& dropped_computes) {
    simulation.execute("thermo_style custom " + columns);
    for (const std::string& id : dropped_computes) simulation.execute("uncompute " + id);
    simulation.execute("run 1 post no");
    snapshot["force, tallying " + tallies] = per_atom_quantity(simulation, lammps.atom->f, 3);
    if (const LAMMPS_NS::Compute* energy = lammps.modify->get_compute_by_id("thermo_pe")) {
      snapshot["energy, tallying " + tallies] =
          global_quantity({energy->scalar}, full.at("energy").scale);
    }
    if (const LAMMPS_NS::Compute* virial = lammps.modify->get_compute_by_id("virial")) {
      snapshot["virial, tallying " + tallies] =
          global_quantity({virial->vector, virial->vector + 6}, full.at("virial").scale);
    }
  };
  step("totals", "pe c_virial[*]", {"atom_sums", "atom_energy", "atom_stress"});
  step("the virial", "c_virial[*]", {"thermo_pe"});
  step("nothing", "step", {"thermo_press", "virial", "kspace_virial"});
  return snapshot;
}

void start(Simulation& simulation, const std::string& script) {
  simulation.execute(script);
  observe(simulation);
  simulation.execute("run 0 post no");
}

using Parameters = std::tuple<ForceFile, Precision>;

class ForceFileTest : public DeviceTest, public testing::WithParamInterface<Parameters> {
 protected:
  bool has_cpu_style() const {
    return file_.device_styles.count({"pair", "pace"}) == 0 ||
           lammps_config_has_package("ML-PACE") != 0;
  }
  // Without a CPU style, the stored results are the only oracle, and double precision stands in.
  std::vector<std::string> cpu_arguments() const {
    return has_cpu_style() ? std::vector<std::string>{} : gpu_arguments(Precision::kDouble);
  }

  void expect_as_on_cpu(const Snapshot& gpu, Snapshot cpu) const {
    for (auto entry = cpu.begin(); entry != cpu.end();) {
      const std::string& name = entry->first;
      const bool is_potential = name.rfind("energy", 0) == 0 || name == "atom energy";
      const bool is_virial = name.rfind("virial", 0) == 0 || name == "atom stress";
      const bool is_wrong =
          (is_potential && file_.has_wrong_energy) || (is_virial && file_.has_wrong_virial);
      entry = is_wrong ? cpu.erase(entry) : std::next(entry);
    }
    // The CPU's depends on the origin. See unittest/runs/test_interlayer.cpp.
    if (file_.name == "manybody-pair-kolmogorov_crespi_z") cpu.erase("atom stress");
    expect_close(gpu, cpu, tolerance_);
  }

  // The slab correction is what makes the energy the same for any gap between the images.
  void expect_energy_of_any_slab() const {
    std::vector<double> energies;
    for (const char* gap : {"", "kspace_modify slab 5"}) {
      Simulation gpu(gpu_arguments(precision_));
      start(gpu, file_.setup_script(true) + gap);
      energies.push_back(take_snapshot(gpu).at("energy").values.at(0));
    }
    EXPECT_NEAR(energies[0], energies[1], 0.01);
  }

  void expect_stored_results(const Simulation& gpu, const std::string& stage) const {
    if (file_.results.empty()) return;
    SCOPED_TRACE("against the file's " + stage + " results");
    const Snapshot actual = stored_quantities(gpu, file_.category);
    Snapshot stored = actual;
    if (file_.has_wrong_virial) stored.erase("stress");
    for (auto& [name, quantity] : stored) {
      const std::string key = std::string(stage).append("_").append(name);
      quantity.values = file_.results.at(key);
      // A force component near zero is a sum of large terms and carries their float round-off, so
      // its error is measured against at least the RMS force.
      // One file has a component of 1e-4 of that, where the order of a sum shows even in double.
      const double share_in_double = file_.name == "manybody-pair-kolmogorov_crespi_z" ? 1e-2 : 0;
      const double share = precision_ == Precision::kMixed ? 1 : share_in_double;
      const double least_size = name == "forces" ? share * quantity.scale : 0;
      EXPECT_LE(largest_relative_error(actual.at(name).values, quantity.values, least_size),
                lammps_tolerance(file_, key, precision_))
          << key;
    }
    // The CPU itself is 2e-9 from what the files of ESP store.
    if (file_.name.find("_esp") != std::string::npos) return;
    // In mixed precision that tolerance says little where the file's epsilon is loose.
    expect_close(actual, {{"forces", stored.at("forces")}}, tolerance_);
  }

  void check_run(bool newton) const {
    Simulation cpu(cpu_arguments());
    // With newton off, these have no virial on the CPU on a step that asks for no energy.
    const bool needs_newton = file_.name == "mol-pair-lj_cubic" ||
                              file_.name == "mol-pair-lj_mdf" ||
                              file_.name == "mol-pair-lennard_mdf";
    start(cpu, file_.setup_script(newton || needs_newton));
    const Snapshot at_start = take_snapshot(cpu);
    cpu.execute(four_steps(file_));
    const Snapshot after_steps = take_snapshot(cpu);
    const Snapshot with_fewer_tallies = run_with_fewer_tallies(cpu);

    for (const Variant& variant : usual_variants(precision_)) {
      SCOPED_TRACE(variant);
      GpuSimulation gpu(variant);
      start(gpu, file_.setup_script(newton));
      EXPECT_THAT(styles_on_device(gpu), testing::IsSupersetOf(file_.device_styles));
      expect_stored_results(gpu, "init");
      expect_as_on_cpu(take_snapshot(gpu), at_start);

      SCOPED_TRACE("after four steps");
      gpu.execute(four_steps(file_));
      expect_stored_results(gpu, "run");
      expect_as_on_cpu(take_snapshot(gpu), after_steps);
      expect_as_on_cpu(run_with_fewer_tallies(gpu), with_fewer_tallies);
      if (file_.name == "manybody-pair-mliap_so3") {
        gpu.expect_step_mode("descriptor other than sna");
        continue;
      }
      const bool equilibrates_charges =
          !gpu.lammps()->modify->get_fix_by_style("^qeq/point").empty() ||
          !gpu.lammps()->modify->get_fix_by_style("^qtpie").empty();
      gpu.expect_step_mode(has_host_force_style(gpu) ? "_style "
                                                     : (equilibrates_charges ? "qeq" : ""));
    }
  }

  // Some styles keep their coefficients out of restart files, and kspace always does. Returns the
  // writer's results, which write_restart may clear.
  Snapshot restart(Simulation& writer, Simulation& reader) const {
    // A restart moves faces of style m.
    const bool has_least_box = file_.pre_commands.find("boundary m p m") != std::string::npos;
    start(writer,
          file_.setup_script(true) + (has_least_box ? "change_box all boundary f p f" : ""));
    Snapshot written = take_snapshot(writer);
    writer.execute("write_restart styles.restart");
    reader.execute("variable input_dir index \"" + yaml_folder().string() + "\"");
    const bool makes_box = file_.pre_commands.find("create_box") != std::string::npos;
    reader.execute((makes_box ? "" : file_.pre_commands) + "read_restart styles.restart");
    const LAMMPS_NS::Pair* pair = reader.lammps()->force->pair;
    if (file_.category == "pair" && !pair) reader.execute(file_.style_command);
    if (file_.category != "pair" || !pair || !pair->restartinfo || !pair->writedata) {
      reader.execute(file_.coeff_commands);
    }
    start(reader, file_.post_commands);
    return written;
  }

  const ForceFile& file_ = std::get<ForceFile>(GetParam());
  const Precision precision_ = std::get<Precision>(GetParam());
  const Tolerance tolerance_ = single_point_tolerance(precision_);
};

const OneRankOnly kColloids("*.Newton*/atomic_pair_*colloid*",
                            "read_dump numbers the atoms by rank, unlike the stored forces");

const OneRankOnly kCharges("*.Newton*/atomic_pair_*_qeq_*",
                           "create_atoms numbers the atoms by rank, unlike the stored forces");

const OneRankOnly kReaxff("*.Newton*/atomic_pair_reaxff*",
                          "create_atoms numbers the atoms by rank, unlike the stored forces");

const OnlyInLammpsOf kCosineDelta(2026, "*/angle_cosine_delta_*",
                                  "the right force of cosine/delta");
const OneRankOnly kSpins("*/spin_pair_*", "the box is too small for the sectors of nve/spin");

const OneRankOnly kPedone("*.Newton*/atomic_pair_pedone*",
                          "create_atoms numbers the atoms by rank, unlike the stored forces");

TEST_P(ForceFileTest, NewtonOn) {
  check_run(true);
  if (file_.name == "kspace-pppm_tip4p_slab") expect_energy_of_any_slab();
}

// For the files that leave the newton setting to the test.
class FreeNewtonFileTest : public ForceFileTest {};

TEST_P(FreeNewtonFileTest, NewtonOff) { check_run(false); }

TEST_P(ForceFileTest, RestartsFromCpu) {
  Simulation cpu(cpu_arguments());
  Simulation gpu(gpu_arguments(precision_));
  const Snapshot on_cpu = restart(cpu, gpu);
  EXPECT_THAT(styles_on_device(gpu), testing::IsSupersetOf(file_.device_styles));
  expect_as_on_cpu(take_snapshot(gpu), on_cpu);
}

TEST_P(ForceFileTest, RestartsOnCpu) {
  Simulation cpu(cpu_arguments());
  Simulation gpu(gpu_arguments(precision_));
  const Snapshot on_gpu = restart(gpu, cpu);
  if (has_cpu_style()) {
    EXPECT_THAT(styles_on_device(cpu), testing::IsEmpty());
  }
  expect_as_on_cpu(on_gpu, take_snapshot(cpu));
}

std::string test_name(const testing::TestParamInfo<Parameters>& info) {
  return yaml_test_name(std::get<ForceFile>(info.param).name, std::get<Precision>(info.param));
}

INSTANTIATE_TEST_SUITE_P(Lammps, ForceFileTest,
                         testing::Combine(testing::ValuesIn(force_files()), both_precisions()),
                         test_name);

std::vector<ForceFile> files_with_free_newton() {
  std::vector<ForceFile> files;
  std::copy_if(force_files().begin(), force_files().end(), std::back_inserter(files),
               [](const ForceFile& file) { return !file.sets_newton; });
  return files;
}

INSTANTIATE_TEST_SUITE_P(Lammps, FreeNewtonFileTest,
                         testing::Combine(testing::ValuesIn(files_with_free_newton()),
                                          both_precisions()),
                         test_name);

}  // namespace
}  // namespace tessera::test
