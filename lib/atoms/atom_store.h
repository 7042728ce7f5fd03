#pragma once

#include <cstdint>
#include <vector>

#include "atoms/box.h"
#include "runtime/mirrored.h"
#include "runtime/precision.h"

namespace tessera {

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

// The partners of host atom i are partners[first[i]] up to partners[first[i + 1]].
struct SpecialLists {
  std::vector<int> first;
  std::vector<SpecialPartner> partners;
};

// The owned atoms. What a step reads is in spatial order, which changes at every rebuild; what only
// a rebuild reads stays in the host's order.
class AtomStore {
 public:
  struct View {
    int count;
    Box* box;
    // In spatial order.
    Vec3d* position;
    Vec3d* velocity;  // null unless the run is resident
    double* charge;
    double* mass;
    int* groups;
    int* host_index;
    // In host order.
    int* store_index;
    // Box lengths by which the device has wrapped each atom: since load(), and since the host last
    // took the positions.
    Vec3i* wraps;
    Vec3i* unreported_wraps;
    const AtomProperties* properties;
    const int* first_special;  // null if no atom has special partners
    const SpecialPartner* special_partners;

    TESSERA_HOST_DEVICE const AtomProperties& properties_of(int atom) const {
      return properties[host_index[atom]];
    }
    TESSERA_HOST_DEVICE int id_of(int atom) const { return properties_of(atom).id; }
  };

  AtomStore(Device& device, Precision precision);

  // Starts over with these atoms in host order. Positions follow, and then a rebuild.
  void load(Stream& stream, const std::vector<AtomProperties>& properties,
            const SpecialLists& specials);
  // The same atoms with other charges, masses or groups.
  void update_properties(Stream& stream, const std::vector<AtomProperties>& properties);

  // Only a resident run keeps velocities on the device.
  void keep_velocities(bool keep);

  // These take and give host-ordered vectors through staging(). They do not block, so the host must
  // wait for the stream before it touches staging() again.
  enum class Field { position, velocity, force };
  void upload(Stream& stream, Field field);
  void download(Stream& stream, Field field);
  Vec3d* staging() const { return host_staging_.data(); }
  // Goes with a download of the positions. The result is in the staging area. Blocks.
  const Vec3i* take_unreported_wraps(Stream& stream);

  Mirrored<Box>& box() { return box_; }
  // Changes when host indices come to mean other atoms.
  int loads() const { return loads_; }

  int count() const { return count_; }
  // Whether some special pair is neither plain nor excluded.
  bool has_weighted_pairs() const { return has_weighted_pairs_; }
  double largest_charge() const { return largest_charge_; }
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

  Precision precision_;
  int count_ = 0;
  int loads_ = 0;
  bool has_velocities_ = false;
  bool has_specials_ = false;
  bool has_weighted_pairs_ = false;
  double largest_charge_ = 0;
  Mirrored<Box> box_;
  Buffer<Vec3d> position_, velocity_;
  RealBuffer<Vec4> force_;
  Buffer<double> charge_, mass_;
  Buffer<int> groups_, host_index_, store_index_;
  Buffer<Vec3i> wraps_, unreported_wraps_;
  Buffer<AtomProperties> properties_;
  Buffer<int> first_special_;
  Buffer<SpecialPartner> special_partners_;
  Buffer<Vec3d> device_staging_;
  PinnedBuffer<Vec3d> host_staging_;
};

}  // namespace tessera
