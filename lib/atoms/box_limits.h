#pragma once

#include <cmath>

#include "lib/atoms/box.h"

namespace tessera {

// How far the box may change in one run before Slots reports the run as unstable. Without limits,
// the ghosts, lists and meshes of a runaway box would fill the GPU, and take minutes to do so.
class BoxLimits {
 public:
  BoxLimits() = default;
  explicit BoxLimits(const Box& at_start) {
    const Vec3d size = at_start.bounding_size();
    longest_edge_ = max_growth * max(size.x, max(size.y, size.z));
    most_boxes_per_length_ = at_start.fractional_margin(max_shrinkage);
  }

  // Also true if the box contains a NaN.
  TESSERA_HOST_DEVICE bool has_blown_up(const Box& box) const {
    const Vec3d size = box.bounding_size();
    return !(size.x < longest_edge_ && size.y < longest_edge_ && size.z < longest_edge_ &&
             std::isfinite(box.lo.x + box.lo.y + box.lo.z + box.volume()));
  }

  // A box may well start thin, or shrink a long way from a dilute gas. It may not do both.
  bool has_collapsed(const Box& box, double reach) const {
    const Vec3d boxes_per_length = box.fractional_margin(1) * box.periodic.as<double>();
    const auto collapsed = [&](double now, double most) {
      return now > most && now * reach > max_boxes_in_reach;
    };
    return collapsed(boxes_per_length.x, most_boxes_per_length_.x) ||
           collapsed(boxes_per_length.y, most_boxes_per_length_.y) ||
           collapsed(boxes_per_length.z, most_boxes_per_length_.z);
  }

 private:
  static constexpr double max_growth = 1e6;
  static constexpr double max_shrinkage = 10;
  static constexpr double max_boxes_in_reach = 5;

  double longest_edge_ = HUGE_VAL;
  Vec3d most_boxes_per_length_{HUGE_VAL, HUGE_VAL, HUGE_VAL};
};

}  // namespace tessera
