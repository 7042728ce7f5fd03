#include "src/core/temperature_reader.h"

#include <typeinfo>

#include "comm.h"
#include "compute_temp.h"
#include "compute_temp_deform.h"
#include "error.h"
#include "lib/box/deformation.h"
#include "src/core/device_compute.h"
#include "src/core/device_fix.h"
#include "src/core/regions.h"
#include "src/lammps/computes.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"
#include "src/lammps/temperatures.h"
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

// The CPU measures the bias of spheres only once a step, so it must be one that needs no measuring.
std::string sphere_obstacle(const Compute& temp_sphere) {
  const Compute* bias = bias_of_spheres(temp_sphere);
  if (bias == nullptr) return {};
  if (counts_anew(temp_sphere)) return "compute temp/sphere with both a bias and dynamic/dof";
  if (!among(bias->style, "temp/deform temp/partial temp/ramp") || removes_drift(*bias) ||
      uses_bins(*bias))
    return fmt::format("compute temp/sphere with the bias of {}", bias->style);
  return temperature_obstacle(*bias);
}

}  // namespace

std::string temperature_obstacle(const Compute& compute) {
  if (const Compute* inner = within_flow(compute)) {
    // The CPU then keeps a count of degrees of freedom that depends on who asked for it.
    if (among(inner->style, "temp/region temp/chunk"))
      return fmt::format("compute temp/deform of {}", inner->style);
    if (counts_anew(*inner) && !counts_anew(compute))
      return "compute temp/deform without the dynamic/dof of its temperature";
    return temperature_obstacle(*inner);
  }
  if (has_changing_constraints(compute))
    return "the temperature of a dynamic group under constraints";
  if (uses_bins(compute)) {
    const char* reason = among(compute.style, "temp/chunk") ? chunk_obstacle(compute) : nullptr;
    return reason != nullptr ? fmt::format("compute temp/chunk with {}", reason) : "";
  }
  if (among(compute.style, "temp/sphere")) return sphere_obstacle(compute);
  if (among(compute.style, "temp/region")) return region_obstacle(region_of(compute));
  if (among(compute.style, "temp/partial temp/com temp/deform temp/ramp") ||
      unbiased_groups(compute))
    return {};
  return fmt::format("compute {}", compute.style);
}

bool counts_anew(const Compute& compute) {
  return recounts_atoms(compute) || has_dynamic_group(compute);
}

void warn_of_unset_freedoms(const LAMMPS_NS::LAMMPS& lmp, const Compute& compute) {
  if (lmp.comm->me != 0 || !among(compute.style, "temp/chunk")) return;
  lmp.error->warning(FLERR,
                     "On the CPU, compute temp/chunk gives a thermostat no degrees of freedom. "
                     "Tessera gives it those of the temperature, so the results differ");
}

bool uses_bins(const Compute& compute) {
  const Compute* inner = within_flow(compute);
  return dynamic_cast<const BinnedTemperature*>(inner != nullptr ? inner : &compute) != nullptr;
}

bool has_moving_region(const Compute& compute) {
  return among(compute.style, "temp/region") && changes_with_time(region_of(compute));
}

bool removes_drift(const Compute& compute) {
  const Compute* inner = within_flow(compute);
  return among((inner != nullptr ? *inner : compute).style, "temp/com");
}

void measure_drifts(const LAMMPS_NS::LAMMPS& lmp) {
  for (Compute* compute : all_computes(lmp.modify)) {
    if (removes_drift(*compute)) compute->compute_scalar();
  }
}

Temperature read_temperature(const LAMMPS_NS::LAMMPS& lmp, Compute& compute) {
  Compute* inner = within_flow(compute);
  Temperature temperature{{compute.groupbit, 0}, {compute.dof, 0}, Bias{}};
  if (among(compute.style, "temp/deform")) {
    if (inner != nullptr) temperature = read_temperature(lmp, *inner);
    if (!temperature.bias) temperature.bias = Bias{};
    if (const Deformation* deform = deformation_of(lmp)) temperature.bias->flow = deform->flow();
  } else if (among(compute.style, "temp/sphere")) {
    Compute* bias = bias_of_spheres(compute);
    temperature.groups = groups_of_spheres(compute);
    temperature.bias = bias != nullptr ? read_temperature(lmp, *bias).bias : std::nullopt;
  } else if (const std::optional<KineticGroups> groups = unbiased_groups(compute)) {
    temperature.groups = *groups;
    temperature.bias.reset();
  } else if (auto* binned = dynamic_cast<BinnedTemperature*>(&compute)) {
    temperature.bias->binned = binned_components(compute);
    temperature.bins = binned->bin_velocities();
  } else if (among(compute.style, "temp/partial")) {
    temperature.bias->kept = kept_components(compute);
  } else if (among(compute.style, "temp/ramp")) {
    temperature.bias->ramp = ramp_of(compute);
  } else if (among(compute.style, "temp/com")) {
    temperature.bias->removes_drift = true;
    // Otherwise the CPU keeps the mass from the start of the run.
    if (!counts_anew(compute)) temperature.bias->stated_mass = group_mass(compute);
  } else {
    temperature.bias->region = read_shape(region_of(compute));
  }
  if (inner == nullptr && (counts_anew(compute) || among(compute.style, "temp/region temp/chunk")))
    temperature.freedoms = freedoms_by_count(compute);
  return temperature;
}

}  // namespace tessera
