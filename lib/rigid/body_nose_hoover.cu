// One warp totals the sums. Its first three lanes then advance a chain each, and the first the box.
// The operator splitting is the CPU's, so that the trajectories agree.
#include "lib/rigid/body_nose_hoover.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/force/add_sums.h"

namespace tessera {
namespace {

using State = BodyNoseHooverState;

// sinh(x) / x for a small x.
TESSERA_HOST_DEVICE double sinh_ratio(double x) {
  const double sq = x * x;
  return 1 + sq * (1.0 / 6 + sq * (1.0 / 120 + sq * (1.0 / 5040 + sq * (1.0 / 362880))));
}

TESSERA_HOST_DEVICE BodyGains gains_of(const State& state) {
  const double dt = state.step.dt;
  const double friction = state.chains[State::translation].velocity[0];
  const double mtk_rate = state.barostat.mtk_rate;
  const double turning = state.chains[State::rotation].velocity[0];
  BodyGains gains{{}, std::exp(-dt / 2 * (turning + state.controlled_axes() * mtk_rate)), {}};
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const double rate = state.barostat.strain_rate[axis];
    gains.velocity.set(axis, std::exp(-dt / 2 * (friction + rate + mtk_rate)));
    gains.drift.set(axis, dt * std::exp(dt / 2 * rate) * sinh_ratio(dt / 2 * rate));
  }
  return gains;
}

TESSERA_DEVICE Sums<double> take_total(Thread thread, Accumulator* accumulator) {
  const Sums<double> total = warp_total(thread, *accumulator);
  accumulator->copy[thread.lane()] = {};
  return total;
}

struct AdvanceChainsAndBox {
  static constexpr int block_size = warp_size;
  State* state;
  Accumulator* kinetic;
  BodyGains* gains;
  Dilation* dilation;
  Box* box;
  const StepLog* step_log;

  // A whole step. A link's damping is the same on the way down and up, so only the way down waits
  // for exponentials.
  TESSERA_DEVICE void advance(Chain& chain, double kt, double damping_share) const {
    const int last = chain.length - 1;
    const double link_mass = chain.mass[last];
    const double inverse_mass = 1 / link_mass;
    double decay[Chain::max_length];
    double push[Chain::max_length];
    for (int pass = 0; pass < chain.substeps * state->stages; ++pass) {
      const double time = state->stage_time[pass % state->stages];
      double above = 0;
      for (int k = last; k >= 0; --k) {
        const double exponent = time / 4 * above;
        const double damping = std::exp(-damping_share * exponent);
        decay[k] = damping * damping;
        push[k] = time / 2 * damping * sinh_ratio(exponent);
        chain.velocity[k] = above = chain.velocity[k] * decay[k] + chain.acceleration[k] * push[k];
        chain.position[k] += time * above;
      }
      double acceleration = chain.acceleration[0];
      for (int k = 0; k <= last; ++k) {
        const double velocity = chain.velocity[k] * decay[k] + acceleration * push[k];
        chain.velocity[k] = velocity;
        chain.acceleration[k] = acceleration;
        acceleration = (chain.mass[k] * square(velocity) - kt) * inverse_mass;
      }
    }
  }

  // Returns twice the kinetic energy of the box, for each axis that moves.
  TESSERA_DEVICE double weigh_box(double kt) const {
    BodyBarostat& barostat = state->barostat;
    const int freedoms = state->freedoms[0] + state->freedoms[1] + box->dimension;
    double twice_kinetic = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!barostat.controls[axis]) continue;
      barostat.mass[axis] = freedoms * kt / square(barostat.frequency[axis]);
      twice_kinetic += barostat.mass[axis] * square(barostat.strain_rate[axis]);
    }
    return twice_kinetic / state->controlled_axes();
  }

  TESSERA_DEVICE void advance_chain(int which, double kt, double mass_velocity_sq) const {
    const bool of_box = which == State::volume;
    Chain chain = state->chains[which];
    if (chain.length == 0 || (!of_box && state->freedoms[0] + state->freedoms[1] == 0)) return;
    const double link_mass = kt / square(state->frequency[which]);
    const int freedoms = of_box ? 1 : state->freedoms[which];
    chain.mass[0] = link_mass * (of_box ? square(box->dimension) : freedoms);
    for (int k = 1; k < chain.length; ++k) {
      chain.mass[k] = link_mass;
      if (!of_box) continue;
      chain.acceleration[k] = (chain.mass[k - 1] * square(chain.velocity[k - 1]) - kt) / link_mass;
    }
    const double twice_kinetic =
        of_box ? weigh_box(kt) : mass_velocity_sq * state->kinetic_to_energy;
    chain.acceleration[0] = (twice_kinetic - freedoms * kt) / chain.mass[0];
    advance(chain, kt, of_box ? 0.5 : 1);
    state->chains[which] = chain;
  }

  TESSERA_DEVICE void stretch_box() const {
    BodyBarostat& barostat = state->barostat;
    Vec3d strain{};
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const double change = state->step.dt * barostat.strain_rate[axis];
      barostat.strain[axis] += change;
      if (barostat.controls[axis]) strain.set(axis, std::expm1(change / 2));
    }
    const auto stretched = [&](const Box& from) {
      const Vec3d growth = from.cell.diagonal() * strain;
      const Vec3d size = from.cell.diagonal() + growth;
      return Box::make(from.lo - growth * 0.5, {size.x, size.y, size.z, 0, 0, 0}, from.periodic,
                       from.dimension);
    };
    const Box halfway = stretched(*box);
    *dilation = {box->lo + box->cell.diagonal() * 0.5, strain, halfway};
    *box = stretched(halfway);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Sums<double> sums = take_total(thread, kinetic);
    const double target = state->has_thermostat()
                              ? state->ramp.between(state->start, state->stop, step_log->step)
                              : state->target;
    const int lane = thread.lane();
    if (lane < State::chain_count) {
      advance_chain(lane, state->boltzmann * target,
                    lane == State::translation ? sums.energy : sums.coulomb_energy);
    }
    thread.sync_warp();
    if (lane != 0) return;
    state->target = target;
    if (state->has_barostat()) stretch_box();
    *gains = gains_of(*state);
  }
};

