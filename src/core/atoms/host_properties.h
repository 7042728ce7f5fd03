#pragma once

#include <vector>

#include "lib/atoms/atom_store.h"
#include "lmptype.h"
#include "src/core/host_threads.h"

namespace LAMMPS_NS {
class Atom;
}

namespace tessera {

// Lists depend on identities: the number and order of the atoms, their types and their images.
enum class PropertyChange { none, values, identities };

// AtomOwner's copy of the IDs, types, images, groups, charges, masses and radii that the device was
// given. Any fix may change LAMMPS's unannounced, so each offloaded step compares them.
class HostProperties {
 public:
  explicit HostProperties(const HostThreads& threads) : threads_(threads) {}

  // Brings the copy's values up to date, or its identities too. Returns the largest kind of change.
  PropertyChange follow(const LAMMPS_NS::Atom& atom, PropertyChange up_to);

  // As the store takes them.
  const std::vector<AtomProperties>& of_owned() const { return owned_; }

  // The same for one atom's type, charge and mass.
  void follow_type(const LAMMPS_NS::Atom& atom, int index);
  // The last atom takes its place.
  void remove(int index);
  // Adds the owned atoms from `first` on.
  void append(const LAMMPS_NS::Atom& atom, int first);

  // The device has these already.
  void note_groups(int index, int groups) { groups_[index] = owned_[index].groups = groups; }
  std::vector<LAMMPS_NS::imageint>& images() { return images_; }

 private:
  const HostThreads& threads_;
  std::vector<LAMMPS_NS::tagint> ids_, molecules_;
  std::vector<int> types_, groups_;
  std::vector<LAMMPS_NS::imageint> images_;
  std::vector<double> charges_, masses_, type_masses_, radii_;
  std::vector<AtomProperties> owned_;
};

}  // namespace tessera
