// The table of per-atom fields. The store allocates, sorts, sends and migrates whatever a row says,
// so a new field needs its row, here or in particle_fields.h, and a call of AtomStore::keep().
#pragma once

#include <cstdint>
#include <initializer_list>

#include "lib/atoms/rotor.h"

namespace tessera {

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

struct FieldInfo {
  static constexpr int most_fields = 32;

  int number;
  const char* name;  // in the memory report
  int bytes;         // a multiple of four
  unsigned traits;
};

template <class T>
struct AtomField : FieldInfo {
  constexpr AtomField(int number, const char* name, unsigned traits)
      : FieldInfo{number, name, sizeof(T), traits} {}
};

namespace field {

// Without either of the first two, a field stays in the host's order.
inline constexpr unsigned spatial = 1;           // in store order; a sort invalidates it
inline constexpr unsigned sorted = 2 | spatial;  // in store order; a sort reorders it
inline constexpr unsigned halo = 4;              // remote atoms get it at each rebuild
inline constexpr unsigned migrated = 8;          // follows an atom to its new rank, or is zeroed
inline constexpr unsigned narrowed = 16;         // holds floats in mixed precision
inline constexpr unsigned everywhere = sorted | halo | migrated;

inline constexpr AtomField<Vec3d> position{0, "positions", everywhere};
inline constexpr AtomField<Vec3d> velocity{1, "velocities", sorted | migrated};
inline constexpr AtomField<Vec4<double>> force{2, "forces", spatial | migrated | narrowed};
inline constexpr AtomField<int> id{3, "atom properties", everywhere};
inline constexpr AtomField<int> type{4, "atom properties", everywhere};  // from 0
inline constexpr AtomField<int> groups{5, "atom properties", everywhere};
inline constexpr AtomField<int> molecule{6, "atom properties", everywhere};
inline constexpr AtomField<double> charge{7, "atom properties", everywhere};
inline constexpr AtomField<double> mass{8, "atom properties", everywhere};
inline constexpr AtomField<Vec3i> image{9, "image flags", migrated};
// Box lengths by which the device has wrapped the atom since the host last took its position.
inline constexpr AtomField<Vec3i> unreported_wraps{10, "image flags", 0};
inline constexpr AtomField<SpecialRange> specials{11, "special partners", 0};
inline constexpr AtomField<Quaternion> orientation{12, "orientations", migrated};
inline constexpr AtomField<Vec3d> angular_momentum{13, "orientations", migrated};
inline constexpr AtomField<Vec3d> torque{14, "orientations", migrated};
inline constexpr AtomField<Vec3d> shape{15, "orientations", migrated};
// The position and the force at the start of a minimizer's line search, and its direction.
inline constexpr AtomField<Vec3d> line_start{16, "line search", migrated};
inline constexpr AtomField<Vec3d> line_force{17, "line search", migrated};
inline constexpr AtomField<Vec3d> line_direction{18, "line search", migrated};

}  // namespace field

// A set of per-atom fields, as a bit mask. It names what to keep, transfer or migrate.
class FieldSet {
 public:
  constexpr FieldSet() = default;
  constexpr FieldSet(std::initializer_list<FieldInfo> fields) {
    for (const FieldInfo& field : fields) bits_ |= 1U << field.number;
  }
  static constexpr FieldSet all() { return of_bits(~0U); }

  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool has(const FieldInfo& field) const { return (bits_ >> field.number & 1U) != 0; }
  constexpr FieldSet operator|(FieldSet b) const { return of_bits(bits_ | b.bits_); }
  constexpr FieldSet operator&(FieldSet b) const { return of_bits(bits_ & b.bits_); }
  constexpr FieldSet operator-(FieldSet b) const { return of_bits(bits_ & ~b.bits_); }

 private:
  static constexpr FieldSet of_bits(unsigned bits) {
    FieldSet set;
    set.bits_ = bits;
    return set;
  }

  unsigned bits_ = 0;
};

inline constexpr FieldSet rotor_fields{field::orientation, field::angular_momentum, field::torque,
                                       field::shape};

}  // namespace tessera
