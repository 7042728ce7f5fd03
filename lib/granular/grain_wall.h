#pragma once

#include "lib/actions/step_action.h"
#include "lib/actions/step_values.h"
#include "lib/atoms/carried_values.h"
#include "lib/atoms/shape.h"
#include "lib/granular/contact_model.h"

namespace tessera {

// What may change about a wall from step to step, besides the pose of a region.
struct WallMotion {
  double lo, hi;  // of two planes
  Vec3d velocity;
  Vec3d spin, pivot;
};

// Fix wall/gran and wall/gran/region: the contacts of grains with the nearer of two planes, or with
// the faces of one solid. It owns their history, with a row for each atom. A row starts with a
// bit for each face that the atom touches, and LAMMPS's values for each face follow.
class GrainWall final : public StepAction {
 public:
  struct Settings {
    int group;
    double dt;
    ContactModel<double> model;
    HistoryLayout layout;
    int axis;      // across the planes
    Shape region;  // a list of one part; with none, the wall is the planes
    int faces;
    bool moves;  // if so, plan() must give the motion of each step
  };

  explicit GrainWall(System& system);

  // Blocks. A change of the rows' width calls for a new load of the history.
  void configure(const Settings& settings, const WallMotion& motion);
  void plan(std::int64_t step, const WallMotion& motion);
  CarriedValues& history() { return *history_; }

  bool acts_only_after_forces() const override { return true; }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  Settings settings_{};
  StepValues motions_;
  std::optional<CarriedValues> history_;
};

}  // namespace tessera
