// Arguments of the coefficient commands of the bonded table styles.
#pragma once

#include <cmath>
#include <string>

#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {

// A section of one of the tables beside LAMMPS's force files.
inline std::string stock_table(const std::string& file, const std::string& section) {
  return " \"" + (lammps_source() / "unittest/force-styles/tests" / file).string() + "\" " +
         section + "\n";
}
// From 0.1 to 5.1, with minima at 1.5, 1.1, 1.3, 1.2 and 1.
inline std::string bond_table(int number) {
  return stock_table("bond_table.txt", "harmonic_" + std::to_string(number));
}
inline std::string angle_table(int number) {
  return stock_table("angle_table.txt", "harmonic_" + std::to_string(number));
}

// Neither even nor odd. `options` may be NOF.
inline std::string torsion_table(const std::string& options = "") {
  std::string text = "WAVE\nN 24 " + options + "\n\n";
  for (int k = 0; k < 24; ++k) {
    const double radians = M_PI / 180;
    const double phase = (30 * k + 40) * radians;
    text += std::to_string(k + 1) + " " + std::to_string(15 * k - 170) + " " +
            std::to_string(1 + std::cos(phase)) + " " +
            std::to_string(2 * radians * std::sin(phase)) + "\n";
  }
  const std::string file = "torsion" + options + ".table";
  write_shared_file(file, text);
  return " " + file + " WAVE\n";
}

}  // namespace tessera::test
