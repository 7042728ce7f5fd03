#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fix.h"
#include "lammps.h"

namespace tessera {

// Tells verlet/gpu which steps of a resident run to offload, because a fix without a device form,
// such as deposit or gcmc, acts inside them.
class HostSteps {
 public:
  // Taking the atoms to the host and back costs several offloaded steps.
  static constexpr int least_interval = 10;

  // How often the fix acts, if it is one of these.
  static std::optional<int> interval_of(const LAMMPS_NS::Fix& fix);

  explicit HostSteps(const LAMMPS_NS::LAMMPS& lmp);

  bool includes(LAMMPS_NS::bigint step) const;
  std::vector<std::string> causes() const;

 private:
  std::vector<const LAMMPS_NS::Fix*> fixes_;
};

}  // namespace tessera
