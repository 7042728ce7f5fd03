#include "src/run/host_steps.h"

#include <algorithm>

#include "modify.h"
#include "src/lammps/exchange_fixes.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"
#include "src/run/edits/atom_edits.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

// These act on multiples of their interval. The others announce their next step.
bool acts_on_multiples(const Fix& fix) {
  return among(fix.style, "bond/break bond/create bond/create/angle bond/swap");
}

}  // namespace

bool HostSteps::takes(const Fix& fix) {
  const bool has_nevery = acts_on_multiples(fix) || among(fix.style, "hmc");
  return (has_nevery ? fix.nevery : exchange_interval(fix).value_or(0)) >= least_interval;
}

HostSteps::HostSteps(const LAMMPS& lmp) {
  const std::vector<Fix*> edited = AtomEdits::fixes(lmp);
  for (const Fix* fix : all_fixes(lmp.modify)) {
    if (takes(*fix) && std::count(edited.begin(), edited.end(), fix) == 0) fixes_.push_back(fix);
  }
}

std::vector<const Fix*> HostSteps::due_on(bigint step) const {
  std::vector<const Fix*> due;
  std::copy_if(fixes_.begin(), fixes_.end(), std::back_inserter(due), [&](const Fix* fix) {
    return acts_on_multiples(*fix) ? step % fix->nevery == 0 : step == fix->next_reneighbor;
  });
  return due;
}

}  // namespace tessera
