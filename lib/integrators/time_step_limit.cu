// A thread takes a strided share of the atoms. Each block writes its least time step to pinned
// memory, so there is nothing to clear or copy.
#include "lib/integrators/time_step_limit.h"

#include "lib/atoms/moving_atoms.h"

namespace tessera {
namespace {

constexpr int limit_block_size = 256;

template <class Real>
struct FindLongestStep {
  static constexpr int block_size = limit_block_size;
  struct Shared {
    double of_warp[block_size / warp_size];
  };

  MovingAtoms<Real> atoms;
  TimeStepLimit::Settings limits;
  double* of_block;

  TESSERA_DEVICE double step_of(int atom) const {
    const Vec3d velocity = load(atoms.velocity + atom);
    const Vec3d force = atoms.force_on(atom);
    const double per_force = limits.force_to_velocity / load(atoms.mass + atom);
    const double speed = std::sqrt(norm_sq(velocity));
    const double push = std::sqrt(norm_sq(force));
    double dt = TimeStepLimit::unlimited;
    if (speed > 0) dt = min(dt, limits.distance / speed);
    if (push > 0) dt = min(dt, std::sqrt(2 * limits.distance / (push * per_force)));
    if (limits.energy > 0 && push * speed > 0) {
      const double unit = std::sqrt(limits.force_to_velocity * limits.energy_unit);
      dt = min(dt, limits.energy / (push * speed * unit));
    }
    const double moved_sq = norm_sq(velocity * dt + force * (0.5 * dt * dt * per_force));
    return moved_sq > square(limits.distance) ? dt * limits.distance / std::sqrt(moved_sq) : dt;
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    double dt = TimeStepLimit::unlimited;
    for (int atom = thread.global_index(); atom < atoms.count;
         atom += thread.blocks() * block_size) {
      if (atoms.in_group(atom, limits.group)) dt = min(dt, step_of(atom));
    }
    dt = warp_min(thread, dt);
    if (thread.lane() == 0) shared.of_warp[thread.warp()] = dt;
    thread.sync_block();
    if (thread.index() != 0) return;
    for (const double other : shared.of_warp) dt = min(dt, other);
    of_block[thread.block()] = dt;
  }
};

}  // namespace

TimeStepLimit::TimeStepLimit(System& system)
    : ScheduledAction(system),
      of_block_(system.device, tuning::sampler_blocks(system.device.properties())) {}

int TimeStepLimit::blocks() const {
  return min(divide_up(system_.atoms.count(), limit_block_size),
             tuning::sampler_blocks(system_.device.properties()));
}

void TimeStepLimit::measure(Stream& stream) {
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    launch(stream, blocks(),
           FindLongestStep<Real>{
               {system_.atoms.view(), system_.atoms.force<Real>()}, settings_, of_block_.data()});
  });
}

double TimeStepLimit::longest_step() const {
  double dt = unlimited;
  for (int block = 0; block < blocks(); ++block) dt = min(dt, of_block_[block]);
  return dt;
}

}  // namespace tessera
