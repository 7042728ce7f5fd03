#include "lib/step/stepper.h"

#include "lib/step/queued_stepper.h"
#include "lib/step/synchronized_stepper.h"

namespace tessera {

std::unique_ptr<Stepper> Stepper::make(ForcePipeline& pipeline) {
  if (pipeline.system().ranks.several()) return std::make_unique<SynchronizedStepper>(pipeline);
  return std::make_unique<QueuedStepper>(pipeline);
}

void Stepper::configure(const Setup& setup) {
  forces_.configure(setup.forces, {setup.actions.begin(), setup.actions.end()}, setup.ranges);
  stages_.configure(setup.actions, setup.rules.moving_box, setup.faces);
  loses_atoms_ = false;
  schedule_.set_rules(setup.rules);
  // An evaluation for host code inside the step has put its own there.
  pipeline_.set_host(host_.forces);
}

void Stepper::start(std::int64_t step, int age, Host host) {
  host_ = std::move(host);
  pipeline_.set_host(host_.forces);
  system_.step_log.upload(system_.stream, {step, 0, {}});
  last_step_ = step;
  age_ = age;
  rebuilds_ = dangerous_rebuilds_ = 0;
  reported_ = false;
  stages_.start();
}

void Stepper::set_next_step(std::int64_t step) {
  const auto shift = static_cast<int>(step - 1 - std::exchange(last_step_, step - 1));
  if (shift != 0) pipeline_.clear_tallies({}, shift);
  stages_.forget_last_rebuild();
}

void Stepper::rebuild_now(Request request) {
  pipeline_.build_lists();
  forces_.reserve_atom_sums(request);
}

bool Stepper::fit_faces() {
  const OpenFaces::Finding finding = stages_.faces().agree();
  loses_atoms_ = finding != OpenFaces::Finding::all_inside;
  if (finding == OpenFaces::Finding::no_box || (loses_atoms_ && !schedule_.rules().drops_atoms))
    return false;
  stages_.move_faces();
  return true;
}

// One rank wraps its atoms on the device.
Leavers Stepper::find_leavers(double slack) {
  const Vec3d far{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  const Region kept = system_.ranks.several() ? system_.halo.home().subdomain : Region{-far, far};
  Leavers leavers = system_.migration.find_leavers(system_.stream, kept, slack, forces_.ranges(),
                                                   system_.interrupt.data());
  pipeline_.fetch_and_review();
  return leavers;
}

std::int64_t Stepper::abandon() {
  stages_.send_reports();
  system_.stream.synchronize();
  system_.stream.zero(system_.interrupt.data(), sizeof(Interrupt));
  return system_.step_log.host().step;
}

Tensor<double> Stepper::kinetic_sum(KineticGroups groups) {
  const bool reported = stages_.has_kinetic_sum(groups) && !stages_.in_host_call();
  KineticSum& sum = stages_.kinetic_sum(groups);
  if (!reported) {
    sum.measure(system_.stream);
    system_.host_copier.copy(system_.stream, {sum.report()});
    system_.stream.synchronize();
  }
  Tensor<double> total = sum.reported();
  system_.ranks.sum(&total.xx, sizeof(total) / sizeof(double));
  return total;
}

}  // namespace tessera
