// The files of LAMMPS's unittest/granular: trajectories of a few grains, in segments.

#include <gtest/gtest.h>

#include <algorithm>

#include "atom.h"
#include "force.h"
#include "lammps.h"
#include "pair.h"
#include "unittest/styles/yaml_file.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/paths.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

fs::path folder() { return lammps_source() / "unittest/granular/tests"; }

// Those with stored results, for the styles that have a /gpu form. The clump is left out, since its
// dashpots are unstable: on the CPU, a shift of 1e-14 changes its spin by 6e-7.
std::vector<std::string> granular_files() {
  std::vector<std::string> names;
  if (!fs::exists(folder())) return names;
  for (const fs::path& path : fs::directory_iterator(folder())) {
    if (path.extension() != ".yaml" || path.stem() == "dem10-clump-3d") continue;
    const YAML::Node file = YAML::LoadFile(path);
    const bool has_results = !numbers_of(file, "run_pos").empty();
    const std::string style = words(text_of(file, "pair_style")).at(0);
    if (has_results && (style == "granular" || style.rfind("gran/", 0) == 0))
      names.push_back(path.stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string with_prefix(const std::string& prefix, const std::string& lines) {
  std::string commands;
  for (const std::string& line : script_lines(lines)) commands += prefix + line + "\n";
  return commands;
}

std::string script_of(const YAML::Node& file) {
  std::string script = "variable input_dir index " + folder().string() + "\n";
  for (std::string line : script_lines(text_of(file, "variables")))
    script += "variable " + line.insert(line.find(' '), " index") + "\n";
  return script + text_of(file, "pre_commands") + "pair_style " + text_of(file, "pair_style") +
         with_prefix("pair_coeff ", text_of(file, "pair_coeff")) + text_of(file, "post_commands") +
         "run 0 post no";
}

// Its rows have a segment, an atom's ID and a vector.
std::vector<double> stored_vectors(const YAML::Node& file, const std::string& key) {
  const std::vector<double> numbers = numbers_of(file, key);
  std::vector<std::vector<double>> rows;
  for (auto row = numbers.begin(); row != numbers.end(); row += 5) rows.emplace_back(row, row + 5);
  std::sort(rows.begin(), rows.end());
  std::vector<double> vectors;
  for (const auto& row : rows) vectors.insert(vectors.end(), row.begin() + 2, row.end());
  return vectors;
}

using Parameters = std::tuple<std::string, Precision>;
class GranularFile : public DeviceTest, public testing::WithParamInterface<Parameters> {};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(GranularFile);

TEST_P(GranularFile, Runs) {
  const auto& [name, precision] = GetParam();
  const YAML::Node file = YAML::LoadFile(folder() / (name + ".yaml"));
  GpuSimulation gpu(usual_variants(precision)[0]);
  gpu.execute(script_of(file));

  Snapshot actual;
  for (const std::string& steps : words(text_of(file, "run_segments"))) {
    gpu.execute("run " + steps + " post no");
    const LAMMPS_NS::Atom& atom = *gpu.lammps()->atom;
    for (const auto& [key, rows] : {std::pair("run_pos", atom.x), std::pair("run_vel", atom.v),
                                    std::pair("run_omega", atom.omega)}) {
      const std::vector<double> values = per_atom_quantity(gpu, rows, 3).values;
      actual[key].values.insert(actual[key].values.end(), values.begin(), values.end());
    }
  }
  Snapshot stored;
  for (const auto& [key, ignored] : actual)
    stored[key] = global_quantity(stored_vectors(file, key));
  // A grain that only bounces has no spin but round-off, and one that only turns has no velocity.
  const double radius = gpu.lammps()->force->pair->cutforce / 2;
  const double speed = std::max(stored["run_vel"].scale, stored["run_omega"].scale * radius);
  stored["run_vel"].scale = speed;
  stored["run_omega"].scale = speed / radius;
  const double tolerance =
      precision == Precision::kMixed ? 5e-5 : std::max(1e-9, file["epsilon"].as<double>());
  expect_close(actual, stored, {tolerance, tolerance});
  gpu.expect_step_mode();
}

const OneRankOnly kLattice("*/dem10_settle_spheres_3d_*", "the grains' IDs depend on the ranks");

INSTANTIATE_TEST_SUITE_P(Lammps, GranularFile,
                         testing::Combine(testing::ValuesIn(granular_files()), both_precisions()),
                         [](const auto& info) {
                           return yaml_test_name(std::get<std::string>(info.param),
                                                 std::get<Precision>(info.param));
                         });

}  // namespace
}  // namespace tessera::test
