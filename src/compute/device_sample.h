#pragma once

#include <optional>

#include "compute/atom_quantity.h"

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

}  // namespace tessera
