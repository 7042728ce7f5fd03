// One thread takes one owned or remote atom.
#include "lib/force/water_sites.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/force/add_sums.h"

namespace tessera {
namespace {

using Hydrogens = WaterSites::Hydrogens;

struct FindHydrogens {
  AtomStore::View atoms;
  IdMap::View id_map;
  WaterModel model;
  Region occupied;
  double list_reach;
  unsigned* remote_uses;
  Hydrogens* hydrogens;
  Interrupt* interrupt;

  // The halo is wider than the list, and the remote atoms at its edge may lack their hydrogens.
  TESSERA_DEVICE bool may_be_listed(int remote) const {
    if ((remote_uses[remote - atoms.count] & remote_use::pairs) == 0) return false;
    const Box& box = *atoms.box;
    const Vec3d at = box.fractional(atoms.position[remote]);
    const Vec3d margin = box.fractional_margin(list_reach * (1 + 1e-9));
    for (int axis = 0; axis < box.dimension; ++axis) {
      const double outside = max(occupied.lo[axis] - at[axis], at[axis] - occupied.hi[axis]);
      if (box.periodic[axis] == 0 && outside > margin[axis]) return false;
    }
    return !ImageRange(box.periodic, occupied, margin, at).empty();
  }

  TESSERA_DEVICE int hydrogen_with(int id) const {
    const int host = id_map.find(id);
    if (host == IdMap::absent || atoms.type[atoms.store_index[host]] != model.hydrogen) {
      return Hydrogens::none;
    }
    if (host >= atoms.count) atomic_or(remote_uses + (host - atoms.count), remote_use::bonded);
    return atoms.store_index[host];
  }

  TESSERA_DEVICE void operator()(int atom) const {
    Hydrogens found;
    if (atoms.type[atom] == model.oxygen && (atom < atoms.count || may_be_listed(atom))) {
      const int id = atoms.id[atom];
      found = {hydrogen_with(id + 1), hydrogen_with(id + 2)};
      if (found.first == Hydrogens::none || found.second == Hydrogens::none) {
        raise_interrupt(interrupt, InterruptCause::broken_water, id);
      }
    }
    hydrogens[atom] = found;
  }
};

template <class Real>
struct ShareForces {
  const Hydrogens* hydrogens;
  Real alpha;
  const Vec4<Real>* on_charges;
  Vec4<Real>* force;

  TESSERA_DEVICE void operator()(int atom) const {
    const Vec3<Real> push = load(on_charges + atom).xyz;
    if (push == Vec3<Real>{}) return;
    const Hydrogens pair = load(hydrogens + atom);
    const bool oxygen = pair.first != Hydrogens::none;
    atomic_add(force + atom, oxygen ? push * (1 - alpha) : push);
    if (!oxygen) return;
    atomic_add(force + pair.first, push * (alpha / 2));
    atomic_add(force + pair.second, push * (alpha / 2));
  }
};

struct ShareTallies {
  WaterSites::View water;
  AtomSums* sums;

  TESSERA_DEVICE void operator()(int atom) const {
    const Hydrogens pair = water.hydrogens[atom];
    if (pair.first == Hydrogens::none) return;
    const AtomSums whole = sums[atom];
    sums[atom] = {whole.energy * (1 - water.alpha), whole.virial * (1 - water.alpha)};
    add_atom_sums(sums + pair.first, whole.energy, whole.virial, water.alpha / 2);
    add_atom_sums(sums + pair.second, whole.energy, whole.virial, water.alpha / 2);
  }
};

}  // namespace

WaterSites::WaterSites(System& system, const WaterModel& model)
    : system_(system),
      model_(model),
      hydrogens_(system.device, "TIP4P sites"),
      forces_(system.device, "TIP4P sites", system.precision) {}

void WaterSites::reserve() {
  system_.id_map.update(system_.stream, system_.atoms);
  hydrogens_.reserve(system_.atoms.with_remotes());
  forces_.reserve(system_.atoms.with_remotes());
}

void WaterSites::rebuild(Stream& stream, std::optional<double> list_reach) {
  count_ = list_reach ? system_.atoms.with_remotes() : system_.atoms.count();
  for_each(stream, count_,
           FindHydrogens{system_.atoms.view(), system_.id_map.view(), model_,
                         system_.halo.occupied(), list_reach.value_or(0), system_.halo.view().uses,
                         hydrogens_.data(), system_.interrupt.data()});
}

void WaterSites::share_forces(Stream& stream) const {
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, count_,
             ShareForces<Real>{hydrogens_.data(), static_cast<Real>(model_.alpha),
                               forces_.data<Real>(), system_.atoms.force<Real>()});
  });
}

void WaterSites::share_tallies(Stream& stream, AtomSums* sums) const {
  for_each(stream, count_, ShareTallies{view(), sums});
}

}  // namespace tessera