struct KickBox {
  static constexpr int block_size = warp_size;
  State* state;
  Accumulator* kinetic;
  Accumulators accumulators;
  BodyGains* gains;
  const Box* box;
  const StepLog* step_log;
  Interrupt* interrupt;

  TESSERA_DEVICE Vec3d pressure_times_volume(const Tensor<double>& mass_velocity_sq,
                                             const Tensor<double>& virial) const {
    const BodyBarostat& barostat = state->barostat;
    const Tensor<double> moving =
        mass_velocity_sq * (barostat.has_kinetic_pressure ? state->kinetic_to_energy : 0);
    Vec3d diagonal{moving.xx + virial.xx, moving.yy + virial.yy,
                   moving.zz + (box->dimension == 3 ? virial.zz : 0)};
    if (barostat.isotropic) {
      diagonal = Vec3d{1, 1, 1} * ((diagonal.x + diagonal.y + diagonal.z) / box->dimension);
    }
    const bool* coupled = barostat.coupled;
    const Vec3d weights{coupled[0] ? 1.0 : 0.0, coupled[1] ? 1.0 : 0.0, coupled[2] ? 1.0 : 0.0};
    Vec3d result{};
    for (int axis = 0; axis < 3; ++axis) {
      const double own = coupled[axis] ? dot(weights, diagonal) / norm_sq(weights) : diagonal[axis];
      result.set(axis, own + barostat.tail_pressure / box->volume());
    }
    return result;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    Tensor<double> virial{};
    for (int k = 0; k < accumulators.count; ++k)
      virial += accumulators.first[k].copy[thread.lane()].virial;
    virial = warp_sum(thread, virial);
    const Sums<double> sums = take_total(thread, kinetic);
    if (thread.lane() != 0) return;

    BodyBarostat& b = state->barostat;
    double hydrostatic = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!b.controls[axis]) continue;
      b.target[axis] = state->ramp.between(b.start[axis], b.stop[axis], step_log->step);
      hydrostatic += b.target[axis] / state->controlled_axes();
    }
    const int freedoms = state->freedoms[0] + state->freedoms[1];
    if (freedoms == 0) return;

    const Vec3d inner = pressure_times_volume(sums.virial, virial);
    const double outer = hydrostatic * box->volume() / b.energy_to_pressure;
    const double mtk = (sums.energy + sums.coulomb_energy) * state->kinetic_to_energy / freedoms;
    const double time = state->step.dt / 2;
    const double damping = std::exp(-time * state->chains[State::volume].velocity[0]);
    b.mtk_rate = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!b.controls[axis]) continue;
      const double force = inner[axis] - outer + mtk;
      b.strain_rate[axis] = (b.strain_rate[axis] + time * force / b.mass[axis]) * damping;
      b.mtk_rate += b.strain_rate[axis] / freedoms;
    }
    if (!std::isfinite(b.mtk_rate)) raise_interrupt(interrupt, InterruptCause::non_finite_pressure);
    *gains = gains_of(*state);
  }
};

}  // namespace

BodyNoseHoover::BodyNoseHoover(System& system)
    : system_(system),
      state_(system.device, "fix state"),
      gains_(system.device, "fix state", 1),
      dilation_(system.device, "fix state", 1),
      sums_(system.device, "fix state", 2),
      rank_sums_(system) {}

void BodyNoseHoover::upload(const BodyNoseHooverState& state) {
  settings_ = state;
  sums_.zero(system_.stream, 1);
  gains_.upload(system_.stream, {gains_of(state)});
  state_.upload(system_.stream, state);
}

void BodyNoseHoover::advance_chains_and_box(Stream& stream) {
  rank_sums_.total(stream, kinetic());
  launch(stream, 1,
         AdvanceChainsAndBox{state_.data(), kinetic(), gains_.data(), dilation_.data(),
                             system_.atoms.view().box, system_.step_log.data()});
}

void BodyNoseHoover::kick_box(Stream& stream, Accumulators virial) {
  if (system_.ranks.several()) {
    rank_sums_.total(stream, {{kinetic(), 1}, virial}, sums_.data());
    virial = {sums_.data() + 1, 1};
  }
  launch(stream, 1,
         KickBox{state_.data(), kinetic(), virial, gains_.data(), system_.atoms.view().box,
                 system_.step_log.data(), system_.interrupt.data()});
}

}  // namespace tessera
