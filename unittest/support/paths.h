// Where the tests find the product and LAMMPS's data files.
#pragma once

#include <filesystem>
#include <string>

namespace tessera::test {

// The folder that holds bin/ and lib/, found from the running program.
std::filesystem::path prefix();

// The LAMMPS tree of the build, unless the environment variable TESSERA_LAMMPS_SOURCE names
// another.
std::filesystem::path lammps_source();

std::string read_file(const std::filesystem::path& path);

}  // namespace tessera::test
