#include "src/core/temperature_reader.h"

#include <typeinfo>

#include "compute_temp.h"
#include "compute_temp_deform.h"
#include "domain.h"
#include "lib/box/deformation.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/device_compute.h"
#include "src/core/device_fix.h"
#include "src/lammps/computes.h"
#include "src/lammps/regions.h"
#include "src/lammps/style_names.h"
#include "src/lammps/version.h"

namespace tessera {

using LAMMPS_NS::Compute, LAMMPS_NS::ComputeTempDeform;

namespace {

// The temperature that temp/deform takes of the velocities within the flow, or null.
Compute* within_flow(const Compute& compute) {
  if (!among(compute.style, "temp/deform")) return nullptr;
  return inner_temperature(static_cast<const ComputeTempDeform&>(compute));
}

std::optional<KineticGroups> unbiased_groups(const Compute& compute) {
  if (typeid(compute) == typeid(LAMMPS_NS::ComputeTemp)) return {{compute.groupbit, 0}};
  return DeviceTemperature::groups_of(compute);
}

}  // namespace

std::string temperature_obstacle(const Compute& compute) {
  if (const Compute* inner = within_flow(compute)) {
    // The CPU then keeps a count of degrees of freedom that depends on who asked for it.
    if (among(inner->style, "temp/region")) return "compute temp/deform of temp/region";
    return temperature_obstacle(*inner);
  }
  if (among(compute.style, "temp/region")) return region_obstacle(region_of(compute));
  if (among(compute.style, "temp/partial temp/com temp/deform") || unbiased_groups(compute))
    return {};
  return fmt::format("compute {}", compute.style);
}

std::string recount_obstacle(const LAMMPS_NS::LAMMPS& lmp, const Compute& compute) {
  const bool recounts = drops_atoms(lmp) && recounts_atoms(compute);
  return recounts ? "dynamic/dof in a box that atoms can leave" : "";
}

bool removes_drift(const Compute& compute) {
  const Compute* inner = within_flow(compute);
  return among((inner != nullptr ? *inner : compute).style, "temp/com");
}

void measure_drifts(const LAMMPS_NS::LAMMPS& lmp) {
  for (Compute* compute : lmp.modify->get_compute_list()) {
    if (removes_drift(*compute)) compute->compute_scalar();
  }
}

Temperature read_temperature(const LAMMPS_NS::LAMMPS& lmp, Compute& compute) {
  Temperature temperature{{compute.groupbit, 0}, {}, Bias{}};
  if (among(compute.style, "temp/deform")) {
    if (Compute* inner = within_flow(compute)) temperature = read_temperature(lmp, *inner);
    if (!temperature.bias) temperature.bias = Bias{};
    if (const Deformation* deform = deformation_of(lmp)) temperature.bias->flow = deform->flow();
  } else if (const std::optional<KineticGroups> groups = unbiased_groups(compute)) {
    temperature = {*groups, {}, std::nullopt};
  } else if (among(compute.style, "temp/partial")) {
    temperature.bias->kept = kept_components(compute);
  } else if (among(compute.style, "temp/com")) {
    temperature.bias->removes_drift = true;
    // Without dynamic/dof the CPU keeps the mass from the start of the run.
    if (!recounts_atoms(compute)) temperature.bias->stated_mass = group_mass(compute);
  } else {
    temperature.bias->region = read_shape(region_of(compute));
    temperature.freedoms = {-extra_freedoms(compute), 1.0 * lmp.domain->dimension};
    return temperature;
  }
  if (recounts_atoms(compute)) compute.setup();
  temperature.freedoms = {compute.dof, 0};
  return temperature;
}

}  // namespace tessera
