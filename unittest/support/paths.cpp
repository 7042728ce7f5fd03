#include "unittest/support/paths.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace tessera::test {

std::filesystem::path prefix() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

std::filesystem::path lammps_source() {
  // Resolved once, before the tests leave the folder that a relative path starts from.
  static const std::filesystem::path tree = [] {
    const char* named = std::getenv("TESSERA_LAMMPS_SOURCE");
    return std::filesystem::absolute(named ? named : TESSERA_LAMMPS_SOURCE);
  }();
  return tree;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace tessera::test
