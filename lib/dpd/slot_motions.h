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

// Keeps a velocity and a random word for each slot. A DPD style owns it, and its kernels refresh
// it. A word depends only on the seed, stream and sub-style, the step, and the atom's ID.
class SlotMotions {
 public:
  explicit SlotMotions(System& system);

  // Kernels copy the settings when they are launched.
  void configure(const BathSettings& settings) { settings_ = settings; }

  void reserve();
  // Updates the slots that this part of the pairs reads. `cutoff` is the range of the noise. On
  // several ranks it blocks, except for Part::interior.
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
