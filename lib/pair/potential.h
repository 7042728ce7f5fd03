#pragma once

#include <vector>

#include "lib/force/force_term.h"
#include "lib/neighbor/atom_list.h"
#include "lib/neighbor/tile_list.h"
#include "lib/pair/evaluator.h"
#include "lib/runtime/narrow.h"

namespace tessera {

class LargePairs;

// The factors of special_bonds, indexed by PairKind.
template <class Real>
struct SpecialWeights {
  Real vdw[4];
  Real coulomb[4];
};

// A device array of coefficients, uploaded and rounded to T when it is made. Making one blocks.
template <class T>
struct CoefficientBuffer : Buffer<T> {
  template <class Exact>
  CoefficientBuffer(System& system, const std::vector<Exact>& values)
      : Buffer<T>(system.device, "pair coefficients") {
    this->upload(system.stream, narrow_each<T>(values));
  }
};

// The part of a pair style's kernels that runs on a tile list. See PairKernels::on_tiles().
class TileKernels {
 public:
  virtual void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& weights,
                       const Outputs& outputs) const = 0;

 protected:
  ~TileKernels() = default;
};

// The kernels of one pair style in one precision, with its coefficients on the device. The style
// makes them, and its PairTerm owns and calls them.
class PairKernels {
 public:
  PairKernels() = default;
  virtual ~PairKernels() = default;
  PairKernels(const PairKernels&) = delete;
  PairKernels& operator=(const PairKernels&) = delete;

  // Whether they filter the per-atom list into lists of their own. If so they compute all pairs in
  // one call, and rebuild() follows each rebuild of the list. All kernels get reserve().
  virtual bool filters() const { return false; }
  virtual void reserve(const AtomList& /*list*/) {}
  virtual void rebuild(Stream& /*stream*/, const AtomList& /*list*/) {}

  // Null if there are only kernels for per-atom lists.
  virtual const TileKernels* on_tiles() const { return nullptr; }
  virtual void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& weights,
                       const Outputs& outputs) const = 0;

  // Whether the pairs of large atoms may be listed apart. Kernels that filter take them in after
  // rebuild(), and others compute them after the rest.
  virtual bool takes_large_pairs() const { return false; }
  virtual void take_large(Stream& /*stream*/, const LargePairs& /*list*/) {}
  virtual void compute_large(Stream& /*stream*/, const LargePairs& /*list*/,
                             const SpecialWeights<double>& /*weights*/,
                             const Outputs& /*outputs*/) const {}
};

// A van der Waals and a Coulomb evaluator with their coefficients, as a style hands them over.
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
