#pragma once

#include "comm.h"
#include "domain.h"
#include "error.h"
#include "lib/baths/noise_source.h"
#include "update.h"

namespace tessera {

// Adds to a /gpu fix the choice of the random numbers that its kernels draw.
template <class Base>
class NoisyFix : public Base {
 public:
  using Base::Base;

  void fetch_state() override { last_step_ = this->update->ntimestep; }

 protected:
  // For send_state(). Steps that come again, after reset_timestep, must not repeat their noise.
  NoiseSource noise_source(int first_seed) {
    if (this->update->ntimestep <= last_step_) ++stream_;
    return {static_cast<std::uint32_t>(first_seed), stream_, this->comm->me};
  }

  // For a fix whose CPU class draws three components in two dimensions too.
  void warn_of_planar_noise() {
    if (this->domain->dimension == 3 || std::exchange(warned_, true) || this->comm->me != 0) return;
    this->error->warning(
        FLERR, fmt::format("Fix {} {} draws no noise along z on the GPU. On the CPU it does, which "
                           "takes the atoms out of the plane",
                           this->id, this->style));
  }

 private:
  std::uint32_t stream_ = 0;
  LAMMPS_NS::bigint last_step_ = -1;
  bool warned_ = false;
};

}  // namespace tessera
