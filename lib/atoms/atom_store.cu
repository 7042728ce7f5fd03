// Moves atoms between the host's order and the store's. One thread handles one atom.
#include "lib/atoms/atom_store.h"

#include <algorithm>

#include "lib/runtime/error.h"
#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct StartInHostOrder {
  AtomStore::View atoms;

  TESSERA_DEVICE void operator()(int atom) const {
    atoms.place(atom, atom);
    atoms.images[atom] = {};
    atoms.unreported_wraps[atom] = {};
  }
};

struct GatherProperties {
  AtomStore::View atoms;
  const AtomProperties* host_ordered;

  TESSERA_DEVICE void operator()(int atom) const {
    atoms.set_properties(atom, load(host_ordered + atoms.host_index[atom]));
  }
};

struct AddUnreportedWraps {
  AtomStore::View atoms;

  TESSERA_DEVICE void operator()(int host) const {
    atoms.images[host] += atoms.unreported_wraps[host];
  }
};

struct TakeWraps {
  Vec3i* unreported;
  int* count;
  AtomWraps* taken;

  TESSERA_DEVICE void operator()(int host) const {
    const Vec3i wraps = unreported[host];
    if (wraps == Vec3i{}) return;
    taken[atomic_add(count, 1)] = {host, wraps};
    unreported[host] = {};
  }
};

template <class Real>
struct Transfer {
  AtomStore::View atoms;
  Vec4<Real>* force;
  void* values;  // the forces, or an array of Vec3d
  Vec3d* host_ordered;
};

template <class Real>
struct FromHostOrder : Transfer<Real> {
  TESSERA_DEVICE void operator()(int atom) const {
    const AtomStore::View& atoms = this->atoms;
    const int host = atoms.host_index[atom];
    Vec3d value = this->host_ordered[host];
    if (this->values == atoms.position)
      value -= atoms.box->translation(atoms.unreported_wraps[host]);
    if (this->values == this->force) {
      this->force[atom] = {value.as<Real>(), 0};
    } else {
      static_cast<Vec3d*>(this->values)[atom] = value;
    }
  }
};

template <class Real>
struct ToHostOrder : Transfer<Real> {
  TESSERA_DEVICE void operator()(int host) const {
    const int atom = this->atoms.store_index[host];
    if (this->values == this->force) {
      reinterpret_cast<Vec3<Real>*>(this->host_ordered)[host] = load(this->force + atom).xyz;
    } else {
      this->host_ordered[host] = static_cast<const Vec3d*>(this->values)[atom];
    }
  }
};

bool has_weighted_pair(const SpecialLists& specials) {
  return std::any_of(
      specials.partners.begin(), specials.partners.end(),
      [](const SpecialPartner& partner) { return partner.kind != PairKind::excluded; });
}

}  // namespace

AtomStore::AtomStore(Device& device, Communicator& ranks, const Precision& precision)
    : device_(device),
      ranks_(ranks),
      precision_(precision),
      box_(device, "step status"),
      host_index_(device, "atom order"),
      store_index_(device, "atom order"),
      special_partners_(device, "special partners"),
      vector_scratch_(device, "transfer staging"),
      property_scratch_(device, "transfer staging"),
      sort_scratch_(device, "atom sort"),
      host_staging_(device),
      staged_records_(device) {}

void AtomStore::keep(Stream& stream, std::initializer_list<FieldInfo> fields) {
  for (const FieldInfo& field : fields) {
    Array& array = arrays_.at(field.number);
    if (!array.words) {
      array.field = field;
      array.words.emplace(device_, field.name);
    }
    if (std::strcmp(array.field.name, field.name) != 0 || array.field.bytes != field.bytes)
      throw Error("two fields have one number");
  }
  kept_ = kept_ | fields;
  grow_arrays(stream);
}

FieldSet AtomStore::kept(unsigned traits) const {
  FieldSet fields;
  for_each_array(kept_, [&](const FieldInfo& field, RawWord* /*values*/) {
    if ((field.traits & traits) == traits) fields = fields | FieldSet{field};
  });
  return fields;
}

void AtomStore::load(Stream& stream, const std::vector<AtomProperties>& properties,
                     const SpecialLists& specials) {
  ++loads_;
  global_count_ = ranks_.sum(static_cast<double>(properties.size()));
  drop({field::specials});
  keep(stream,
       {field::position, field::force, field::id, field::type, field::groups, field::molecule,
        field::charge, field::mass, field::image, field::unreported_wraps});
  resize(stream, static_cast<int>(properties.size()), 0);
  set_specials(stream, specials);
  for_each(stream, count_, StartInHostOrder{view()});
  update_properties(stream, properties);
}

void AtomStore::set_specials(Stream& stream, const SpecialLists& specials) {
  special_count_ = static_cast<int>(specials.partners.size());
  revised_specials_ = 0;
  has_weighted_pairs_ = ranks_.any(has_weighted_pair(specials));
  if (!ranks_.any(special_count_ > 0)) return drop({field::specials});
  keep(stream, {field::specials});
  stream.copy(data(field::specials), specials.ranges.data(), count_ * sizeof(SpecialRange));
  special_partners_.upload(stream, specials.partners);
}

