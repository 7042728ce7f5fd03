// Moves atoms between the host's order and the store's. One thread handles one atom.
#include "atoms/atom_store.h"

#include <algorithm>

#include "runtime/kernel.h"

namespace tessera {
namespace {

struct StartInHostOrder {
  AtomStore::View atoms;

  TESSERA_DEVICE void operator()(int atom) const {
    atoms.host_index[atom] = atom;
    atoms.store_index[atom] = atom;
    atoms.wraps[atom] = {};
    atoms.unreported_wraps[atom] = {};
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

template <class Real>
struct Transfer {
  AtomStore::View atoms;
  Vec4<Real>* force;
  AtomStore::Field field;
  Vec3d* host_ordered;
};

template <class Real>
struct FromHostOrder : Transfer<Real> {
  TESSERA_DEVICE void operator()(int atom) const {
    const AtomStore::View& atoms = this->atoms;
    const int host = atoms.host_index[atom];
    const Vec3d value = this->host_ordered[host];
    if (this->field == AtomStore::Field::position) {
      atoms.position[atom] = value - atoms.box->translation(atoms.unreported_wraps[host]);
    } else if (this->field == AtomStore::Field::velocity) {
      atoms.velocity[atom] = value;
    } else {
      this->force[atom] = {value.as<Real>(), 0};
    }
  }
};

template <class Real>
struct ToHostOrder : Transfer<Real> {
  TESSERA_DEVICE void operator()(int host) const {
    const AtomStore::View& atoms = this->atoms;
    const int atom = atoms.store_index[host];
    if (this->field == AtomStore::Field::position) {
      this->host_ordered[host] = atoms.position[atom];
    } else if (this->field == AtomStore::Field::velocity) {
      this->host_ordered[host] = atoms.velocity[atom];
    } else {
      this->host_ordered[host] = load(this->force + atom).xyz.template as<double>();
    }
  }
};

}  // namespace

AtomStore::AtomStore(Device& device, Precision precision)
    : precision_(precision),
      box_(device, "step status"),
      position_(device, "positions"),
      velocity_(device, "velocities"),
      force_(device, "forces", precision),
      charge_(device, "atom properties"),
      mass_(device, "atom properties"),
      groups_(device, "atom properties"),
      host_index_(device, "atom order"),
      store_index_(device, "atom order"),
      wraps_(device, "image flags"),
      unreported_wraps_(device, "image flags"),
      properties_(device, "atom properties"),
      first_special_(device, "special partners"),
      special_partners_(device, "special partners"),
      device_staging_(device, "transfer staging"),
      host_staging_(device) {}

void AtomStore::load(Stream& stream, const std::vector<AtomProperties>& properties,
                     const SpecialLists& specials) {
  count_ = static_cast<int>(properties.size());
  ++loads_;
  position_.reserve(count_);
  keep_velocities(has_velocities_);
  force_.reserve(count_);
  charge_.reserve(count_);
  mass_.reserve(count_);
  groups_.reserve(count_);
  host_index_.reserve(count_);
  store_index_.reserve(count_);
  wraps_.reserve(count_);
  unreported_wraps_.reserve(count_);
  device_staging_.reserve(count_);
  host_staging_.reserve(count_);

  upload_properties(stream, properties);
  has_specials_ = !specials.partners.empty();
  has_weighted_pairs_ =
      std::any_of(specials.partners.begin(), specials.partners.end(),
                  [](const SpecialPartner& partner) { return partner.kind != PairKind::excluded; });
  if (has_specials_) {
    first_special_.upload(stream, specials.first);
    special_partners_.upload(stream, specials.partners);
  }
  for_each(stream, count_, StartInHostOrder{view()});
  for_each(stream, count_, GatherProperties{view()});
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

void AtomStore::keep_velocities(bool keep) {
  has_velocities_ = keep;
  if (keep) velocity_.reserve(count_);
}

void AtomStore::upload(Stream& stream, Field field) {
  host_staging_.copy_to(stream, device_staging_.data(), count_);
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, count_, FromHostOrder<Real>{{view(), force<Real>(), field, scratch()}});
  });
}

void AtomStore::download(Stream& stream, Field field) {
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, count_, ToHostOrder<Real>{{view(), force<Real>(), field, scratch()}});
  });
  host_staging_.copy_from(stream, device_staging_.data(), count_);
}

const Vec3i* AtomStore::take_unreported_wraps(Stream& stream) {
  auto* wraps = reinterpret_cast<Vec3i*>(staging());
  stream.copy_and_wait(wraps, unreported_wraps_.data(), count_ * sizeof(Vec3i));
  unreported_wraps_.zero(stream, count_);
  return wraps;
}

AtomStore::View AtomStore::view() const {
  return {count_,
          box_.data(),
          position_.data(),
          has_velocities_ ? velocity_.data() : nullptr,
          charge_.data(),
          mass_.data(),
          groups_.data(),
          host_index_.data(),
          store_index_.data(),
          wraps_.data(),
          unreported_wraps_.data(),
          properties_.data(),
          has_specials_ ? first_special_.data() : nullptr,
          special_partners_.data()};
}

}  // namespace tessera
