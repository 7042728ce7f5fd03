#pragma once

#include "lib/atoms/carried_values.h"
#include "lib/force/sums.h"

namespace tessera {

// One atom's parameters, as the style reads them on the host. Lengths are in its length unit.
struct AtomParameters {
  double lambda;
  double varies;  // 1 if dU/dlambda counts this atom's lambda, else 0
  // For generalized Born. Each of these three is zero if the atom's type supplies the value.
  double radius, scale, gamma;
  double takes_part;  // 1 or 0
};

// The AtomParameters that the pair kernels load.
template <class Real>
struct alignas(16) PairParameters {
  Real lambda, varies, radius, scale;
};

// The device's per-atom parameters and dU/dlambda, for a style with a lambda for each atom. The
// style owns and loads it, and its kernels call reserve(), rebuild() and begin().
class LambdaAtoms {
 public:
  using Reader = std::function<AtomParameters(int host)>;

  explicit LambdaAtoms(System& system);

  // Reads all atoms. All ranks call it together. Blocks.
  void load(const Reader& read);
  // Reads the atoms that are new in the store. A rebuild must follow if there are any.
  void follow(const Reader& read);

  void reserve();
  void rebuild(Stream& stream);
  // Starts an evaluation, and returns where to add dU/dlambda: null unless energy is requested.
  double* begin(Stream& stream, Request request);
  // This rank's dU/dlambda, at the last evaluation with energy. Blocks.
  double lambda_slope() const { return lambda_slope_.download(system_.stream, 1)[0]; }

  const AtomParameters* in_host_order() const {
    return reinterpret_cast<const AtomParameters*>(carried_.data());
  }
  // In store order, with the remote atoms.
  template <class Real>
  const PairParameters<Real>* for_pairs() const {
    return for_pairs_.data<Real>();
  }

 private:
  System& system_;
  CarriedValues carried_;
  RealBuffer<PairParameters> for_pairs_;
  Buffer<double> lambda_slope_;
  bool remotes_outdated_ = true;
};

struct PairRange {
  double cutoff;  // infinite for all listed pairs
  // The kernels divide lengths by this power of two, so that a float holds them in any units.
  double length_unit;
};

}  // namespace tessera
