#pragma once

#include <optional>

#include "lib/observe/kinetic_sum.h"
#include "src/lammps/atom_quantity.h"

namespace tessera {

// A compute that can reduce over the atoms while they are on the device.
class DeviceSample {
 public:
  // The per-atom quantities that it reads, or nothing if it needs the atoms on the host.
  virtual std::optional<AtomQuantities> inputs() const { return AtomQuantities{}; }
  // Reads whatever it keeps of the atoms that are new in the store.
  virtual void update_topology() {}

 protected:
  ~DeviceSample() = default;
};

// A compute that is a plain sum of kinetic energies, which comes with the reports of a step.
class DeviceTemperature {
 public:
  // What it sums, or nothing if it needs the atoms on the host.
  virtual std::optional<KineticGroups> groups() const = 0;

  static std::optional<KineticGroups> groups_of(const LAMMPS_NS::Compute& compute) {
    const auto* temperature = dynamic_cast<const DeviceTemperature*>(&compute);
    return temperature != nullptr ? temperature->groups() : std::nullopt;
  }

 protected:
  ~DeviceTemperature() = default;
};

}  // namespace tessera
