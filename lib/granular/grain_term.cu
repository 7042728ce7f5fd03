// A step first packs each slot's grain, one thread a slot. Then one thread takes one entry of the
// list, so the history is read and written in order, and any number of contacts is shared out
// evenly. A warp sums the entries of each atom. Both grains of a pair compute their contact, so
// nothing is written to a neighbour.
#include "lib/granular/grain_term.h"

#include "lib/atoms/particle_fields.h"
#include "lib/atoms/route_kernels.h"
#include "lib/force/add_sums.h"
#include "lib/granular/body_masses.h"
#include "lib/granular/contact_force.h"

namespace tessera {
namespace {

// All that a contact needs of a slot. Overlaps are tiny differences, so the sphere is in double.
template <class Real>
struct Grain {
  Vec4<double> sphere;
  Vec4<Real> motion;    // the velocity, and the inverse mass, which is negated if it is frozen
  Vec4<Real> rotation;  // the spin, and the radius again
};

// An array for each part, so that a warp's neighbours share more cache lines.
template <class Real>
struct Grains {
  Vec4<double>* spheres;
  Vec4<Real>*motions, *rotations;

  TESSERA_DEVICE Grain<Real> read(int index) const {
    return {spheres[index], motions[index], rotations[index]};
  }
  TESSERA_DEVICE void write(int index, const Grain<Real>& grain) const {
    spheres[index] = grain.sphere;
    motions[index] = grain.motion;
    rotations[index] = grain.rotation;
  }
};

// Packs an owned atom's grain. It is also the route field that sends it to other ranks.
template <class Real>
struct AtomGrains {
  using Value = Grain<Real>;

  AtomStore::View atoms;
  const double *radius, *body_mass;
  const Vec3d* spin;
  GrainTerm::Settings settings;
  Grains<Real> grains;
  int remote_offset;  // from the index of a remote atom to its place among the grains

  TESSERA_DEVICE Value of_owned(int atom) const {
    Vec3d velocity = load(atoms.velocity + atom);
    // The host's velocity is that of the image that the host has.
    if (settings.images_slide && settings.device_rate == nullptr)
      velocity -= settings.host_rate * atoms.unreported_wraps[atoms.host_index[atom]].as<double>();
    const double of_body = body_mass != nullptr ? body_mass[atoms.host_index[atom]] : 0;
    const auto mass = static_cast<Real>(of_body > 0 ? of_body : load(atoms.mass + atom));
    const bool frozen = (load(atoms.groups + atom) & settings.frozen_group) != 0;
    const double own_radius = load(radius + atom);
    return {{load(atoms.position + atom), own_radius},
            {velocity.as<Real>(), (frozen ? -1 : 1) / mass},
            {load(spin + atom).as<Real>(), static_cast<Real>(own_radius)}};
  }

  TESSERA_DEVICE Value read(int host) const { return of_owned(load(atoms.store_index + host)); }
  TESSERA_DEVICE void write(int remote, const Value& grain) const {
    grains.write(remote + remote_offset, grain);
  }
};

template <class Real>
struct RefreshGrains {
  AtomGrains<Real> sources;
  Slots::View slots;

  TESSERA_DEVICE void operator()(int slot) const {
    if (slot < slots.owned) {
      sources.grains.write(slot, sources.of_owned(slot));
    } else if (slot < slots.owned + load(&slots.state->ghosts)) {
      const auto [source, shift] = load(slots.ghosts + (slot - slots.owned));
      Grain<Real> grain = source < slots.owned
                              ? sources.of_owned(source)
                              : sources.grains.read(source + sources.remote_offset);
      grain.sphere.xyz += sources.atoms.box->translation(shift);
      const GrainTerm::Settings& settings = sources.settings;
      if (settings.images_slide) {
        const Triangular* rate = settings.device_rate;
        const Vec3d drift =
            (rate != nullptr ? *rate : settings.host_rate) * shift.template as<double>();
        grain.motion.xyz += drift.as<Real>();
      }
      sources.grains.write(slot, grain);
    }
  }
};

template <class Real, LawRange range>
struct ContactForces {
  static constexpr int block_size = 128;
  static constexpr bool classic = range == LawRange::classic;
  static constexpr int resident_blocks = (classic ? 48 : 32) / sizeof(Real);

