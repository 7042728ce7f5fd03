#include "unittest/support/hooks.h"

#include <algorithm>
#include <limits>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "src/core/atoms/host_fields.h"
#include "src/core/context.h"

namespace tessera::test {
namespace {

void poison(LAMMPS_NS::Atom& atom, const AtomStore& store) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const auto fill = [&](double** vectors, int count) {
    if (count > 0) std::fill_n(vectors[0], 3 * count, kNan);
  };
  fill(atom.x, atom.nlocal + atom.nghost);
  fill(atom.v, atom.nlocal);
  fill(atom.f, atom.nlocal);
  const HostFields host(atom);
  for (const HostFields::Array& array : host.arrays()) {
    if (!fixed_particle_fields.has(array.field))
      std::fill(array.of(0), array.of(atom.nlocal), kNan);
  }
  if (store.data(field::orientation) == nullptr) return;
  auto& style = dynamic_cast<LAMMPS_NS::AtomVecEllipsoid&>(*atom.style_match("ellipsoid"));
  for (int k = 0; k < style.nlocal_bonus; ++k) std::fill_n(style.bonus[k].quat, 4, kNan);
}

}  // namespace

void install_hooks(LAMMPS_NS::LAMMPS& lmp, const tuning::Choices& choices) {
  // The plugin hides its classes, so no cast can check this.
  auto* fix = static_cast<PackageFix*>(lmp.modify->get_fix_by_id(PackageFix::fix_id));
  if (fix == nullptr) return;
  Context& context = *fix->context;
  context.system.choices = choices;
  context.atoms.on_host_stale = [&] { poison(*lmp.atom, context.system.atoms); };
}

}  // namespace tessera::test
