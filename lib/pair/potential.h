// A van der Waals and a Coulomb evaluator, composed, with their coefficients on the device.
#pragma once

#include <vector>

#include "lib/force/force_term.h"
#include "lib/neighbor/atom_list.h"
#include "lib/neighbor/tile_list.h"
#include "lib/pair/evaluator.h"
#include "lib/runtime/narrow.h"

namespace tessera {

// Indexed by PairKind.
template <class Real>
struct SpecialWeights {
  Real vdw[4];
  Real coulomb[4];
};

// A device array of coefficients, uploaded and rounded to T when it is made. Making one blocks.
template <class T>
struct PairCoefficients : Buffer<T> {
  template <class Exact>
  PairCoefficients(System& system, const std::vector<Exact>& values)
      : Buffer<T>(system.device, "pair coefficients") {
    this->upload(system.stream, narrow_each<T>(values));
  }
};

class TileKernels {
 public:
  virtual void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& weights,
                       const Outputs& outputs) const = 0;

 protected:
  ~TileKernels() = default;
};

// What a pair term needs of a potential, whatever its evaluators.
class PairKernels {
 public:
  PairKernels() = default;
  virtual ~PairKernels() = default;
  PairKernels(const PairKernels&) = delete;
  PairKernels& operator=(const PairKernels&) = delete;

  // Such kernels filter a per-atom list into lists of their own, with each pair once. They never
  // get tiles, nor a part of a step, and rebuild() follows the list's, as reserve() does for all.
  virtual bool filters() const { return false; }
  virtual void reserve(const AtomList& /*list*/) {}
  virtual void rebuild(Stream& /*stream*/, const AtomList& /*list*/) {}

  // Null for those that have only kernels for per-atom lists.
  virtual const TileKernels* on_tiles() const { return nullptr; }
  virtual void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& weights,
                       const Outputs& outputs) const = 0;
};

template <template <class> class Vdw, template <class> class Coulomb>
struct PotentialParameters {
  int types;
  double coulomb_constant;
  Vdw<double> vdw;
  Coulomb<double> coulomb;
  // Both are types x types.
  std::vector<typename Vdw<double>::Coefficients> vdw_coefficients;
  std::vector<typename Coulomb<double>::Coefficients> coulomb_coefficients;
};

// Defined in potential_kernels.h, and compiled for the combinations in lib/pair/CMakeLists.txt.
template <template <class> class Vdw, template <class> class Coulomb>
std::unique_ptr<PairKernels> make_pair_kernels(System& system,
                                               const PotentialParameters<Vdw, Coulomb>& parameters);

}  // namespace tessera
