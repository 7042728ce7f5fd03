#include "src/core/atoms/host_properties.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "atom.h"

namespace tessera {

using LAMMPS_NS::Atom;

namespace {

// One of LAMMPS's arrays and our copy of it.
struct Followed {
  // An array that LAMMPS lacks is null.
  template <class T>
  Followed(const T* values, int count, std::vector<T>& kept, PropertyChange meaning)
      : array(reinterpret_cast<const char*>(values)),
        item_bytes(values != nullptr ? sizeof(T) : 0),
        meaning(meaning) {
    const std::size_t size = values != nullptr ? count : 0;
    resized = kept.size() != size;
    kept.resize(size);
    copy = reinterpret_cast<char*>(kept.data());
  }

  // Whether these items of the copy had to change.
  bool update(int begin, int end) const {
    const std::size_t first = begin * item_bytes;
    const std::size_t bytes = (end - begin) * item_bytes;
    if (bytes == 0 || std::memcmp(array + first, copy + first, bytes) == 0) return resized;
    std::memcpy(copy + first, array + first, bytes);
    return true;
  }

  const char* array;
  char* copy;
  std::size_t item_bytes;
  PropertyChange meaning;
  bool resized;
};

// A Monte Carlo trial changes an atom or two, and then only their blocks are copied.
constexpr int atoms_per_block = 1024;

AtomProperties properties_of(const Atom& atom, int index) {
  return {atom.tag[index],
          atom.type[index] - 1,
          atom.mask[index],
          atom.molecule != nullptr ? atom.molecule[index] : 0,
          atom.q != nullptr ? atom.q[index] : 0,
          atom.rmass != nullptr ? atom.rmass[index] : atom.mass[atom.type[index]]};
}

}  // namespace

PropertyChange HostProperties::follow(const Atom& atom, PropertyChange up_to) {
  constexpr PropertyChange values = PropertyChange::values;
  const int count = atom.nlocal;
  std::vector<Followed> arrays{{atom.mask, count, groups_, values},
                               {atom.molecule, count, molecules_, values},
                               {atom.q, count, charges_, values},
                               {atom.rmass, count, masses_, values},
                               {atom.radius, count, radii_, values}};
  if (up_to == PropertyChange::identities) {
    arrays.emplace_back(atom.tag, count, ids_, up_to);
    arrays.emplace_back(atom.type, count, types_, up_to);
    // An atom that the host has wrapped is far from where the lists have it.
    arrays.emplace_back(atom.image, count, images_, up_to);
  }
  const double* masses = atom.mass != nullptr ? atom.mass + 1 : nullptr;
  const bool new_masses =
      Followed(masses, atom.ntypes, type_masses_, values).update(0, atom.ntypes);
  owned_.resize(count);

  std::atomic<bool> changed = false;
  std::atomic<bool> identities = false;
  const auto follow_block = [&](int begin, int end) {
    bool differs = new_masses;
    for (const Followed& array : arrays) {
      if (!array.update(begin, end)) continue;
      differs = true;
      if (array.meaning == PropertyChange::identities) identities = true;
    }
    if (!differs) return;
    changed = true;
    for (int index = begin; index < end; ++index) owned_[index] = properties_of(atom, index);
  };
  // An empty block still notices that the last atom has gone.
  threads_.for_each_piece(count, [&](int begin, int end) {
    for (int first = begin; first == begin || first < end; first += atoms_per_block)
      follow_block(first, std::min(first + atoms_per_block, end));
  });
  if (identities) return PropertyChange::identities;
  return changed ? values : PropertyChange::none;
}

void HostProperties::follow_type(const Atom& atom, int index) {
  types_[index] = atom.type[index];
  if (atom.q != nullptr) charges_[index] = atom.q[index];
  if (atom.rmass != nullptr) masses_[index] = atom.rmass[index];
  owned_[index] = properties_of(atom, index);
}

void HostProperties::remove(int index) {
  const auto remove_from = [&](auto& copy) {
    if (copy.empty()) return;
    copy[index] = copy.back();
    copy.pop_back();
  };
  const auto remove_from_all = [&](auto&... copies) { (remove_from(copies), ...); };
  remove_from_all(ids_, types_, images_, groups_, molecules_, charges_, masses_, radii_, owned_);
}

void HostProperties::append(const Atom& atom, int first) {
  const auto append_to = [&](auto& copy, const auto* array) {
    if (array != nullptr) copy.insert(copy.end(), array + first, array + atom.nlocal);
  };
  append_to(ids_, atom.tag);
  append_to(types_, atom.type);
  append_to(images_, atom.image);
  append_to(groups_, atom.mask);
  append_to(molecules_, atom.molecule);
  append_to(charges_, atom.q);
  append_to(masses_, atom.rmass);
  append_to(radii_, atom.radius);
  for (int index = first; index < atom.nlocal; ++index)
    owned_.push_back(properties_of(atom, index));
}

}  // namespace tessera
