#include "comm.h"
#include "fix_temp_csvr.h"
#include "random_mars.h"
#include "src/core/registry.h"
#include "src/lammps/fixes.h"
#include "src/lammps/style_names.h"
#include "src/styles/fix/rescaling_gpu.h"

namespace tessera {

using LAMMPS_NS::FixTempCSVR;

namespace {

// Fix temp/csvr. The host draws each step's noise from the CPU class's generator, so the trajectory
// and the restart state are the CPU's.
struct TempCsvrGPU final : RescalingGPU<FixTempCSVR> {
  using RescalingGPU::RescalingGPU;

  std::string obstacle() const override {
    return first_obstacle(
        {RescalingGPU::obstacle(), recount_obstacle(*lmp, *members().temperature)});
  }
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
    const bool device_counts = among(compute.style, "temp/region");
    RescalingNoise noise{};
    if (comm->me == 0 && (device_counts || compute.dof >= 1)) {
      LAMMPS_NS::RanMars& generator = *members_of_csvr(*this).random;
      noise.normal = generator.gaussian();
      noise.others = device_counts
                         ? generator.uniform()
                         : sum_of_squared_noises(*this, static_cast<int>(compute.dof - 1));
    }
    MPI_Bcast(&noise, sizeof(noise) / sizeof(double), MPI_DOUBLE, 0, world);
    return noise;
  }
};

}  // namespace

void add_csvr_style(Registry& registry) { registry.fix<TempCsvrGPU>("temp/csvr/gpu"); }

}  // namespace tessera
