#include "step/host_steps.h"

#include <algorithm>

#include "fix_atom_swap.h"
#include "fix_charge_regulation.h"
#include "fix_deposit.h"
#include "fix_evaporate.h"
#include "fix_gcmc.h"
#include "fix_mol_swap.h"
#include "fix_widom.h"
#include "modify.h"
#include "plugin/private_members.h"
#include "step/among.h"

namespace tessera {

using namespace LAMMPS_NS;

TESSERA_EXPOSE(AtomSwapInterval, FixAtomSwap::nevery);
TESSERA_EXPOSE(ChargeRegulationInterval, FixChargeRegulation::nevery);
TESSERA_EXPOSE(DepositInterval, FixDeposit::nfreq);
TESSERA_EXPOSE(EvaporateInterval, FixEvaporate::nevery);
TESSERA_EXPOSE(GcmcInterval, FixGCMC::nevery);
TESSERA_EXPOSE(MolSwapInterval, FixMolSwap::nevery);
TESSERA_EXPOSE(WidomInterval, FixWidom::nevery);

namespace {

// These act on multiples of their interval. The others announce their next step.
bool acts_on_multiples(const Fix& fix) {
  return among(fix.style, "bond/break bond/create bond/create/angle bond/swap");
}

template <class Class>
int value_in(const Fix& fix, int Class::*field) {
  return static_cast<const Class&>(fix).*field;
}

}  // namespace

std::optional<int> HostSteps::interval_of(const Fix& fix) {
  const std::string style = fix.style;
  if (acts_on_multiples(fix) || style == "hmc") return fix.nevery;
  if (style == "atom/swap") return value_in(fix, member(AtomSwapInterval{}));
  if (style == "charge/regulation") return value_in(fix, member(ChargeRegulationInterval{}));
  if (style == "deposit") return value_in(fix, member(DepositInterval{}));
  if (style == "evaporate") return value_in(fix, member(EvaporateInterval{}));
  if (style == "gcmc") return value_in(fix, member(GcmcInterval{}));
  if (style == "mol/swap") return value_in(fix, member(MolSwapInterval{}));
  if (style == "widom") return value_in(fix, member(WidomInterval{}));
  return std::nullopt;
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
  std::vector<std::string> names(fixes_.size());
  std::transform(fixes_.begin(), fixes_.end(), names.begin(),
                 [](const Fix* fix) { return fmt::format("fix {} {}", fix->id, fix->style); });
  return names;
}

}  // namespace tessera
