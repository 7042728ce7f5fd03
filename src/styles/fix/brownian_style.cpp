#include "fix_brownian.h"
#include "lib/baths/brownian.h"
#include "src/core/registry.h"
#include "src/styles/fix/fix_on_device.h"
#include "src/styles/fix/noisy_fix.h"

namespace tessera {

namespace {

// Fix brownian, with the coefficients that the CPU class has worked out.
struct BrownianGPU final : NoisyFix<FixOnDevice<LAMMPS_NS::FixBrownian, Brownian>> {
  using NoisyFix::NoisyFix;

  StepAction& send_state() override {
    action().configure({groupbit, dt, g1, g2, gaussian_noise_flag != 0, noise_source(seed)});
    return action();
  }
};

}  // namespace

void add_brownian_style(Registry& registry) { registry.fix<BrownianGPU>("brownian/gpu"); }

}  // namespace tessera
