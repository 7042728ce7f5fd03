#include "step/host_properties.h"

#include <atomic>
#include <cstring>
#include <tuple>

#include "atom.h"
#include "step/in_parallel.h"

namespace tessera {

using LAMMPS_NS::Atom;

namespace {

// Whether the copy had to change. An array that LAMMPS lacks is null.
template <class T>
bool follow_array(const T* array, int count, std::vector<T>& copy) {
  if (array == nullptr) count = 0;
  std::atomic<bool> changed = static_cast<int>(copy.size()) != count;
  copy.resize(count);
  if (count == 0) return changed;
  in_parallel(count, [&](int begin, int end) {
    if (std::memcmp(array + begin, &copy[begin], (end - begin) * sizeof(T)) == 0) return;
    std::copy(array + begin, array + end, &copy[begin]);
    changed = true;
  });
  return changed;
}

}  // namespace

AtomProperties properties_of(const Atom& atom, int index) {
  return {atom.tag[index],
          atom.type[index] - 1,
          atom.mask[index],
          atom.molecule != nullptr ? atom.molecule[index] : 0,
          atom.q != nullptr ? atom.q[index] : 0,
          atom.rmass != nullptr ? atom.rmass[index] : atom.mass[atom.type[index]]};
}

const std::vector<AtomProperties>& HostProperties::of_owned(const Atom& atom) {
  gathered_.resize(atom.nlocal);
  in_parallel(atom.nlocal, [&](int begin, int end) {
    for (int index = begin; index < end; ++index) gathered_[index] = properties_of(atom, index);
  });
  return gathered_;
}

PropertyChange HostProperties::follow_values(const Atom& atom) {
  bool changed = follow_array(atom.mask, atom.nlocal, groups_);
  changed |= follow_array(atom.molecule, atom.nlocal, molecules_);
  changed |= follow_array(atom.q, atom.nlocal, charges_);
  changed |= follow_array(atom.rmass, atom.nlocal, masses_);
  changed |=
      follow_array(atom.mass != nullptr ? atom.mass + 1 : nullptr, atom.ntypes, type_masses_);
  return changed ? PropertyChange::values : PropertyChange::none;
}

PropertyChange HostProperties::follow(const Atom& atom) {
  bool changed = follow_array(atom.tag, atom.nlocal, ids_);
  changed |= follow_array(atom.type, atom.nlocal, types_);
  // An atom that the host has wrapped is far from where the lists have it.
  changed |= follow_array(atom.image, atom.nlocal, images_);
  const PropertyChange of_values = follow_values(atom);
  return changed ? PropertyChange::identities : of_values;
}

void HostProperties::remove(int index) {
  const auto remove_from = [&](auto& copy) {
    if (copy.empty()) return;
    copy[index] = copy.back();
    copy.pop_back();
  };
  std::apply([&](auto&... copies) { (remove_from(copies), ...); },
             std::tie(ids_, types_, images_, groups_, molecules_, charges_, masses_));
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
}

}  // namespace tessera
