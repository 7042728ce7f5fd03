#pragma once

#include "lib/atoms/atom_store.h"
#include "lib/force/sums.h"

namespace tessera {

// The atoms as they are at the end of a step.
struct SampledAtoms : AtomStore::View {
  // One of the two is null.
  const Vec4<float>* float_force;
  const Vec4<double>* double_force;

  TESSERA_HOST_DEVICE bool in_group(int atom, int group) const {
    return (groups[atom] & group) != 0;
  }
  TESSERA_HOST_DEVICE Vec3d force_on(int atom) const {
    return float_force != nullptr ? float_force[atom].xyz.as<double>() : double_force[atom].xyz;
  }
  TESSERA_HOST_DEVICE Vec3d unwrapped(int atom) const {
    return position[atom] + box->translation(images[host_index[atom]]);
  }
};

// Describes one per-atom quantity, such as a column of a per-atom compute. The kernels of Sampler
// and BinSums evaluate it as they sum, so only the results of formulas and analyses are stored.
struct AtomValue {
  enum class Kind {
    one,
    id,
    type,
    molecule,
    charge,
    mass,
    position,
    unwrapped,
    velocity,
    force,
    kinetic,
    energy,
    stress,
    stored,
    in_rows
  };

  Kind kind = Kind::one;
  int component = 0;
  int group = ~0;            // outside it the value is zero
  double kinetic_scale = 0;  // of m v v
  double tally_scale = 0;
  const AtomSums* tallies = nullptr;  // null if no term has any
  const double* stored = nullptr;     // in store order; for `in_rows`, in host order
  int row_length = 1;

  TESSERA_HOST_DEVICE Tensor<double> stress(const SampledAtoms& atoms, int atom) const {
    if (!atoms.in_group(atom, group)) return {};
    const Vec3d velocity = atoms.velocity[atom];
    Tensor<double> sum = outer(velocity, velocity * (atoms.mass[atom] * kinetic_scale));
    if (tallies != nullptr) sum += tallies[atom].virial * tally_scale;
    return sum;
  }

  TESSERA_HOST_DEVICE double operator()(const SampledAtoms& atoms, int atom) const {
    if (!atoms.in_group(atom, group)) return 0;
    switch (kind) {
      case Kind::one:
        return 1;
      case Kind::id:
        return atoms.id[atom];
      case Kind::type:
        return atoms.type[atom] + 1;
      case Kind::molecule:
        return atoms.molecule[atom];
      case Kind::charge:
        return atoms.charge[atom];
      case Kind::mass:
        return atoms.mass[atom];
      case Kind::position:
        return atoms.position[atom][component];
      case Kind::unwrapped:
        return atoms.unwrapped(atom)[component];
      case Kind::velocity:
        return atoms.velocity[atom][component];
      case Kind::force:
        return atoms.force_on(atom)[component];
      case Kind::kinetic:
        return kinetic_scale * atoms.mass[atom] * norm_sq(atoms.velocity[atom]);
      case Kind::energy:
        return tallies != nullptr ? tallies[atom].energy : 0;
      case Kind::stored:
        return stored[atom];
      case Kind::in_rows:
        return stored[std::int64_t{atoms.host_index[atom]} * row_length + component];
      default:
        const Tensor<double> s = stress(atoms, atom);
        return (component < 3 ? Vec3d{s.xx, s.yy, s.zz} : Vec3d{s.xy, s.xz, s.yz})[component % 3];
    }
  }
};

}  // namespace tessera
