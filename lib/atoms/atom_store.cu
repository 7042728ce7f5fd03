// Moves atoms between the host's order and the store's. One thread handles one atom.
#include "atoms/atom_store.h"

#include <algorithm>

#include "runtime/kernel.h"

namespace tessera {
namespace {

struct StartInHostOrder {
  AtomStore::View atoms;

  TESSERA_DEVICE void operator()(int atom) const {
    atoms.place(atom, atom, atoms.properties[atom]);
    atoms.images[atom] = {};
    atoms.unreported_wraps[atom] = {};
  }
};

struct GatherProperties {
  AtomStore::View atoms;

  TESSERA_DEVICE void operator()(int atom) const {
    atoms.place(atom, atoms.host_index[atom], atoms.properties_of(atom));
  }
};

struct AddUnreportedWraps {
  AtomStore::View atoms;

  TESSERA_DEVICE void operator()(int host) const {
    atoms.images[host] += atoms.unreported_wraps[host];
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
      reinterpret_cast<Vec3<Real>*>(this->host_ordered)[host] = load(this->force + atom).xyz;
    }
  }
};

void copy_rotors(Stream& stream, const Rotors& to, const Rotors& from, int count) {
  stream.copy(to.orientation, from.orientation, count * sizeof(Quaternion));
  for (Vec3d* Rotors::*part : {&Rotors::angular_momentum, &Rotors::torque, &Rotors::shape}) {
    stream.copy(to.*part, from.*part, count * sizeof(Vec3d));
  }
}

}  // namespace

AtomStore::AtomStore(Device& device, Ranks& ranks, const Precision& precision)
    : ranks_(ranks),
      precision_(precision),
      box_(device, "step status"),
      position_(device, "positions"),
      velocity_(device, "velocities"),
      force_(device, "forces", precision),
      charge_(device, "atom properties"),
      mass_(device, "atom properties"),
      type_(device, "atom properties"),
      groups_(device, "atom properties"),
      host_index_(device, "atom order"),
      store_index_(device, "atom order"),
      images_(device, "image flags"),
      unreported_wraps_(device, "image flags"),
      properties_(device, "atom properties"),
      specials_(device, "special partners"),
      special_partners_(device, "special partners"),
      device_staging_(device, "transfer staging"),
      host_staging_(device),
      orientations_(device, "orientations"),
      angular_momenta_(device, "orientations"),
      torques_(device, "orientations"),
      shapes_(device, "orientations"),
      rotor_staging_(device) {}

void AtomStore::load(Stream& stream, const std::vector<AtomProperties>& properties,
                     const SpecialLists& specials) {
  ++loads_;
  special_count_ = static_cast<int>(specials.partners.size());
  has_specials_ = ranks_.any(special_count_ > 0);
  has_weighted_pairs_ = ranks_.any(std::any_of(
      specials.partners.begin(), specials.partners.end(),
      [](const SpecialPartner& partner) { return partner.kind != PairKind::excluded; }));
  global_count_ = ranks_.sum(static_cast<double>(properties.size()));
  resize(stream, static_cast<int>(properties.size()), 0);
  upload_properties(stream, properties);
  if (has_specials_) {
    specials_.upload(stream, specials.ranges);
    special_partners_.upload(stream, specials.partners);
  }
  for_each(stream, count_, StartInHostOrder{view()});
}

void AtomStore::resize(Stream& stream, int count, int guests) {
  count_ = count;
  guests_ = guests;
  ++roster_;
  const auto grow = [&](int size, auto&... buffers) { (buffers.grow(stream, size), ...); };
  grow(with_guests(), position_, force_, charge_, mass_, type_, groups_, host_index_, store_index_,
       properties_);
  grow(has_velocities_ ? with_guests() : 0, velocity_);
  grow(count, images_, unreported_wraps_);
  grow(has_specials_ ? count : 0, specials_);
  grow(has_rotors_ ? count : 0, orientations_, angular_momenta_, torques_, shapes_);
  reserve_staging(count);
}

