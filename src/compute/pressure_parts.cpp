#include "compute/pressure_parts.h"

#include <typeinfo>

#include "force.h"
#include "pair.h"

namespace tessera {
namespace {

// Names the protected members; it is never instantiated.
struct Parts : LAMMPS_NS::ComputePressure {
  using ComputePressure::angleflag, ComputePressure::bondflag, ComputePressure::dihedralflag,
      ComputePressure::fixflag, ComputePressure::improperflag, ComputePressure::keflag,
      ComputePressure::kspace_virial, ComputePressure::kspaceflag, ComputePressure::nvirial,
      ComputePressure::pairflag, ComputePressure::pairhybridflag, ComputePressure::temperature,
      ComputePressure::vptr;
};

}  // namespace

const LAMMPS_NS::Compute* temperature_of(const LAMMPS_NS::ComputePressure& pressure) {
  return pressure.*&Parts::keflag != 0 ? pressure.*&Parts::temperature : nullptr;
}

bool is_whole_pressure(const LAMMPS_NS::Compute& pressure) {
  if (typeid(pressure) != typeid(LAMMPS_NS::ComputePressure)) return false;
  const auto& parts = static_cast<const LAMMPS_NS::ComputePressure&>(pressure);
  for (const auto flag :
       {&Parts::keflag, &Parts::pairflag, &Parts::bondflag, &Parts::angleflag, &Parts::dihedralflag,
        &Parts::improperflag, &Parts::kspaceflag, &Parts::fixflag}) {
    if (parts.*flag == 0) return false;
  }
  return parts.*&Parts::pairhybridflag == 0;
}

std::string pressure_obstacle(const LAMMPS_NS::Compute& pressure,
                              const LAMMPS_NS::Compute& temperature) {
  const bool plain =
      is_whole_pressure(pressure) &&
      temperature_of(static_cast<const LAMMPS_NS::ComputePressure&>(pressure)) == &temperature;
  return plain ? "" : "a pressure compute of its own";
}

PressureGauge read_gauge(const LAMMPS_NS::Force& force, int style, int coupling) {
  constexpr int isotropic = 0;
  enum Coupling { uncoupled, xyz, xy, yz, xz };
  const bool tail = force.pair != nullptr && force.pair->tail_flag != 0;
  const bool coupled = coupling != uncoupled;
  return {force.mvv2e,
          force.nktv2p,
          tail ? force.pair->ptail : 0,
          style == isotropic,
          {coupled && coupling != yz, coupled && coupling != xz, coupled && coupling != xy}};
}

Tensor<double> held_virial(const LAMMPS_NS::ComputePressure& pressure, MPI_Comm world) {
  Tensor<double> total{};
  const auto add = [&](const double* w) { total += {w[0], w[1], w[2], w[3], w[4], w[5]}; };
  for (int part = 0; part < pressure.*&Parts::nvirial; ++part) add((pressure.*&Parts::vptr)[part]);
  MPI_Allreduce(MPI_IN_PLACE, &total.xx, 6, MPI_DOUBLE, MPI_SUM, world);
  if (const double* mesh = pressure.*&Parts::kspace_virial) add(mesh);
  return total;
}

}  // namespace tessera