  ContactList::View list;
  ContactMemory::View<Real> memory;
  Grains<Real> grains;
  const SlotInfo* info;
  const ContactModel<Real>* models;
  int table_types;
  ContactModel<Real> only_model;  // if the laws are classic
  HistoryStep<Real> step;
  bool writes_history;
  Real special_weights[4];
  Vec4<Real>* force;
  Vec3d* torque;
  const int* host_index;
  Outputs outputs;

  TESSERA_DEVICE const ContactModel<Real>& model_of(int atom, int slot) const {
    if constexpr (classic) return only_model;
    if (table_types == 0) return *models;
    return models[load(info + atom).type * table_types + load(info + slot).type];
  }

  // A frozen grain counts as infinitely heavy, unless both are.
  static TESSERA_DEVICE Real effective_mass(Real inverse, Real other_inverse) {
    const Real sum = max<Real>(inverse, 0) + max<Real>(other_inverse, 0);
    return reciprocal(sum > 0 ? sum : -max(inverse, other_inverse));
  }

  // Returns whether the two touch.
  TESSERA_DEVICE bool interact(ContactList::Entry pair, ContactHistory<Real>& history,
                               Vec3<Real>& separation, ForceTorque<Real>& result) const {
    const int own = pair.atom;
    const int other = pair.other.slot();
    const Vec4<double> own_sphere = load(grains.spheres + own);
    const Vec4<double> other_sphere = load(grains.spheres + other);
    const Vec3d apart = own_sphere.xyz - other_sphere.xyz;
    const double depth = square(own_sphere.w + other_sphere.w) - norm_sq(apart);
    const bool overlaps = !(depth <= 0);
    const Real weight = special_weights[static_cast<int>(pair.other.kind())];
    if ((!overlaps && (classic || !history.touches())) || weight == 0) return false;

    const auto [own_velocity, own_inverse_mass] = load(grains.motions + own);
    const auto [other_velocity, other_inverse_mass] = load(grains.motions + other);
    const auto [own_spin, own_radius] = load(grains.rotations + own);
    const auto [other_spin, other_radius] = load(grains.rotations + other);
    separation = apart.as<Real>();
    const Real inverse_distance = inverse_sqrt(norm_sq(separation));
    const Real distance = norm_sq(separation) * inverse_distance;
    const Real radii = own_radius + other_radius;
    const Contact<Real> contact{separation * inverse_distance,
                                distance,
                                static_cast<Real>(depth) * reciprocal(radii + distance),
                                own_radius,
                                own_radius * other_radius * reciprocal(radii),
                                effective_mass(own_inverse_mass, other_inverse_mass),
                                own_velocity - other_velocity,
                                own_spin - other_spin,
                                own_spin * own_radius + other_spin * other_radius};
    ContactForce<Real, range> law(model_of(own, other), contact, step);
    if (!overlaps && !law.holds(history)) return false;
    const ForceTorque<Real> whole = law.apply(history);
    result = {whole.force * weight, whole.torque * weight};
    return true;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int entry = thread.global_index();
    const int count = load(list.count);
    if (entry - thread.lane() >= count) return;
    int atom = -1;
    int host = 0;
    Vec3<Real> separation{};
    ForceTorque<Real> sum{};
    if (entry < count) {
      const ContactList::Entry pair = load(list.entries + entry);
      atom = pair.atom;
      host = load(host_index + atom);
      ContactHistory<Real> history = memory.read(entry);
      if constexpr (classic) history.turning = {};
      const bool touched = history.touches();
      const bool touches = interact(pair, history, separation, sum);
      if (!touches) history = {};
      if (writes_history && (touches || touched)) memory.write(entry, history);
    }
    if (outputs.request.any()) {
      const Tensor<Real> virial = outer(separation, sum.force * static_cast<Real>(0.5));
      add_sums(thread, outputs.accumulator, Sums<Real>{0, 0, virial});
      if (outputs.request.atom_virial && atom >= 0)
        add_atom_sums<Real>(outputs.atom_sums + atom, 0, virial);
    }
    if (!sum_over_run(thread, atom, sum) || atom < 0) return;
    atomic_add(force + atom, sum.force);
    atomic_add(torque + host, sum.torque.template as<double>());
  }
};

}  // namespace

GrainTerm::GrainTerm(System& system)
    : ForceTerm(system),
      float_models_(system.device, "pair coefficients"),
      double_models_(system.device, "pair coefficients"),
      exclusions_(system.device),
      list_(system),
      memory_(system),
      spheres_(system.device, "grains"),
      motions_(system.device, "grains", system.precision),
      rotations_(system.device, "grains", system.precision) {}

void GrainTerm::set_models(const std::vector<ContactModel<double>>& models, int types) {
  first_model_ = models.front();
  table_types_ = models.size() > 1 ? types : 0;
  adhesion_ = 0;
  std::vector<ContactModel<float>> rounded;
  for (const ContactModel<double>& model : models) {
    rounded.push_back(model.as<float>());
    adhesion_ = max(adhesion_, model.coefficients.breaking_gap(1));
  }
  float_models_.upload(system_.stream, rounded);
  double_models_.upload(system_.stream, models);
}

bool GrainTerm::set_exclusions(const ExclusionRules& rules) {
  if (rules == exclusions_.rules()) return false;
  exclusions_.set(system_.stream, rules);
  return true;
}

void GrainTerm::reserve() {
  list_.reserve();
  memory_.reserve(list_);
  const int grains = system_.slots.capacity() + system_.atoms.view().remotes;
  spheres_.reserve(grains);
  motions_.reserve(grains);
  rotations_.reserve(grains);
}

void GrainTerm::rebuild(Stream& stream) {
  system_.timer.time(stream, "pair list", [&] {
    memory_.save(stream);
    list_.rebuild(stream, exclusions_, adhesion_);
    memory_.restore(stream, list_);
  });
}

template <class Real>
void GrainTerm::compute_in(Stream& stream, const Outputs& outputs) {
  const AtomStore& store = system_.atoms;
  const AtomStore::View atoms = store.view();
  const Grains<Real> grains{spheres_.data(), motions_.data<Real>(), rotations_.data<Real>()};
  const AtomGrains<Real> sources{atoms,
                                 store.data(field::radius),
                                 store.data(field::body_mass),
                                 store.data(field::angular_velocity),
                                 settings_,
                                 grains,
                                 system_.slots.capacity() - atoms.count};
  travel(stream, system_.halo.position_route(), Route::Direction::to_remotes, sources);
  for_each(stream, system_.slots.capacity(), RefreshGrains<Real>{sources, system_.slots.view()});

  const auto weight = [&](int kind) { return static_cast<Real>(settings_.special_weights[kind]); };
  const ContactModel<Real>* models = nullptr;
  if constexpr (std::is_same_v<Real, float>) {
    models = float_models_.data();
  } else {
    models = double_models_.data();
  }
  const auto launch_for = [&](auto range) {
    launch_threads(stream, list_.capacity(),
                   ContactForces<Real, decltype(range)::value>{
                       list_.view(),
                       memory_.view<Real>(),
                       grains,
                       system_.slots.view().info,
                       models,
                       table_types_,
                       first_model_.as<Real>(),
                       {static_cast<Real>(settings_.dt), settings_.history == History::advances},
                       settings_.history != History::is_read,
                       {weight(0), weight(1), weight(2), weight(3)},
                       store.force<Real>(),
                       atoms.rotors.torque,
                       atoms.host_index,
                       outputs});
  };
  if (table_types_ == 0 && first_model_.laws.is_classic()) {
    launch_for(std::integral_constant<LawRange, LawRange::classic>{});
  } else {
    launch_for(std::integral_constant<LawRange, LawRange::all>{});
  }
}

void GrainTerm::compute(Stream& stream, const Outputs& outputs) {
  system_.timer.time(stream, "pair", [&] {
    with_real(system_.precision, [&](auto zero) { compute_in<decltype(zero)>(stream, outputs); });
  });
}

}  // namespace tessera