bool AtomStore::suits_specials(const SpecialLists& specials) const {
  return (kept_.has(field::specials) || specials.partners.empty()) &&
         (has_weighted_pairs_ || !has_weighted_pair(specials));
}

// The new partners go behind all others, so that no other atom's move.
bool AtomStore::revise_specials(Stream& stream, AtomSelection atoms, const SpecialLists& specials) {
  const auto added = static_cast<int>(specials.partners.size());
  if (!suits_specials(specials) || revised_specials_ > special_count_ / 2) return false;
  if (!kept_.has(field::specials)) return true;
  const AtomRecords ranges = records({field::specials}, atoms.count);
  for (int entry = 0; entry < atoms.count; ++entry) {
    const SpecialRange& range = specials.ranges[entry];
    ranges.set(field::specials, entry, {special_count_ + range.first, range.count});
  }
  unpack(stream, ranges.fields, atoms, ranges.words);
  special_partners_.grow(stream, std::size_t{1} * special_count_ + added);
  stream.copy_and_wait(special_partners_.data() + special_count_, specials.partners.data(),
                       added * sizeof(SpecialPartner));
  special_count_ += added;
  revised_specials_ += added;
  return true;
}

void AtomStore::note_edit(double largest_charge) {
  ++edits_;
  largest_charge_ = max(largest_charge_, ranks_.largest(largest_charge));
}

void AtomStore::resize(Stream& stream, int count, int remotes) {
  count_ = count;
  remotes_ = remotes;
  ++membership_;
  grow_arrays(stream);
  host_index_.grow(stream, with_remotes());
  store_index_.grow(stream, with_remotes());
  property_scratch_.reserve(count);
  reserve_staging(count);
}

void AtomStore::grow_arrays(Stream& stream) {
  for_each_array(kept_, [&](const FieldInfo& info, RawWord* /*values*/) {
    const std::size_t atoms =
        (info.traits & (field::spatial | field::halo)) != 0 ? with_remotes() : count_;
    arrays_[info.number].words->grow(stream, atoms * words_of(info));
  });
  sort_scratch_.reserve(static_cast<std::size_t>(count_) * words_per_record(other_sorted_fields()));
}

void AtomStore::reserve_staging(int count) {
  vector_scratch_.reserve(count);
  host_staging_.reserve(count);
}

void AtomStore::swap_special_partners(Buffer<SpecialPartner>& partners, int count) {
  special_partners_.swap(partners);
  special_count_ = count;
  revised_specials_ = 0;
}

void AtomStore::update_properties(Stream& stream, const std::vector<AtomProperties>& properties) {
  ++edits_;
  // Monte Carlo fixes come here for every trial, so the search runs while the copy does.
  stream.copy(property_scratch(), properties.data(), properties.size() * sizeof(AtomProperties));
  double largest = 0;
  for (const AtomProperties& atom : properties) {
    if (atom.charge != 0) largest = max(largest, std::fabs(atom.charge));
  }
  stream.synchronize();
  largest_charge_ = ranks_.largest(largest);
  for_each(stream, count_, GatherProperties{view(), property_scratch()});
}

void AtomStore::put_in_store_order(Stream& stream, const FieldInfo& vectors) {
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, count_,
             FromHostOrder<Real>{{view(), force<Real>(), values_of(vectors), scratch()}});
  });
}

void AtomStore::put_in_host_order(Stream& stream, const FieldInfo& vectors) {
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, count_,
             ToHostOrder<Real>{{view(), force<Real>(), values_of(vectors), scratch()}});
  });
}

void AtomStore::copy_to_staging(Stream& stream, const FieldInfo& vectors, int begin, int end) {
  with_real(precision_of(vectors), [&](auto zero) {
    using Vector = Vec3<decltype(zero)>;
    stream.copy(staged<decltype(zero)>() + begin, reinterpret_cast<Vector*>(scratch()) + begin,
                (end - begin) * sizeof(Vector));
  });
}

void AtomStore::upload_images(Stream& stream) {
  stream.copy(data(field::image), staged<int>(), count_ * sizeof(Vec3i));
  for_each(stream, count_, AddUnreportedWraps{view()});
}

std::vector<AtomWraps> AtomStore::take_unreported_wraps(Stream& stream) {
  if (count_ == 0) return {};
  auto* count = reinterpret_cast<int*>(property_scratch());
  auto* list = reinterpret_cast<AtomWraps*>(scratch());
  stream.zero(count, sizeof(int));
  for_each(stream, count_, TakeWraps{data(field::unreported_wraps), count, list});
  int wrapped = 0;
  stream.copy_and_wait(&wrapped, count, sizeof(int));
  std::vector<AtomWraps> taken(wrapped);
  if (wrapped > 0) stream.copy_and_wait(taken.data(), list, wrapped * sizeof(AtomWraps));
  return taken;
}

AtomStore::View AtomStore::view() const {
  using namespace field;
  return {count_,
          remotes_,
          box_.data(),
          data(position),
          data(velocity),
          data(id),
          data(type),
          data(groups),
          data(molecule),
          data(charge),
          data(mass),
          host_index_.data(),
          store_index_.data(),
          data(image),
          data(unreported_wraps),
          {data(orientation), data(angular_momentum), data(torque), data(shape)},
          data(specials),
          special_partners_.data()};
}

}  // namespace tessera
