// Fix temp/csvr. The host draws each step's noise from the CPU class's generator, so the trajectory
// and the restart state are the CPU's.
#include "comm.h"
#include "fix/bath_styles.h"
#include "fix/rescaling_gpu.h"
#include "fix_temp_csvr.h"
#include "plugin/private_members.h"
#include "random_mars.h"
#include "step/among.h"

namespace tessera {

using LAMMPS_NS::FixTempCSVR;

TESSERA_EXPOSE(CsvrTemperature, FixTempCSVR::temperature);
TESSERA_EXPOSE(CsvrVariable, FixTempCSVR::tstr);
TESSERA_EXPOSE(CsvrStart, FixTempCSVR::t_start);
TESSERA_EXPOSE(CsvrStop, FixTempCSVR::t_stop);
TESSERA_EXPOSE(CsvrPeriod, FixTempCSVR::t_period);
TESSERA_EXPOSE(CsvrEnergy, FixTempCSVR::energy);
TESSERA_EXPOSE(CsvrRandom, FixTempCSVR::random);
TESSERA_EXPOSE(CsvrSumOfSquares, FixTempCSVR::sumnoises);

namespace {

class TempCsvrGPU final : public RescalingGPU<FixTempCSVR> {
 public:
  using RescalingGPU::RescalingGPU;

  std::string obstacle() const override {
    return first_obstacle(
        {RescalingGPU::obstacle(), recount_obstacle(*lmp, *members().temperature)});
  }

 private:
  RescalingMembers members() const override {
    return {this->*member(CsvrTemperature{}), this->*member(CsvrVariable{}),
            this->*member(CsvrStart{}), this->*member(CsvrStop{})};
  }
  double& bath_energy() override { return this->*member(CsvrEnergy{}); }
  RescalingRule rule() const override {
    return {RescalingRule::Kind::canonical, update->dt / this->*member(CsvrPeriod{}), 0};
  }

  RescalingNoise draw_noise() override {
    const LAMMPS_NS::Compute& compute = *members().temperature;
    const bool device_counts = among(compute.style, "temp/region");
    RescalingNoise noise{};
    if (comm->me == 0 && (device_counts || compute.dof >= 1)) {
      LAMMPS_NS::RanMars& generator = *(this->*member(CsvrRandom{}));
      noise.normal = generator.gaussian();
      noise.others = device_counts
                         ? generator.uniform()
                         : (this->*member(CsvrSumOfSquares{}))(static_cast<int>(compute.dof - 1));
    }
    MPI_Bcast(&noise, sizeof(noise) / sizeof(double), MPI_DOUBLE, 0, world);
    return noise;
  }
};

}  // namespace

void add_csvr_style(Registry& registry) { registry.fix<TempCsvrGPU>("temp/csvr/gpu"); }

}  // namespace tessera
