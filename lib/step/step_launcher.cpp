#include "lib/step/step_launcher.h"

#include <algorithm>

#include "lib/actions/pre_force_action.h"
#include "lib/runtime/tuning.h"
#include "lib/step/step_kernels.h"

namespace tessera {
namespace {

unsigned key_of(const StepPlan& plan) {
  const Request& request = plan.work.request;
  auto key = 3 * static_cast<unsigned>(plan.work.check) + static_cast<unsigned>(plan.host);
  for (const bool flag :
       {request.virial, request.energy, request.atom_virial, request.atom_energy,
        request.centroid_virial, plan.reports == Reports::yes, plan.resumes, plan.work.rebuild}) {
    key = 2 * key + (flag ? 1 : 0);
  }
  return key;
}

}  // namespace

void StepLauncher::outdate_graphs() {
  for (auto& [key, kind] : kinds_) {
    kind.uses = 0;
    kind.current = false;
  }
}

void StepLauncher::launch(std::int64_t step, const StepPlan& plan, const HostCalls& calls) {
  pipeline_.forces().reserve_atom_sums(plan.work.request);
  system_.halo.update_properties(system_.stream);
  if (generation_ != system_.device.generation()) outdate_graphs();
  generation_ = system_.device.generation();

  StageTimer& timer = system_.timer;
  std::vector<int> variants = stages_.prepare(step, plan.reports, calls);
  const bool blocks = std::count(variants.begin(), variants.end(), PreForceAction::blocks) != 0;
  Kind& kind = kinds_[{key_of(plan), std::move(variants)}];
  const bool timed = stages_.samples_time(plan.work);
  // An update costs about as much as one step's launches.
  const int direct_uses = kind.graph ? 1 : tuning::uses_before_capture;
  const bool needs_host = blocks || !calls.empty() || plan.migrates || plan.work.lists_built ||
                          !system_.ranks.paths().stream_ordered;
  if (timed || needs_host || (!kind.current && ++kind.uses <= direct_uses)) {
    timer.set_measuring(timed);
    enqueue(plan);
    timer.set_measuring(true);
    return;
  }
  if (kind.current) {
    system_.ranks.add_traffic(kind.traffic);
  } else {
    const Communicator::Traffic before = system_.ranks.traffic();
    const auto steps = [&] { enqueue(plan); };
    kind.stages = timer.record([&] {
      if (kind.graph) return kind.graph->update(system_.stream, steps);
      kind.graph = std::make_unique<Graph>(system_.stream, steps);
    });
    kind.traffic = system_.ranks.traffic().since(before);
    kind.current = true;
  }
  kind.graph->launch(system_.stream);
  timer.count(kind.stages);
}

void StepLauncher::enqueue(const StepPlan& plan) {
  Workload work = plan.work;
  const auto refresh = work.rebuild ? std::nullopt : std::optional(pipeline_.skin_test(work));
  work.interior_refreshed = !plan.resumes && stages_.move_atoms(work.request, refresh);
  if (plan.host == StepPlan::Host::always)
    interrupt_for(InterruptCause::host_rebuild, system_.stream, system_);
  if (stages_.is_edited()) {
    work.rebuild = true;
    work.check = DistanceCheck::none;
  }
  if (plan.host != StepPlan::Host::never || stages_.is_edited()) stages_.check_before_rebuild();
  if (plan.migrates) return interrupt_for(InterruptCause::migration, system_.stream, system_);
  stages_.compute_forces(work);
  stages_.finish(work.request, plan.reports);
}

}  // namespace tessera
