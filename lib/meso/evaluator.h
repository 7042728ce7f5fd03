// A mesoscale evaluator is the formula of a pair style whose particles have a state of their own.
// It is a struct template on the real type, derives from MesoEvaluator, and has:
//
//   fields        those of fluid_fields, and the mass, that it reads or writes
//   Coefficients  of a pair of types: only Reals, with a cutoff_sq
//   add(pair, own site, other site, coefficients, totals)
//
// add() is called from both sides of each pair inside the cutoff, and sums for its own side. If it
// needs their state, the evaluator also has a Site, and site(), which makes it for each atom.
#pragma once

#include "lib/dpd/pair_noise.h"
#include "lib/force/sums.h"
#include "lib/meso/fluid_atoms.h"

namespace tessera {

struct MesoEvaluator {
  static constexpr bool pushes = true;
  static constexpr bool has_drag_virial = false;
  static constexpr bool has_noise = false;
  static constexpr bool sets_density = false;

  struct Site {};
  struct Material {};  // of one type
};

template <class Real>
struct MesoPair {
  Vec3<Real> separation;  // from the other to the own
  Real r_squared;
  Real weight;  // of special_bonds
  const double* other_mass;
  // Only for an evaluator with noise.
  Vec3<Real> velocity;  // the own less the other's
  std::uint32_t word, other_word;
  Real noise_scale;  // gives noise() the variance 1 / dt, times that of a ramp

  // Independent for each `draw`, and the same from both sides.
  TESSERA_DEVICE Real noise(std::uint32_t draw) const {
    return pair_noise<Real>(word + draw * 0x9e3779b9U, other_word);
  }
  TESSERA_DEVICE Vec3<Real> vector_noise() const { return {noise(1), noise(2), noise(3)}; }
};

// What one lane has summed for its atom. A kernel drops the parts that it does not write out.
template <class Real>
struct MesoTotals {
  Vec3<Real> force;
  Sums<Real> sums;
  Tensor<Real> drag_virial;  // counts in the global virial alone
  Real density;              // or its rate
  Real heating;

  TESSERA_DEVICE void push(Vec3<Real> separation, Vec3<Real> pair_force) {
    force += pair_force;
    sums.virial += outer(separation, pair_force);
  }
};

}  // namespace tessera
