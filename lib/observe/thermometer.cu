// One thread adds one atom, and one warp reads the sums.
#include "lib/atoms/raise_interrupt.h"
#include "lib/observe/thermometer_kernels.h"

namespace tessera {

namespace {

template <class Real, class AnyBias>
struct SumThermal {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AnyBias bias;
  Thermometer::View thermometer;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Vec3d velocity{};
    if (atom < atoms.count) velocity = atoms.velocity[atom];
    add_kinetic(thread, thermometer, atoms, bias, velocity);
  }
};

struct StoreReading {
  static constexpr int block_size = warp_size;
  Thermometer::View thermometer;
  KineticReading* stored;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const KineticReading reading = read_kinetic(thread, thermometer);
    if (thread.lane() == 0) *stored = reading;
  }
};

struct CheckFreedoms {
  static constexpr int block_size = warp_size;
  Thermometer::View thermometer;
  Interrupt* interrupt;
  InterruptCause cause;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Accumulator* sums = thermometer.sums;
    const double count =
        warp_sum(thread, sums[0].copy[thread.lane()].energy + sums[1].copy[thread.lane()].energy);
    const Freedoms& freedoms = thermometer.freedoms;
    if (thread.lane() == 0 && count > 0 && freedoms.fixed + freedoms.per_atom * count < 0)
      raise_interrupt(interrupt, cause);
  }
};

}  // namespace

Thermometer::Thermometer(System& system)
    : system_(system),
      sums_(system.device, "tallies", RankSums::capacity),
      drift_(system.device, "tallies", 1),
      reading_(system.device, "tallies"),
      rank_sums_(system) {}

void Thermometer::configure(const Temperature& temperature, KineticGroups inner) {
  temperature_ = temperature;
  inner_ = inner;
  sums_.zero(system_.stream, 2);
  if (bins() != nullptr) bins()->reserve();
  negative_freedoms_ = system_.errors.cause_for(
      "Temperature compute degrees of freedom < 0 at step {step}. Count more atoms, or lower "
      "compute_modify extra/dof");
}

std::optional<Bias> Thermometer::bias() const {
  std::optional<Bias> bias = temperature_.bias;
  if (!bias) return bias;
  bias->box = system_.atoms.view().box;
  bias->drift = drift_.data();
  if (bins() != nullptr) bins()->lend_to(*bias);
  return bias;
}

Thermometer::View Thermometer::view() const {
  const std::optional<Bias>& bias = temperature_.bias;
  return {temperature_.groups.moving,
          inner_.moving,
          temperature_.freedoms,
          bias && bias->removes_drift,
          bias ? bias->stated_mass : 0,
          sums_.data(),
          drift_.data()};
}

Accumulators Thermometer::sum(Stream& stream, Accumulators virial) {
  add_atoms(stream);
  return finish_sum(stream, virial);
}

Accumulators Thermometer::finish_sum(Stream& stream, Accumulators virial) {
  virial = add_rest(stream, virial);
  if (temperature_.freedoms.may_turn_negative())
    launch(stream, 1, CheckFreedoms{view(), system_.interrupt.data(), negative_freedoms_});
  return virial;
}

void Thermometer::add_atoms(Stream& stream) {
  if (bins() == nullptr) for_each_atom_with_bias<SumThermal>(stream, system_, bias(), view());
}

Accumulators Thermometer::add_rest(Stream& stream, Accumulators virial) {
  if (bins() != nullptr) bins()->measure(stream, *temperature_.bias, sums_.data() + 1);
  add_rotational_sums(stream, system_, temperature_.groups, inner_.turning, sums_.data());
  if (!system_.ranks.several()) return virial;
  Accumulator* sums = sums_.data();
  rank_sums_.total(stream, {{sums, 1}, {sums + 1, 1}, virial}, sums);
  return {sums + 2, min(virial.count, 1)};
}

void Thermometer::update_bias(Stream& stream) {
  if (view().removes_drift || temperature_.freedoms.may_turn_negative()) {
    sum(stream);
    launch(stream, 1, StoreReading{view(), reading_.data()});
  } else if (bins() != nullptr) {
    bins()->measure(stream, *temperature_.bias, nullptr);
  }
}

const KineticReading& Thermometer::read() {
  add_atoms(system_.stream);
  add_rest(system_.stream, {});
  launch(system_.stream, 1, StoreReading{view(), reading_.data()});
  system_.host_copier.copy(system_.stream, {reading_.to_host()});
  system_.stream.synchronize();
  return reading_.host();
}

}  // namespace tessera
