#pragma once

#include "lib/runtime/vec.h"

namespace tessera {

// What one evaluation must give besides forces, like LAMMPS's eflag and vflag.
struct Request {
  bool virial = false;
  bool energy = false;
  bool atom_virial = false;
  bool atom_energy = false;
  bool centroid_virial = false;  // of bonded terms with three or four atoms
  bool discards_forces = false;  // so a term may leave them out

  Request virials_only() const { return {virial, /*energy=*/false, atom_virial}; }
  TESSERA_HOST_DEVICE bool per_atom() const { return atom_virial || atom_energy; }
  TESSERA_HOST_DEVICE bool any() const { return virial || energy || per_atom() || centroid_virial; }
};

inline constexpr Request all_sums{/*virial=*/true, /*energy=*/true};

// The kernel variants. Each computes all that the ones before it do.
enum class TallyLevel { none, virial, energy, per_atom };

inline TallyLevel tally_for(Request request) {
  if (request.per_atom()) return TallyLevel::per_atom;
  if (request.energy) return TallyLevel::energy;
  return request.virial ? TallyLevel::virial : TallyLevel::none;
}

template <class Real>
struct Sums {
  Real energy;
  Real coulomb_energy;  // a pair style's, which LAMMPS reports apart
  Tensor<Real> virial;

  TESSERA_HOST_DEVICE void operator+=(const Sums& other) {
    energy += other.energy;
    coulomb_energy += other.coulomb_energy;
    virial += other.virial;
  }
};

// Where kernels add up a global energy and virial. Atomics on one address run in series, so warps
// spread theirs over several copies.
struct Accumulator {
  static constexpr int copies = 32;
  Sums<double> copy[copies];

  TESSERA_HOST_DEVICE Sums<double> total() const {
    Sums<double> sum{};
    for (const Sums<double>& part : copy) sum += part;
    return sum;
  }
};

struct AtomSums {
  double energy;
  Tensor<double> virial;
};

}  // namespace tessera
