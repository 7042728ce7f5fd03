#include "src/lammps/pressure.h"

#include <typeinfo>

#include "force.h"
#include "pair.h"
#include "src/lammps/enums.h"

namespace tessera {

using LAMMPS_NS::Compute, LAMMPS_NS::ComputePressure, LAMMPS_NS::Force;

const Compute* temperature_of(const ComputePressure& pressure) {
  return pressure.keflag != 0 ? pressure.temperature : nullptr;
}

bool is_whole_pressure(const Compute& pressure) {
  if (typeid(pressure) != typeid(ComputePressure)) return false;
  const auto& parts = static_cast<const ComputePressure&>(pressure);
  for (const int flag : {parts.keflag, parts.pairflag, parts.bondflag, parts.angleflag,
                         parts.dihedralflag, parts.improperflag, parts.kspaceflag, parts.fixflag}) {
    if (flag == 0) return false;
  }
  return parts.pairhybridflag == 0;
}

std::string pressure_obstacle(const Compute& pressure, const Compute& temperature) {
  const bool plain = is_whole_pressure(pressure) &&
                     temperature_of(static_cast<const ComputePressure&>(pressure)) == &temperature;
  return plain ? "" : "a pressure compute of its own";
}

PressureGauge read_gauge(const Force& force, int style, int coupling) {
  using namespace lammps_enum;
  const bool tail = force.pair != nullptr && force.pair->tail_flag != 0;
  const bool coupled = coupling != uncoupled;
  return {force.mvv2e,
          force.nktv2p,
          tail ? force.pair->ptail : 0,
          style == isotropic,
          {coupled && coupling != couple_yz, coupled && coupling != couple_xz,
           coupled && coupling != couple_xy}};
}

Tensor<double> held_virial(const ComputePressure& pressure, MPI_Comm world) {
  Tensor<double> total{};
  const auto add = [&](const double* w) { total += {w[0], w[1], w[2], w[3], w[4], w[5]}; };
  for (int part = 0; part < pressure.nvirial; ++part) add(pressure.vptr[part]);
  MPI_Allreduce(MPI_IN_PLACE, &total.xx, 6, MPI_DOUBLE, MPI_SUM, world);
  if (const double* mesh = pressure.kspace_virial) add(mesh);
  return total;
}

}  // namespace tessera
