#pragma once

#include <cstdint>
#include <vector>

#include "atoms/box.h"
#include "atoms/rotor.h"
#include "ranks/ranks.h"
#include "runtime/mirrored.h"
#include "runtime/precision.h"

namespace tessera {

inline constexpr int all_atoms = 1;  // the bit of LAMMPS's group `all`

struct alignas(16) AtomProperties {
  int id;
  int type;  // from 0
  int groups;
  int molecule;
  double charge;
  double mass;
};

// How a pair is treated. The middle three index the special weights.
enum class PairKind : std::uint32_t { plain, special_12, special_13, special_14, excluded };

struct alignas(8) SpecialPartner {
  int id;
  PairKind kind;
};

struct alignas(8) SpecialRange {
  int first;
  int count;
};

// Each atom's range of the partners, in host order.
struct SpecialLists {
  std::vector<SpecialRange> ranges;
  std::vector<SpecialPartner> partners;
};

// The owned atoms. What a step reads is in spatial order, which changes at every rebuild; what only
// a rebuild reads stays in the host's order. Guests, the copies of other ranks' atoms, follow the
// owned atoms and have the same index in both orders.
class AtomStore {
 public:
  struct View {
    int count;
    int guests;
    Box* box;
    // In spatial order.
    Vec3d* position;
    Vec3d* velocity;  // null unless the run is resident
    double* charge;
    double* mass;
    int* type;
    int* groups;
    int* host_index;
    // In host order.
    int* store_index;
    Vec3i* images;  // counted from load(), until upload_images()
    // Box lengths by which the device has wrapped each atom since the host last took the positions.
    Vec3i* unreported_wraps;
    Rotors rotors;  // exist only if the atoms may be ellipsoids; guests have none
    AtomProperties* properties;
    SpecialRange* specials;  // null if no atom has special partners
    const SpecialPartner* special_partners;

    TESSERA_HOST_DEVICE const AtomProperties& properties_of(int atom) const {
      return properties[host_index[atom]];
    }
    TESSERA_HOST_DEVICE int id_of(int atom) const { return properties_of(atom).id; }

    // Gives a host atom its index in the spatial order.
    TESSERA_HOST_DEVICE void place(int atom, int host, const AtomProperties& of_atom) const {
      charge[atom] = of_atom.charge;
      mass[atom] = of_atom.mass;
      type[atom] = of_atom.type;
      groups[atom] = of_atom.groups;
      host_index[atom] = host;
      store_index[host] = atom;
    }
  };

  AtomStore(Device& device, Ranks& ranks, const Precision& precision);

  // Starts over with these atoms in host order. Positions follow, and then a rebuild. All ranks
  // call this or the next together.
  void load(Stream& stream, const std::vector<AtomProperties>& properties,
            const SpecialLists& specials);
  // The same atoms with other charges, masses or groups.
  void update_properties(Stream& stream, const std::vector<AtomProperties>& properties);

  // Keeps the contents, for the caller to add to.
  void resize(Stream& stream, int count, int guests);
  void reserve_forces(Stream& stream) { force_.grow(stream, with_guests()); }
  void swap_special_partners(Buffer<SpecialPartner>& partners, int count);

  // Only a resident run keeps velocities on the device.
  void keep_velocities(bool keep);

  void keep_rotors(bool keep);
  bool has_rotors() const { return has_rotors_; }

  // Host-ordered vectors travel through staged() and scratch(). Nothing here blocks, so the host
  // must wait for the stream before it touches staged() again.
  enum class Field { position, velocity, force };
  void reserve_staging(int count);
  template <class T>
  Vec3<T>* staged() const {
    return reinterpret_cast<Vec3<T>*>(host_staging_.data());
  }
  // The halves of an upload. A load() of that many atoms may come between them.
  void copy_staged(Stream& stream, int begin, int end);
  void put_in_store_order(Stream& stream, Field field);
  // The halves of a download, which comes in this precision.
  Precision precision_of(Field field) const {
    return field == Field::force ? precision_ : Precision::full_double;
  }
  void put_in_host_order(Stream& stream, Field field);
  void copy_to_staging(Stream& stream, Field field, int begin, int end);
  // Likewise, through a staging area of their own.
  void upload_rotors(Stream& stream);
  void download_rotors(Stream& stream);
  Rotors rotor_staging() const { return Rotors::in(rotor_staging_.data(), count_); }

  // The host's image flags, which are in the staging area.
  void upload_images(Stream& stream);

  // Goes with a download of the positions. The result is in the staging area. Blocks.
  const Vec3i* take_unreported_wraps(Stream& stream);

  Mirrored<Box>& box() { return box_; }
  // Each changes with: load(); update_properties(); any change of which atoms and guests are here.
  int loads() const { return loads_; }
  int edits() const { return edits_; }
  int roster() const { return roster_; }

  Precision precision() const { return precision_; }
  int count() const { return count_; }
  int with_guests() const { return count_ + guests_; }
  int special_count() const { return special_count_; }

  // These three are of all ranks. A weighted pair is a special one, neither plain nor excluded.
  double global_count() const { return global_count_; }
  bool has_weighted_pairs() const { return has_weighted_pairs_; }
  double largest_charge() const { return largest_charge_; }
  // For as long as a kernel has changed the charges.
  void swap_largest_charge(double& other) { std::swap(largest_charge_, other); }
  // The box as the host last saw it.
  const Box& host_box() const { return box_.host(); }
  View view() const;
  template <class Real>
  Vec4<Real>* force() const {
    return force_.data<Real>();
  }
  // Free for a rebuild to use.
  Vec3d* scratch() const { return device_staging_.data(); }

 private:
  void upload_properties(Stream& stream, const std::vector<AtomProperties>& properties);

  Ranks& ranks_;
  const Precision& precision_;
  int count_ = 0;
  int guests_ = 0;
  int special_count_ = 0;
  int loads_ = 0;
  int edits_ = 0;
  int roster_ = 0;
  double global_count_ = 0;
  bool has_velocities_ = false;
  bool has_rotors_ = false;
  bool has_specials_ = false;
  bool has_weighted_pairs_ = false;
  double largest_charge_ = 0;
  Mirrored<Box> box_;
  Buffer<Vec3d> position_, velocity_;
  RealBuffer<Vec4> force_;
  Buffer<double> charge_, mass_;
  Buffer<int> type_, groups_, host_index_, store_index_;
  Buffer<Vec3i> images_, unreported_wraps_;
  Buffer<AtomProperties> properties_;
  Buffer<SpecialRange> specials_;
  Buffer<SpecialPartner> special_partners_;
  Buffer<Vec3d> device_staging_;
  PinnedBuffer<Vec3d> host_staging_;
  Buffer<Quaternion> orientations_;
  Buffer<Vec3d> angular_momenta_, torques_, shapes_;
  PinnedBuffer<std::byte> rotor_staging_;
};

}  // namespace tessera
