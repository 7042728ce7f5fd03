#include "src/run/step_tallies.h"

#include <algorithm>

#include "lib/step/force_set.h"
#include "src/core/force_styles.h"
#include "src/run/device_hybrid.h"

namespace tessera {

void deliver_step_tallies(const LAMMPS_NS::LAMMPS& lmp, ForceSet& forces,
                          std::vector<TallyOwner*> owners, int eflag, int vflag) {
  // The compute() of style zero only clears its tallies, unless it is asked to sum f . r.
  for_each_force_style(lmp, [&](auto& style, const char* /*kind*/, const std::string& name) {
    if (is_placeholder(name)) style.compute(eflag, vflag & ~LAMMPS_NS::VIRIAL_FDOTR);
  });
  for_each_device_hybrid(lmp,
                         [&](auto& hybrid) { clear_tallies(hybrid, eflag, without_fdotr(vflag)); });
  // The pair style starts first, since a dihedral style tallies into it.
  std::stable_partition(owners.begin(), owners.end(), [&](TallyOwner* owner) {
    return owner == dynamic_cast<TallyOwner*>(lmp.force->pair);
  });
  for (TallyOwner* owner : owners) {
    const Request request = owner->start_tallies(eflag, vflag);
    if (forces.has(owner->term())) deliver_tallies(forces, *owner, request);
  }
  for_each_device_hybrid(lmp, [&](auto& hybrid) {
    sum_hybrid_tallies(hybrid, request_of(eflag, vflag), lmp.atom->nlocal);
  });
}

}  // namespace tessera
