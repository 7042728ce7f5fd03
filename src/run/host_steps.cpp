#include "src/run/host_steps.h"

#include <algorithm>

#include "modify.h"
#include "src/lammps/fixes.h"
#include "src/lammps/style_names.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

// These act on multiples of their interval. The others announce their next step.
bool acts_on_multiples(const Fix& fix) {
  return among(fix.style, "bond/break bond/create bond/create/angle bond/swap");
}

}  // namespace

std::optional<int> HostSteps::interval_of(const Fix& fix) {
  return acts_on_multiples(fix) || among(fix.style, "hmc") ? fix.nevery : exchange_interval(fix);
}

HostSteps::HostSteps(const LAMMPS& lmp) {
  for (const Fix* fix : lmp.modify->get_fix_list()) {
    if (interval_of(*fix)) fixes_.push_back(fix);
  }
}

bool HostSteps::includes(bigint step) const {
  return std::any_of(fixes_.begin(), fixes_.end(), [&](const Fix* fix) {
    return acts_on_multiples(*fix) ? step % fix->nevery == 0 : step == fix->next_reneighbor;
  });
}

std::vector<std::string> HostSteps::causes() const {
  std::vector<std::string> names;
  names.reserve(fixes_.size());
  for (const Fix* fix : fixes_) names.push_back(fmt::format("fix {} {}", fix->id, fix->style));
  return names;
}

}  // namespace tessera
