// Moves atoms between the host's order and the store's. One thread handles one atom.
#include "atoms/atom_store.h"

#include "runtime/kernel.h"

namespace tessera {
namespace {

struct StartInHostOrder {
  AtomStore::View atoms;

  TESSERA_DEVICE void operator()(int atom) const {
    atoms.host_index[atom] = atom;
    atoms.store_index[atom] = atom;
    atoms.image[atom] = {};
  }
};

struct GatherProperties {
  AtomStore::View atoms;

  TESSERA_DEVICE void operator()(int atom) const {
    const AtomProperties properties = atoms.properties[atoms.host_index[atom]];
    atoms.charge[atom] = properties.charge;
    atoms.mass[atom] = properties.mass;
    atoms.groups[atom] = properties.groups;
  }
};

struct GatherPositions {
  AtomStore::View atoms;
  const Vec3d* host_ordered;

  TESSERA_DEVICE void operator()(int atom) const {
    const int host = atoms.host_index[atom];
    atoms.position[atom] = host_ordered[host] - atoms.box->translation(atoms.image[host]);
  }
};

template <class Real>
struct ScatterForces {
  const int* store_index;
  const Vec4<Real>* force;
  Vec3d* host_ordered;

  TESSERA_DEVICE void operator()(int host) const {
    host_ordered[host] = load(force + store_index[host]).xyz.template as<double>();
  }
};

}  // namespace

AtomStore::AtomStore(Device& device, Precision precision)
    : precision_(precision),
      box_(device, "box", 1),
      position_(device, "positions"),
      force_(device, "forces", precision),
      charge_(device, "atom properties"),
      mass_(device, "atom properties"),
      groups_(device, "atom properties"),
      host_index_(device, "atom order"),
      store_index_(device, "atom order"),
      image_(device, "image flags"),
      properties_(device, "atom properties"),
      first_special_(device, "special partners"),
      special_partners_(device, "special partners"),
      device_staging_(device, "transfer staging"),
      host_staging_(device),
      host_box_(device, 1) {}

void AtomStore::load(Stream& stream, const std::vector<AtomProperties>& properties,
                     const SpecialLists& specials) {
  count_ = static_cast<int>(properties.size());
  position_.reserve(count_);
  force_.reserve(count_);
  charge_.reserve(count_);
  mass_.reserve(count_);
  groups_.reserve(count_);
  host_index_.reserve(count_);
  store_index_.reserve(count_);
  image_.reserve(count_);
  device_staging_.reserve(count_);
  host_staging_.reserve(count_);

  upload_properties(stream, properties);
  has_specials_ = !specials.partners.empty();
  if (has_specials_) {
    first_special_.upload(stream, specials.first);
    special_partners_.upload(stream, specials.partners);
  }
  for_each(stream, count_, StartInHostOrder{view()});
}

void AtomStore::update_properties(Stream& stream, const std::vector<AtomProperties>& properties) {
  upload_properties(stream, properties);
  for_each(stream, count_, GatherProperties{view()});
}

void AtomStore::upload_properties(Stream& stream, const std::vector<AtomProperties>& properties) {
  properties_.upload(stream, properties);
  largest_charge_ = 0;
  for (const AtomProperties& atom : properties) {
    largest_charge_ = max(largest_charge_, std::fabs(atom.charge));
  }
}

void AtomStore::upload_positions(Stream& stream, const Box& box) {
  host_box_[0] = box;
  host_box_.copy_to(stream, box_.data(), 1);
  host_staging_.copy_to(stream, device_staging_.data(), count_);
  for_each(stream, count_, GatherPositions{view(), device_staging_.data()});
}

void AtomStore::download_forces(Stream& stream) {
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, count_,
             ScatterForces<Real>{store_index_.data(), force<Real>(), device_staging_.data()});
  });
  host_staging_.copy_from(stream, device_staging_.data(), count_);
}

AtomStore::View AtomStore::view() const {
  return {count_,
          box_.data(),
          position_.data(),
          nullptr,
          charge_.data(),
          mass_.data(),
          groups_.data(),
          host_index_.data(),
          store_index_.data(),
          image_.data(),
          properties_.data(),
          has_specials_ ? first_special_.data() : nullptr,
          special_partners_.data()};
}

}  // namespace tessera
