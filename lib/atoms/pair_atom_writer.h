#pragma once

#include "lib/atoms/pair_atoms.h"
#include "lib/atoms/raise_interrupt.h"

namespace tessera {

// Device code that updates a slot's entry in PairAtoms and measures its displacement, one thread a
// slot. PairAtoms::refresh() and the fused kick share it.
template <class Real>
class PairAtomWriter {
 public:
  TESSERA_DEVICE explicit PairAtomWriter(const PairAtoms::Target<Real>& target)
      : to_(target),
        state_(*target.slots.state),
        box_(*target.atoms.box),
        strain_((box_.cell - state_.box.cell) * state_.box.inverse_cell) {}

  TESSERA_DEVICE void store(int slot, int source, Vec3d position) const {
    const auto charge = static_cast<Real>(load(to_.atoms.charge + source));
    if constexpr (std::is_same_v<Real, double>) {
      to_.pair_atoms[slot] = {position, charge};
    } else {
      const Vec3d steps = (position - state_.box.lo) * to_.steps_per_length;
      const Vec3<std::int64_t> fixed{round_to_int64(steps.x), round_to_int64(steps.y),
                                     round_to_int64(steps.z)};
      to_.pair_atoms[slot] = {fixed.as<std::uint32_t>(), charge};
    }
  }

  // The displacement less the box's affine motion, which the strain bounds for all images at once.
  TESSERA_DEVICE float own_motion(Vec3d position, Vec3d reference) const {
    const Vec3d carried = (box_.lo - state_.box.lo) + strain_ * (reference - state_.box.lo);
    return std::sqrt(norm_sq((position - reference - carried).as<float>()));
  }

  // Also clears the atom's force and torque. Returns its displacement.
  TESSERA_DEVICE float store_owned(int atom, Vec3d position, Vec3d reference) const {
    const float moved = own_motion(position, reference);
    store(atom, atom, position);
    to_.force[atom] = {};
    if (to_.atoms.rotors.torque != nullptr) to_.atoms.rotors.torque[atom] = {};
    to_.displacement[atom] = moved;
    return moved;
  }

  // Records and returns the warp's largest displacement. All lanes must call it.
  TESSERA_DEVICE float note_motion(Thread thread, float moved) const {
    // As integers, non-negative floats keep their order and a NaN is the largest.
    const int largest = warp_max(thread, bit_cast<int>(moved) & 0x7fffffff);
    if (thread.lane() == 0 && largest > state_.largest_displacement) {
      atomic_max(&state_.largest_displacement, largest);
    }
    return bit_cast<float>(largest);
  }

  // Whether the lists are still valid. The first lane of each warp with owned atoms calls it.
  TESSERA_DEVICE bool lists_hold(int slot, float largest_motion) const {
    const Triangular& e = strain_;
    const double shear = std::fabs(e.xy) + std::fabs(e.xz) + std::fabs(e.yz);
    const double shrink = shear - min(min(e.xx, e.yy), min(e.zz, 0.0));
    const double stretch = shear + max(max(e.xx, e.yy), e.zz);
    if (slot == 0) state_.box_shrinkage = 1.0F / static_cast<float>(1 - shrink);
    const Ranges& ranges = to_.ranges;
    const double allowed =
        to_.check ? 0.5 * (ranges.skin - shrink * ranges.reach()) : ranges.reach();
    return largest_motion <= allowed && max(shrink, stretch) <= max_list_strain;
  }

 private:
  const PairAtoms::Target<Real>& to_;
  SlotState& state_;
  const Box& box_;
  Triangular strain_;
};

}  // namespace tessera
