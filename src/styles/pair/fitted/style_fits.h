#pragma once

#include "src/styles/pair/fitted/style_fit.h"

namespace tessera {

// The part of a FittedPair that does not depend on its CPU class. It keeps the style's fit in each
// precision, and makes it anew when it is asked for after a change.
class StyleFits {
 public:
  StyleFits(LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Pair& pair, PairProbe::Compute compute)
      : lmp_(lmp), pair_(pair), compute_(std::move(compute)) {}

  // Returns what keeps the style on the CPU, or nothing. That must be known before LAMMPS sets the
  // style up, so this does so first, with the CPU class's init_style() and init_one().
  std::string try_out(const std::function<void()>& init_style,
                      const std::function<double(int, int)>& init_one);
  // Call it from init_one(). Past the calls of LAMMPS's set-up, it means new coefficients.
  void note_init_one();
  void mark_outdated();
  // Whether the special weights are other than at the last call.
  bool weights_have_changed();

  const StyleFit& in(Precision precision);

 private:
  struct Kept {
    StyleFit fit;
    bool is_current = false;
  };

  LAMMPS_NS::LAMMPS& lmp_;
  LAMMPS_NS::Pair& pair_;
  PairProbe::Compute compute_;
  PerPrecision<Kept> kept_;
  SpecialWeights<double> weights_{};
  std::size_t set_up_calls_ = 0;
};

}  // namespace tessera
