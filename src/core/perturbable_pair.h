#pragma once

#include "lib/pair/pair_term.h"
#include "src/core/force_style.h"
#include "src/lammps/free_energy.h"

namespace tessera {

// What compute fep needs of a /gpu pair style, in order to evaluate it with other coefficients.
class PerturbablePair : public ForceStyle {
 public:
  PairTerm& term() override = 0;
  virtual bool owns(const PairParameter& parameter) const = 0;
  // Changes whenever update_term() finds new coefficients.
  virtual int revision() const = 0;
  // For the CPU style's present coefficients and the system's precision. The term keeps its own.
  virtual std::unique_ptr<PairKernels> make_spare_kernels() = 0;

 protected:
  using ForceStyle::ForceStyle;
  ~PerturbablePair() = default;
};

}  // namespace tessera
