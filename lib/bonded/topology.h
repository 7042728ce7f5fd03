#pragma once

#include <cstdint>
#include <vector>

#include "atoms/system.h"

namespace tessera {

inline constexpr int max_members = 4;

// A bond, an angle, a torsion or a constraint cluster.
struct alignas(16) Members {
  int atom[max_members];  // unused places repeat the first
};

// Which periodic image of each member belongs with the first, and the type.
struct alignas(8) Placement {
  // A signed 4-bit count of box lengths for each axis of members 1 to 3, then the type.
  static constexpr int shift_bits = 4;
  static constexpr int type_shift = 3 * (max_members - 1) * shift_bits;
  std::uint64_t bits;

  TESSERA_HOST_DEVICE int type() const { return static_cast<int>(bits >> type_shift); }
  TESSERA_HOST_DEVICE bool crosses_boundary() const { return bits << (64 - type_shift) != 0; }

  TESSERA_HOST_DEVICE Vec3i shift(int member) const {
    const auto along = [&](int axis) {
      return (static_cast<int>(bits >> offset(member, axis) & 15U) ^ 8) - 8;
    };
    return {along(0), along(1), along(2)};
  }

  static TESSERA_HOST_DEVICE Placement of_type(int type) {
    return {static_cast<std::uint64_t>(type) << type_shift};
  }
  // Once for each member.
  TESSERA_HOST_DEVICE void set_shift(int member, Vec3i shift) {
    for (int axis = 0; axis < 3; ++axis) {
      bits |= static_cast<std::uint64_t>(shift[axis] & 15) << offset(member, axis);
    }
  }

 private:
  static TESSERA_HOST_DEVICE int offset(int member, int axis) {
    return (3 * (member - 1) + axis) * shift_bits;
  }
};

// In terms of the host's indices and positions when the atom store was loaded.
struct HostTopology {
  std::vector<Members> members;
  std::vector<Placement> placements;
};

// Groups of atoms that stay together, followed through the store's rebuilds.
class Topology {
 public:
  struct View {
    int count;
    Members* members;
    Placement* placements;
  };

  Topology(System& system, const char* name);

  // Whether it describes the atoms now in the store. If not, it is empty until the next load().
  bool current() const { return store_loads_ == system_.atoms.loads(); }
  // Blocks.
  void load(const HostTopology& topology);
  void rebuild(Stream& stream);

  View view() const { return {current() ? count_ : 0, members_.data(), placements_.data()}; }

 private:
  System& system_;
  int store_loads_ = -1;
  int count_ = 0;
  Buffer<Members> host_members_, members_;
  Buffer<Placement> host_placements_, placements_;
};

}  // namespace tessera
