#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "lib/atoms/system.h"

namespace tessera {

inline constexpr int max_members = 4;

// The store indices of the atoms of a bond, an angle, a torsion or a constraint cluster.
struct alignas(16) Members {
  int atom[max_members];  // unused places repeat the first
};

// A group's type, and which periodic image of each member belongs with the first, in one word.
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
  // For a group that this rank does not compute.
  static TESSERA_HOST_DEVICE Placement skipped() { return {~std::uint64_t{0}}; }
  TESSERA_HOST_DEVICE bool is_skipped() const { return bits == skipped().bits; }

  // Call it at most once for each member.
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

// The atom IDs of a group's members. Unused places hold 0.
struct alignas(16) MemberIds {
  int id[max_members];
};

// The holder is the atom that stores a group, which migrates with it and uses the nearest images.
struct alignas(8) Holding {
  static constexpr int nobody = Migration::gone;  // in an entry that is free

  int holder;  // a host index
  int type;
};

struct HostTopology {
  std::vector<MemberIds> ids;
  std::vector<Holding> holdings;

  // A group of five takes two entries, the second with its first and last members. They stay side
  // by side as long as the topology has only such groups.
  void add_five(const MemberIds& first_four, int last, Holding holding) {
    ids.insert(ids.end(), {first_four, {{first_four.id[0], last}}});
    holdings.insert(holdings.end(), 2, holding);
  }
};

TESSERA_HOST_DEVICE constexpr int entries_of(int members) { return members > max_members ? 2 : 1; }

// A force's group has one holder. A constraint's has one for each member, since each rank with a
// member must solve it.
enum class TopologyKind { forces, constraints };

// What to do about a group with a member that this rank lacks, as in thermo_modify lost/bond.
enum class MissingPartners { stop, warn, ignore };

// The groups of atoms of a bonded term or of SHAKE, on the device. It keeps them by atom ID,
// follows migrations, and at each rebuild finds the index and periodic image of every member.
class Topology {
 public:
  struct View {
    int count;
    Members* members;
    Placement* placements;
  };

  // Lets a kernel drop a group for good.
  struct Remover {
    Holding* holdings;
    Placement* placements;

    TESSERA_HOST_DEVICE void remove(int entry) const {
      holdings[entry].holder = Holding::nobody;
      placements[entry] = Placement::skipped();
    }
  };

  // Gives the groups that the host's atoms hold, from `first_atom` on.
  using Reader = std::function<HostTopology(int first_atom)>;

  Topology(System& system, const char* name, TopologyKind kind);

  // Whether it describes the atoms now in the store. If not, it is empty until the next update().
  bool current() const;
  // Reads all atoms after a load of the store, and only the arrivals after a migration. Blocks if
  // there is anything to read; a rebuild must then follow.
  void update(MissingPartners missing, const Reader& read);
  // Replaces the groups that a few atoms hold, given by rising host index. Returns whether view()
  // has changed, which it seldom does: it keeps free entries, so that graphs stay valid. Blocks; a
  // rebuild must follow.
  bool revise(const std::vector<int>& holders, const HostTopology& groups);

  void reserve();
  void rebuild(Stream& stream);

  View view() const { return {current() ? count_ : 0, members_.data(), placements_.data()}; }
  Remover remover() const { return {holdings_.data(), placements_.data()}; }

 private:
  void close_gaps(const int* renumbering);
  void append(const HostTopology& added, std::size_t spare);

  System& system_;
  TopologyKind kind_;
  MissingPartners missing_ = MissingPartners::stop;
  int store_loads_ = -1;
  int migrations_ = 0;
  int count_ = 0;
  int used_ = 0;  // all entries from here on are free
  bool only_pairs_ = true;
  Buffer<MemberIds> ids_, spare_ids_;
  Buffer<Holding> holdings_, spare_holdings_;
  Buffer<int> kept_, revised_holders_;
  Buffer<Members> members_;
  Buffer<Placement> placements_;
};

}  // namespace tessera
