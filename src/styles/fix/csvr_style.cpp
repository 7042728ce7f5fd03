#include "comm.h"
#include "fix_temp_csvr.h"
#include "random_mars.h"
#include "src/core/registry.h"
#include "src/lammps/fixes.h"
#include "src/lammps/style_names.h"
#include "src/lammps/temperatures.h"
#include "src/styles/fix/rescaling_gpu.h"

namespace tessera {

using LAMMPS_NS::FixTempCSVR;

namespace {

// Fix temp/csvr. The host draws each step's noise from the CPU class's generator, so the trajectory
// and the restart state are the CPU's for as long as the host knows the degrees of freedom.
struct TempCsvrGPU final : RescalingGPU<FixTempCSVR> {
  using RescalingGPU::RescalingGPU;

  RescalingMembers members() const override {
    const CsvrMembers csvr = members_of_csvr(*this);
    return {csvr.temperature, csvr.variable, csvr.start, csvr.stop};
  }
  double& bath_energy() override { return members_of_csvr(*this).energy; }
  RescalingRule rule() const override {
    return {RescalingRule::Kind::canonical, update->dt / members_of_csvr(*this).period, 0};
  }

  RescalingNoise draw_noise() override {
    const LAMMPS_NS::Compute& compute = *members().temperature;
    const bool changes =
        among(compute.style, "temp/region temp/chunk") || has_dynamic_group(compute);
    RescalingNoise noise{0, 0, -1};
    if (comm->me == 0 && (changes || compute.dof >= 1)) {
      noise.normal = members_of_csvr(*this).random->gaussian();
      if (!changes) {
        noise.count = std::floor(compute.dof - 1);
        noise.others = sum_of_squared_noises(*this, static_cast<int>(noise.count));
      }
    }
    MPI_Bcast(&noise, sizeof(noise) / sizeof(double), MPI_DOUBLE, 0, world);
    return noise;
  }
};

}  // namespace

void add_csvr_style(Registry& registry) { registry.fix<TempCsvrGPU>("temp/csvr/gpu"); }

}  // namespace tessera
