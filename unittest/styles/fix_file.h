// LAMMPS's fix-timestep files: eight steps of a small system under a fix with the ID `test`.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "unittest/support/styles.h"

namespace tessera::test {

struct FixFile {
  std::string name;
  Style style;
  // The file's own tolerance.
  double epsilon = 0;
  // Atoms, force field and groups.
  std::string system_script;
  std::string fix_commands;
  // After the eight steps: "position", "velocity", and if the fix has them "scalar", "vector" and
  // "virial".
  std::map<std::string, std::vector<double>> results;
};

inline std::ostream& operator<<(std::ostream& out, const FixFile& file) { return out << file.name; }

// Every file whose fix has a /gpu style and that needs no package that this LAMMPS lacks.
const std::vector<FixFile>& fix_files();

}  // namespace tessera::test