void AtomStore::reserve_staging(int count) {
  device_staging_.reserve(count);
  host_staging_.reserve(count);
}

void AtomStore::swap_special_partners(Buffer<SpecialPartner>& partners, int count) {
  special_partners_.swap(partners);
  special_count_ = count;
}

void AtomStore::update_properties(Stream& stream, const std::vector<AtomProperties>& properties) {
  ++edits_;
  upload_properties(stream, properties);
  for_each(stream, count_, GatherProperties{view()});
}

void AtomStore::upload_properties(Stream& stream, const std::vector<AtomProperties>& properties) {
  // Monte Carlo fixes come here for every trial, so the search runs while the copy does.
  properties_.reserve(properties.size());
  stream.copy(properties_.data(), properties.data(), properties.size() * sizeof(AtomProperties));
  double largest = 0;
  for (const AtomProperties& atom : properties) {
    if (atom.charge != 0) largest = max(largest, std::fabs(atom.charge));
  }
  stream.synchronize();
  largest_charge_ = ranks_.largest(largest);
}

void AtomStore::keep_velocities(bool keep) {
  has_velocities_ = keep;
  if (keep) velocity_.reserve(with_guests());
}

void AtomStore::keep_rotors(bool keep) {
  has_rotors_ = keep;
  if (!keep) return;
  orientations_.reserve(count_);
  for (Buffer<Vec3d>* vectors : {&angular_momenta_, &torques_, &shapes_}) vectors->reserve(count_);
  rotor_staging_.reserve(count_ * Rotors::bytes_each);
}

void AtomStore::upload_rotors(Stream& stream) {
  copy_rotors(stream, view().rotors, rotor_staging(), count_);
}

void AtomStore::download_rotors(Stream& stream) {
  rotor_staging_.reserve(count_ * Rotors::bytes_each);
  copy_rotors(stream, rotor_staging(), view().rotors, count_);
}

void AtomStore::copy_staged(Stream& stream, int begin, int end) {
  stream.copy(scratch() + begin, staged<double>() + begin, (end - begin) * sizeof(Vec3d));
}

void AtomStore::put_in_store_order(Stream& stream, Field field) {
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, count_, FromHostOrder<Real>{{view(), force<Real>(), field, scratch()}});
  });
}

void AtomStore::put_in_host_order(Stream& stream, Field field) {
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, count_, ToHostOrder<Real>{{view(), force<Real>(), field, scratch()}});
  });
}

void AtomStore::copy_to_staging(Stream& stream, Field field, int begin, int end) {
  with_real(precision_of(field), [&](auto zero) {
    using Vector = Vec3<decltype(zero)>;
    stream.copy(staged<decltype(zero)>() + begin, reinterpret_cast<Vector*>(scratch()) + begin,
                (end - begin) * sizeof(Vector));
  });
}

void AtomStore::upload_images(Stream& stream) {
  stream.copy(images_.data(), staged<int>(), count_ * sizeof(Vec3i));
  for_each(stream, count_, AddUnreportedWraps{view()});
}

const Vec3i* AtomStore::take_unreported_wraps(Stream& stream) {
  Vec3i* wraps = staged<int>();
  stream.copy_and_wait(wraps, unreported_wraps_.data(), count_ * sizeof(Vec3i));
  unreported_wraps_.zero(stream, count_);
  return wraps;
}

AtomStore::View AtomStore::view() const {
  return {count_,
          guests_,
          box_.data(),
          position_.data(),
          has_velocities_ ? velocity_.data() : nullptr,
          charge_.data(),
          mass_.data(),
          type_.data(),
          groups_.data(),
          host_index_.data(),
          store_index_.data(),
          images_.data(),
          unreported_wraps_.data(),
          {has_rotors_ ? orientations_.data() : nullptr, angular_momenta_.data(), torques_.data(),
           shapes_.data()},
          properties_.data(),
          has_specials_ ? specials_.data() : nullptr,
          special_partners_.data()};
}

}  // namespace tessera
