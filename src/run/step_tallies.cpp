#include "src/run/step_tallies.h"

#include <algorithm>

#include "src/core/force_styles.h"
#include "src/run/device_hybrid.h"

namespace tessera {

void StepTallies::start_step(int eflag, int vflag) {
  eflag_ = eflag;
  vflag_ = vflag;
  styles_ = Styles::untouched;
  kept_.clear();
}

void StepTallies::clear_styles(int eflag, int vflag) {
  // The compute() of style zero only clears its tallies, unless it is asked to sum f . r.
  for_each_force_style(lmp_, [&](auto& style, const char* /*kind*/, const std::string& name) {
    if (is_placeholder(name)) style.compute(eflag, vflag & ~LAMMPS_NS::VIRIAL_FDOTR);
  });
  for_each_device_hybrid(lmp_,
                         [&](auto& hybrid) { clear_tallies(hybrid, eflag, without_fdotr(vflag)); });
  requests_.clear();
  for (ForceStyle* style : context_.styles.all())
    requests_.emplace_back(style, style->start_tallies(eflag, vflag));
  cleared_eflag_ = eflag;
  cleared_vflag_ = vflag;
  styles_ = Styles::cleared;
}

void StepTallies::add_to_styles() {
  ForceSet& forces = context_.pipeline.forces();
  for (const auto& [owner, request] : requests_) {
    if (forces.has(owner->term())) deliver_tallies(forces, *owner, request);
  }
  for_each_force_style(lmp_, [&](auto& style, const char* /*kind*/, const std::string& /*name*/) {
    sum_hybrid_tallies(style, cleared_eflag_, cleared_vflag_, lmp_.atom->nlocal);
  });
  const bool lacks_atoms = request_of(eflag_, vflag_).per_atom() &&
                           !request_of(cleared_eflag_, cleared_vflag_).per_atom();
  styles_ = lacks_atoms ? Styles::untouched : Styles::complete;
}

void StepTallies::deliver(const std::vector<DeviceFix*>& fixes, Detail detail) {
  const int eflag = detail == Detail::per_atom ? eflag_ : eflag_ & ~LAMMPS_NS::ENERGY_ATOM;
  const int vflag = detail == Detail::per_atom ? vflag_ : vflag_ & ~atom_virial_flags;
  if (styles_ == Styles::untouched) clear_styles(eflag, vflag);
  if (styles_ == Styles::cleared) add_to_styles();
  for (DeviceFix* fix : fixes) {
    if (std::count(kept_.begin(), kept_.end(), fix) == 0)
      deliver_tallies(context_.pipeline.forces(), *fix, fix->start_tallies(eflag, vflag));
  }
}

}  // namespace tessera
