// What dissipative particle dynamics reads of each slot besides its position.
#pragma once

#include "lib/actions/step_action.h"
#include "lib/atoms/system.h"

namespace tessera {

template <class Real>
struct alignas(16) SlotMotion {
  Vec3<Real> velocity;
  std::uint32_t word;  // random, for pair_noise()
};

struct BathSettings {
  std::uint32_t seed;
  std::uint32_t stream;  // tells apart evaluations of the same step
  int sub_style;         // its place in a hybrid
  bool resident;         // then the step is read from the device's clock
  std::int64_t step;
  double time_step;
  Ramp ramp;
  double start, stop;  // factors on the variance of the noise
  // Of `fix deform remap v`: the periodic images move with the box.
  bool images_slide;
  Triangular box_rate;
};

// An atom's word depends only on the first three settings, the step and its ID.
class SlotMotions {
 public:
  explicit SlotMotions(System& system);

  // Kernels take these by value.
  void configure(const BathSettings& settings) { settings_ = settings; }

  void reserve();
  // For this part of the pairs, whose noise reaches to `cutoff`. Unless it is the interior, it
  // blocks on several ranks.
  void refresh(Stream& stream, Part part, double cutoff);

  template <class Real>
  const SlotMotion<Real>* of_slots() const {
    return slots_.data<Real>();
  }
  // The step's factor on pair_noise(), on the device.
  const double* noise_scale() const { return noise_scale_.data(); }

 private:
  System& system_;
  BathSettings settings_{};
  RealBuffer<SlotMotion> slots_, remotes_;
  Buffer<double> noise_scale_;
  Event owned_ready_;
};

}  // namespace tessera
