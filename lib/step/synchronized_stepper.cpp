#include "lib/step/synchronized_stepper.h"

#include "lib/runtime/tuning.h"
#include "lib/step/step_kernels.h"

namespace tessera {

void SynchronizedStepper::start(std::int64_t step, int age, Host host) {
  Stepper::start(step, age, std::move(host));
  if (pipeline_.outdated()) pipeline_.build_lists();
  overdue_ = false;
}

void SynchronizedStepper::step(Request request, Reports reports, Rebuild wanted, HostCalls calls) {
  ++last_step_;
  if (host_.retune) host_.retune(last_step_);
  const int age = age_ + 1;
  Workload work = stages_.workload(request, schedule_.distance_check(age));
  const bool checks = work.check != DistanceCheck::none;
  bool counted = wanted >= Rebuild::counted || schedule_.rebuild_due(age) || (overdue_ && checks);
  work.rebuild = counted || wanted == Rebuild::to_settle;

  system_.timer.set_measuring(stages_.samples_time(work));
  settled_ = false;
  stages_.prepare(last_step_, reports, calls);
  stages_.move_atoms(work.request);
  if (work.rebuild) counted |= rearrange_atoms({wanted, counted});
  const int rebuilds_before = rebuilds_;
  while (true) {
    age_ = counted ? 0 : age;
    rebuilds_ = rebuilds_before + (counted ? 1 : 0);
    const InterruptCause cause = stages_.compute_forces(work);
    if (cause == InterruptCause::none) break;
    work.rebuild = true;
    if (cause == InterruptCause::float_overflow) {
      rearrange_atoms({});
      continue;
    }
    if (cause == InterruptCause::host_rebuild) wanted = Rebuild::on_host;
    if (cause == InterruptCause::stale_lists && schedule_.is_dangerous(age)) ++dangerous_rebuilds_;
    counted = checks || wanted == Rebuild::on_host;
    overdue_ = !counted;
    counted |= rearrange_atoms({wanted, counted});
  }
  work.rebuild ? schedule_.note_step(0, 0) : schedule_.note_step(age, pipeline_.skin_used());

  stages_.finish(work.request, reports);
  reported_ = reports == Reports::yes;
  system_.timer.set_measuring(true);
}

void SynchronizedStepper::migrate(double slack) {
  host_.migrate(find_leavers(slack));
  settled_ = slack == 0;
}

bool SynchronizedStepper::rearrange_atoms(Reason reason) {
  const auto [wanted, counted] = reason;
  const NeighborRules& rules = schedule_.rules();
  if (counted && (rules.on_host || wanted == Rebuild::on_host))
    tessera::ask_for_host_rebuild(system_.stream, system_);
  if (counted) stages_.check_before_rebuild();
  stages_.send_reports();
  system_.stream.synchronize();
  const bool to_host =
      pipeline_.review() == InterruptCause::host_rebuild || (counted && !fit_faces());
  if (loses_atoms_ && !to_host) {
    host_.drop_atoms(last_step_);
    settled_ = true;
  } else if (!rules.on_host) {
    // On the CPU's schedule, atoms are wrapped as the CPU wraps them.
    const bool exact = to_host || wanted != Rebuild::as_scheduled || !rules.check || rules.as_cpu;
    system_.timer.time(system_.stream, "migrate", [&] {
      migrate(exact ? 0 : tuning::migration_slack_in_skins * forces_.ranges().skin);
    });
  }
  if (to_host) host_.rebuild(last_step_);
  overdue_ = overdue_ && !counted && !to_host;
  return to_host;
}

void SynchronizedStepper::settle() {
  if (settled_ || schedule_.rules().on_host) return;
  migrate(0);
  forces_.mark_outdated();
}

void SynchronizedStepper::wait() {
  stages_.close_last_step();
  if (!std::exchange(reported_, true)) stages_.send_reports();
  system_.stream.synchronize();
  pipeline_.review();
}

}  // namespace tessera
