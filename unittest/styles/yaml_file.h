// What the readers of LAMMPS's YAML test files share.
#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "unittest/support/simulation.h"

namespace tessera::test {

std::filesystem::path yaml_folder();
std::set<std::filesystem::path> yaml_paths();

// An entry's lines; none if the file lacks it.
std::string text_of(const YAML::Node& file, const std::string& key);
// An entry's numbers, without the first `skipped` of each line.
std::vector<double> numbers_of(const YAML::Node& file, const std::string& key, size_t skipped = 0);
// The command that reads the script which an entry names.
std::string include_command(const YAML::Node& file, const std::string& key);

bool has_prerequisites(const Simulation& simulation, const YAML::Node& file);

// A file's name with the precision, as GoogleTest allows it.
std::string yaml_test_name(std::string file_name, Precision precision);

}  // namespace tessera::test
