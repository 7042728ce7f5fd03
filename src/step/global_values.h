#pragma once

#include <set>
#include <string>

#include "compute/atom_quantity.h"
#include "lammps.h"

namespace LAMMPS_NS {
class Compute;
class Fix;
}  // namespace LAMMPS_NS

namespace tessera {

// Its names and keywords, without the numbers.
std::vector<std::string> words_of_formula(const std::string& formula);

// Tells whether a value follows from the few numbers that a resident step reports, with no atom
// read. LAMMPS declares nothing of the kind, so whatever is not known to be safe is taken not to
// be.
class GlobalValues {
 public:
  explicit GlobalValues(LAMMPS_NS::LAMMPS* lmp) : lmp_(lmp) {}

  bool compute(const LAMMPS_NS::Compute* compute);
  // Whether these can be sampled on the device, if there are any.
  bool sampled(const std::optional<AtomQuantities>& quantities);
  bool fix(const LAMMPS_NS::Fix* fix) const;
  bool variable(int index);
  // Text with $ substitutions.
  bool text(const std::string& text);
  bool thermo_output();
  // Whether an equal-style variable depends on nothing but the step, the time and what the run
  // leaves alone, so that it can be evaluated for any step, and more than once.
  bool follows_from_clock(const std::string& name);

  // Whether anything that was asked about needs per-atom tallies on the device.
  bool met_tallies() const { return met_tallies_; }

 private:
  bool variable(const std::string& name);
  bool formula(const std::string& formula);
  bool word(const std::string& word);

  LAMMPS_NS::LAMMPS* lmp_;
  std::set<int> open_variables_;
  bool clock_only_ = false;
  bool met_tallies_ = false;
};

}  // namespace tessera
