#include "src/core/context.h"

#include "modify.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/device_choice.h"
#include "update.h"

namespace tessera {

Context::Context(LAMMPS_NS::LAMMPS* lmp, const Options& options)
    : options(options),
      system(choose_device(lmp, options), options.precision.value_or(Precision::mixed),
             {MPI_Comm_c2f(lmp->world), options.paths}),
      pipeline(system),
      stepper(std::make_unique<Stepper>(pipeline)),
      threads(*lmp, system.ranks.count_on_node()),
      precision(lmp, system, pipeline.forces(), options.precision),
      atoms(lmp, system, threads),
      styles(lmp, system, pipeline.forces()),
      offload(lmp, pipeline, threads, precision, atoms, styles),
      sampling(lmp, system, pipeline.forces(), styles),
      neighborhood(system),
      regions(lmp, system),
      report(lmp, system, precision, atoms),
      lmp_(*lmp) {}

NeighborView Context::find_neighbors(const NeighborQuery& query) {
  system.device.activate();
  atoms.store_is_current() ? neighborhood.copy_atoms()
                           : atoms.load_copy(neighborhood.store_to_load());
  return neighborhood.search(query, read_subdomain(lmp_), lmp_.update->ntimestep);
}

std::shared_ptr<Context> Context::find(const LAMMPS_NS::LAMMPS& lmp) {
  const auto* fix = dynamic_cast<PackageFix*>(lmp.modify->get_fix_by_id(PackageFix::fix_id));
  return fix != nullptr ? fix->context : nullptr;
}

std::shared_ptr<Context> Context::of(LAMMPS_NS::LAMMPS* lmp) {
  if (!find(*lmp)) lmp->modify->add_fix(std::string(PackageFix::fix_id) + " all GPU 0");
  return find(*lmp);
}

}  // namespace tessera
