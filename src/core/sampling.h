#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "lib/observe/bin_sums.h"
#include "lib/observe/sampler.h"
#include "lib/step/force_set.h"
#include "src/core/device_fix.h"
#include "src/core/style_set.h"
#include "src/lammps/atom_quantity.h"

namespace tessera {

class CompiledVariables;

// Lets the computes and averaging fixes of a resident run sum over the atoms on the device. It owns
// the kernels' buffers, finds the per-atom tallies that a compute asks for, and evaluates its
// atom-style variables.
class Sampling {
 public:
  Sampling(LAMMPS_NS::LAMMPS* lmp, System& system, const ForceSet& forces, const StyleSet& styles);
  ~Sampling();

  // Variables may have changed since the last run.
  void begin_run();
  // The device has finished a step with these tallies.
  void start_step(Request tallied);
  // Gives each quantity its tallies, and has LAMMPS ask for them again when the reader is next due.
  // Variables are evaluated now, for the atoms of `group`, and hold until the next call.
  // Collective.
  std::vector<AtomValue> values_of(const AtomQuantities& quantities, int group = all_atoms);
  // A number that no other evaluation of formulas has for its noise. All ranks call it alike.
  std::uint32_t new_noise_stream() { return noise_streams_++; }

  Sampler sampler;
  BinSums bin_sums;

 private:
  struct SampledVariable;

  AtomValue with_tallies(const AtomQuantity& quantity);
  const double* evaluate(const std::string& variable, int group, std::size_t column);
  const AtomSums* tallies_of(unsigned sources, bool energy);

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  const ForceSet& forces_;
  const StyleSet& styles_;
  Request tallied_;
  std::map<std::string, std::unique_ptr<CompiledVariables>> compiled_;
  // By name, group and column, since a variable that is listed twice draws its noise twice.
  std::map<std::tuple<std::string, int, std::size_t>, std::unique_ptr<SampledVariable>> variables_;
  std::uint32_t noise_streams_ = 0;
};

}  // namespace tessera
