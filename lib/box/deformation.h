#pragma once

#include "lib/actions/scheduled_action.h"
#include "lib/actions/step_rows.h"
#include "lib/atoms/box_motion.h"

namespace tessera {

struct DeformationSettings {
  bool moves[6];  // x, y, z, yz, xz, xy
  bool flips;
  bool before_forces;  // rather than at the end of the step
  int position_group;  // follows the box; 0 for none
  int velocity_group;  // changes speed when the device wraps it; 0 for none
};

struct DeformedBox {
  Vec3d lo, hi;
  Vec3d tilts;  // yz, xz, xy
  Flow flow;
  Vec3d tilt_shifts;  // the CPU class's running sums; the device only hands them back
};

struct DeformationState {
  DeformedBox last;
  bool wants_flip;
};

// Gives the box its planned shape. One thread calls it, in Deformation's kernel or NoseHoover's.
struct BoxUpdate {
  DeformationSettings settings;
  StepRows<DeformedBox>::View plans;  // null rows for no deformation
  DeformationState* state;
  BoxMap* map;

  Remap remap() const { return {settings.position_group, map}; }

  // Uses only the lengths and tilts that move. The planned tilts ignore all flips.
  TESSERA_HOST_DEVICE void apply(const DeformedBox& plan, Box& box) const {
    const bool* moves = settings.moves;
    const Triangular& now = box.cell;
    Vec3d lo = box.lo;
    Vec3d size = now.diagonal();
    Vec3d hi = lo + size;
    for (int axis = 0; axis < 3; ++axis) {
      if (!moves[axis]) continue;
      lo.set(axis, plan.lo[axis]);
      hi.set(axis, plan.hi[axis]);
      size.set(axis, hi[axis] - lo[axis]);
    }
    Triangular cell{size.x, size.y, size.z, now.xy, now.xz, now.yz};
    // Subtracts the flips so far from a planned tilt. Only the device knows a barostat's lengths.
    const auto flips = [](double tilt, double length, double present_ratio) {
      return std::round(tilt / length - present_ratio);
    };
    const Vec3d aim = plan.tilts;
    const Triangular& inverse = box.inverse_cell;
    if (moves[5]) cell.xy = aim.z - size.x * flips(aim.z, size.x, now.xy * inverse.xx);
    const double yz_flips = moves[3] ? flips(aim.x, size.y, now.yz * inverse.yy) : 0;
    if (moves[3]) cell.yz = aim.x - size.y * yz_flips;
    const double xz = aim.y - cell.xy * yz_flips;
    if (moves[4]) cell.xz = xz - size.x * flips(xz, size.x, now.xz * inverse.xx);

    *map = reshape(box, lo, cell);
    *state = {{lo, hi, {cell.yz, cell.xz, cell.xy}, plan.flow, plan.tilt_shifts},
              settings.flips && leans_past_half(box)};
  }

 private:
  static TESSERA_HOST_DEVICE bool leans_past_half(const Box& box) {
    const Triangular& h = box.cell;
    return (box.periodic.y != 0 && std::fabs(h.yz) * box.inverse_cell.yy > 0.5) ||
           (box.periodic.x != 0 &&
            max(std::fabs(h.xz), std::fabs(h.xy)) * box.inverse_cell.xx > 0.5);
  }
};

// Fix deform: gives the box the shape that the host has planned for each step, and remaps the
// atoms. When a flip is due it interrupts, and the host does the flip.
class Deformation final : public ScheduledAction {
 public:
  explicit Deformation(System& system);

  // Call it once the store has the atoms, their velocities and their images. Blocks.
  void upload(const DeformationSettings& settings, const DeformationState& state);
  void plan(std::int64_t step, const DeformedBox& box) { plans_.set(step, box); }
  const DeformationState& reported() const { return state_.host(); }
  // On the device.
  const Flow* flow() const { return &state_.data()->last.flow; }

  // Skips end_of_step() in the step that is being queued, and returns that work for an integrator
  // to do in its own kernels, which saves their launches.
  BoxUpdate hand_over();

  void post_integrate(Stream& stream) override;
  void after_move(Stream& stream) override;
  void rebuild(Stream& stream) override;
  void end_of_step(Stream& stream) override;
  std::vector<Copy> reports() const override { return {state_.to_host()}; }

 private:
  BoxUpdate box_update() const { return {settings_, plans_.view(), state_.data(), map_.data()}; }
  void deform(Stream& stream);

  DeformationSettings settings_{};
  StepRows<DeformedBox> plans_;
  Mirrored<DeformationState> state_;
  Buffer<BoxMap> map_;
  Buffer<Vec3i> images_;  // as of the last change of velocity, in the host's order
};

void remap_atoms(Stream& stream, const System& system, const Remap& remap);

}  // namespace tessera
