// LAMMPS's YAML force files: a small system, the commands that set a style up, and its results.
#pragma once

#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "unittest/support/styles.h"

namespace tessera::test {

struct ForceFile {
  std::string name;
  // "pair" (the kspace files too), "bond", "angle", "dihedral" or "improper".
  std::string category;
  // The registered styles that the file uses.
  std::set<Style> device_styles;
  // The file's own tolerance, relative to each value.
  double epsilon = 0;
  // The fix that the stored run used, unless the file defines it.
  std::string integrator;

  std::string pre_commands;
  std::string include_command;
  std::string style_command;
  std::string coeff_commands;
  std::string post_commands;

  // Whether its atoms fly apart soon after the stored run.
  bool explodes = false;
  // Whether the CPU's energy or virial is wrong, and so no oracle.
  bool has_wrong_energy = false;
  bool has_wrong_virial = false;

  // Whether its own commands set newton, so that setup_script() has no say.
  bool sets_newton = false;

  // By key, such as "init_forces" or "run_vdwl".
  std::map<std::string, std::vector<double>> results;

  // Builds the system, up to its first run.
  std::string setup_script(bool newton) const;
};

inline std::ostream& operator<<(std::ostream& out, const ForceFile& file) {
  return out << file.name;
}

// Every file that uses a registered style and needs no package that this LAMMPS lacks.
const std::vector<ForceFile>& force_files();

}  // namespace tessera::test
