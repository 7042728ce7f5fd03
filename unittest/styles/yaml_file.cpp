#include "unittest/styles/yaml_file.h"

#include <algorithm>
#include <cctype>

#include "force.h"
#include "lammps.h"
#include "library.h"
#include "unittest/support/paths.h"

namespace tessera::test {

namespace fs = std::filesystem;

fs::path yaml_folder() { return lammps_source() / "unittest/force-styles/tests"; }

std::set<fs::path> yaml_paths() {
  std::set<fs::path> paths;
  for (const fs::path& path : fs::directory_iterator(yaml_folder())) {
    if (path.extension() == ".yaml") paths.insert(path);
  }
  return paths;
}

std::string text_of(const YAML::Node& file, const std::string& key) {
  return file[key] && file[key].IsScalar() ? file[key].Scalar() + "\n" : "\n";
}

std::vector<double> numbers_of(const YAML::Node& file, const std::string& key, size_t skipped) {
  std::vector<double> numbers;
  for (const std::string& line : script_lines(text_of(file, key))) {
    const std::vector<std::string> row = words(line);
    for (size_t i = skipped; i < row.size(); ++i) numbers.push_back(std::stod(row[i]));
  }
  return numbers;
}

std::string include_command(const YAML::Node& file, const std::string& key) {
  return "include \"" + (yaml_folder() / file[key].Scalar()).string() + "\"\n";
}

bool has_prerequisites(const Simulation& simulation, const YAML::Node& file) {
  const std::vector<std::string> lines = script_lines(text_of(file, "prerequisites"));
  return std::all_of(lines.begin(), lines.end(), [&](const std::string& line) {
    const std::vector<std::string> style = words(line);
    return lammps_has_style(simulation.lammps(), style.at(0).c_str(), style.at(1).c_str()) != 0;
  });
}

std::string yaml_test_name(std::string file_name, Precision precision) {
  std::replace_if(
      file_name.begin(), file_name.end(), [](unsigned char c) { return !std::isalnum(c); }, '_');
  return file_name + "_" + testing::PrintToString(precision);
}

}  // namespace tessera::test
