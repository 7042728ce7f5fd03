#pragma once

#include "lib/atoms/carried_values.h"
#include "lib/force/sums.h"

namespace tessera {

// What the host knows of one atom. Lengths are in the style's length unit.
struct AtomParameters {
  double lambda;
  double varies;  // 1 if dU/dlambda counts this atom's lambda, else 0
  // Of generalized Born. The first three are zero where the atom's type has the value.
  double radius, scale, gamma;
  double takes_part;  // 1 or 0
};

// The part of it that a pair needs.
template <class Real>
struct alignas(16) PairParameters {
  Real lambda, varies, radius, scale;
};

// The per-atom parameters of a style with a lambda for each atom, and the style's dU/dlambda.
class LambdaAtoms {
 public:
  using Reader = std::function<AtomParameters(int host)>;

  explicit LambdaAtoms(System& system);

  // Reads all atoms. All ranks call it together. Blocks.
  void load(const Reader& read);
  // Reads those that are new in the store. A rebuild must follow if there are any.
  void follow(const Reader& read);

  void reserve();
  void rebuild(Stream& stream);
  // Starts an evaluation, and returns where to add dU/dlambda: null unless energy is requested.
  double* begin(Stream& stream, Request request);
  // Of this rank, at the last evaluation with energy. Blocks.
  double lambda_slope() const { return lambda_slope_.download(system_.stream, 1)[0]; }

  // Of the owned atoms, in host order.
  const AtomParameters* whole() const {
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

// How far a style's pairs reach.
struct PairRange {
  double cutoff;  // infinite for all listed pairs
  // The kernels divide lengths by this power of two, so that a float holds them in any units.
  double length_unit;
};

}  // namespace tessera
