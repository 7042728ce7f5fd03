// One thread adds one atom, and one warp reads the sums.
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
  if (!temperature_.bias) return;
  temperature_.bias->box = system_.atoms.view().box;
  temperature_.bias->drift = drift_.data();
}

Thermometer::View Thermometer::view() const {
  return {temperature_.groups.moving,
          inner_.moving,
          temperature_.freedoms,
          bias() && bias()->removes_drift,
          bias() ? bias()->stated_mass : 0,
          sums_.data(),
          drift_.data()};
}

Accumulators Thermometer::sum(Stream& stream, Accumulators virial) {
  for_each_atom_with_bias<SumThermal>(stream, system_, bias(), view());
  return finish_sum(stream, virial);
}

Accumulators Thermometer::finish_sum(Stream& stream, Accumulators virial) {
  add_rotational_sums(stream, system_, temperature_.groups.turning, inner_.turning, sums_.data());
  if (!system_.ranks.several()) return virial;
  Accumulator* sums = sums_.data();
  rank_sums_.total(stream, {{sums, 1}, {sums + 1, 1}, virial}, sums);
  return {sums + 2, min(virial.count, 1)};
}

void Thermometer::measure(Stream& stream) {
  sum(stream);
  launch(stream, 1, StoreReading{view(), reading_.data()});
}

const KineticReading& Thermometer::read() {
  measure(system_.stream);
  system_.host_copier.copy(system_.stream, {reading_.to_host()});
  system_.stream.synchronize();
  return reading_.host();
}

}  // namespace tessera
