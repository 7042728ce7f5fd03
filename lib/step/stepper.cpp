#include "step/stepper.h"

namespace tessera {

void Stepper::configure(const Setup& setup) {
  forces_.configure(setup.forces, {setup.actions.begin(), setup.actions.end()}, setup.ranges);
  stages_.configure(setup.forces, setup.actions, setup.rules);
  schedule_.set_rules(setup.rules);
}

void Stepper::start(std::int64_t step, int age, Host host) {
  host_ = std::move(host);
  system_.journal.upload(system_.stream, {step, 0, {}});
  last_step_ = step;
  age_ = age;
  rebuilds_ = dangerous_rebuilds_ = 0;
  reported_ = false;
  stages_.start();
}

std::int64_t Stepper::abandon() {
  stages_.publish();
  system_.stream.synchronize();
  system_.stream.zero(system_.halt.data(), sizeof(Halt));
  return system_.journal.host().step;
}

Tensor<double> Stepper::kinetic_sum(KineticGroups groups) {
  const bool reported = stages_.has_kinetic_sum(groups);
  KineticSum& sum = stages_.kinetic_sum(groups);
  if (!reported) {
    sum.measure(system_.stream);
    system_.publisher.publish(system_.stream, {sum.report()});
    system_.stream.synchronize();
  }
  Tensor<double> total = sum.reported();
  system_.ranks.sum(&total.xx, sizeof(total) / sizeof(double));
  return total;
}

}  // namespace tessera
