#include "unittest/styles/fix_file.h"

#include "src/lammps/style_names.h"
#include "unittest/styles/yaml_file.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/paths.h"

namespace tessera::test {
namespace {

Style tested_style(const YAML::Node& yaml) {
  for (const std::string& line : script_lines(text_of(yaml, "post_commands"))) {
    const std::vector<std::string> parts = words(line);
    if (parts.size() >= 4 && parts[0] == "fix" && parts[1] == "test") return {"fix", parts[3]};
  }
  return {};
}

// Where a file names none, they are the string literals in this part of LAMMPS's test program.
std::string coefficient_commands(const YAML::Node& yaml) {
  if (yaml["input_coeffs"]) return include_command(yaml, "input_coeffs");
  const std::string program = read_file(yaml_folder().parent_path() / "test_fix_timestep.cpp");
  const size_t first = program.find("command(\"pair_style");
  std::string commands;
  for (const std::string& line :
       script_lines(program.substr(first, program.find("for (", first) - first))) {
    const size_t start = line.find('"') + 1;
    commands += line.substr(start, line.rfind('"') - start) + "\n";
  }
  return commands;
}

FixFile parse(const YAML::Node& yaml, const std::string& name) {
  FixFile file{name,
               tested_style(yaml),
               yaml["epsilon"].as<double>(),
               "variable input_dir index \"" + yaml_folder().string() + "\"\n" +
                   text_of(yaml, "pre_commands") + include_command(yaml, "input_file") +
                   coefficient_commands(yaml),
               text_of(yaml, "post_commands"),
               {}};
  const auto add = [&](const char* quantity, const char* key, size_t skipped) {
    if (yaml[key]) file.results[quantity] = numbers_of(yaml, key, skipped);
  };
  // Rows of atoms start with the ID, and the vector with its length.
  add("position", "run_pos", 1);
  add("velocity", "run_vel", 1);
  add("vector", "global_vector", 1);
  add("scalar", "global_scalar", 0);
  add("virial", "run_stress", 0);
  return file;
}

std::vector<FixFile> find_fix_files() {
  const Simulation simulation;
  const std::string malformed = since_2026("valid YAML for brownian", "", "fix-timestep-brownian");
  std::vector<FixFile> files;
  for (const std::filesystem::path& path : yaml_paths()) {
    if (path.stem().string().rfind("fix-timestep-", 0) != 0 || path.stem() == malformed) continue;
    const YAML::Node yaml = YAML::LoadFile(path);
    // Their stored results have the CPU's noise.
    if (among(tested_style(yaml).second, "gjf temp/csld")) continue;
    if (registered_styles().count(tested_style(yaml)) > 0 && has_prerequisites(simulation, yaml)) {
      files.push_back(parse(yaml, path.stem()));
    }
  }
  return files;
}

}  // namespace

const std::vector<FixFile>& fix_files() {
  static const std::vector<FixFile> files = find_fix_files();
  return files;
}

}  // namespace tessera::test
