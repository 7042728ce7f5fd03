#pragma once

#include "lib/atoms/system.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// The atoms as a fix's kernel sees them: the store's arrays, and the forces in their precision.
template <class Real>
struct MovingAtoms : AtomStore::View {
  Vec4<Real>* force;

  TESSERA_DEVICE bool in_group(int atom, int group) const {
    return atom < count && (load(groups + atom) & group) != 0;
  }
  TESSERA_DEVICE Vec3d force_on(int atom) const {
    const Vec4<Real> stored = force[atom];
    return stored.xyz.template as<double>();
  }
  TESSERA_DEVICE void set_force(int atom, Vec3d value) const {
    force[atom] = {value.as<Real>(), 0};
  }
  TESSERA_DEVICE Vec3d kick(int atom, double half_kick) const {
    return force_on(atom) * (half_kick / load(mass + atom));
  }
};

// Runs Kernel<Real>{atoms, arguments...} with one thread an atom.
template <template <class> class Kernel, class... Arguments>
void for_each_atom(Stream& stream, const System& system, const Arguments&... arguments) {
  with_real(system.precision, [&](auto zero) {
    using Real = decltype(zero);
    const Kernel<Real> kernel{{system.atoms.view(), system.atoms.force<Real>()}, arguments...};
    launch_threads(stream, system.atoms.count(), kernel);
  });
}

inline constexpr int atom_block_size = 128;

}  // namespace tessera
