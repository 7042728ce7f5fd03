// The two stages of a thermometer, for kernels. All lanes of a warp call each together.
#pragma once

#include "lib/atoms/moving_atoms.h"
#include "lib/force/add_sums.h"
#include "lib/observe/thermometer.h"

namespace tessera {

// Runs Kernel<Real, a kind of bias>{atoms, bias, arguments...} with one thread an atom, and at
// least one block.
template <template <class, class> class Kernel, class... Arguments>
void for_each_atom_with_bias(Stream& stream, const System& system, const std::optional<Bias>& bias,
                             const Arguments&... arguments) {
  with_real(system.precision, [&](auto zero) {
    using Real = decltype(zero);
    const MovingAtoms<Real> atoms{system.atoms.view(), system.atoms.force<Real>()};
    const int threads = max(atoms.count, 1);
    if (bias && bias->has_profile()) {
      launch_threads(stream, threads, Kernel<Real, ProfileBias>{atoms, {*bias}, arguments...});
    } else if (bias) {
      launch_threads(stream, threads, Kernel<Real, Bias>{atoms, *bias, arguments...});
    } else {
      launch_threads(stream, threads, Kernel<Real, NoBias>{atoms, {}, arguments...});
    }
  });
}

// Adds the thread's atom, if it has one.
template <class Real, class AnyBias>
TESSERA_DEVICE void add_kinetic(Thread thread, const Thermometer::View& thermometer,
                                const MovingAtoms<Real>& atoms, const AnyBias& bias,
                                Vec3d velocity) {
  if (has_bins(bias)) return;
  const int atom = thread.global_index();
  bool counted = atoms.in_group(atom, thermometer.group);
  Sums<double> sums{};
  Vec3d momentum{};
  if (counted) {
    const double mass = load(atoms.mass + atom);
    if constexpr (AnyBias::exists) {
      counted = bias.counts(atoms.position[atom]);
      velocity = bias.thermal_and_drift(atoms.position[atom], velocity);
    }
    momentum = velocity * mass;
    if (counted) sums = {1, mass, outer(velocity, momentum)};
  }
  if (AnyBias::exists && thermometer.removes_drift) {
    add_sums(thread, thermometer.sums, sums);
    add_sums(thread, thermometer.sums + 1,
             Sums<double>{0, 0, {momentum.x, momentum.y, momentum.z, 0, 0, 0}});
    return;
  }
  const bool inside = atoms.in_group(atom, thermometer.inner_group);
  add_sums(thread, thermometer.sums, select(inside, sums, {}));
  if (thread.ballot(counted && !inside) != 0) {
    add_sums(thread, thermometer.sums + 1, select(inside, {}, sums));
  }
}

// For one warp. It leaves the sums at zero.
TESSERA_DEVICE KineticReading read_kinetic(Thread thread, const Thermometer::View& thermometer) {
  const Sums<double> inside = warp_total(thread, thermometer.sums[0]);
  const Sums<double> outside = warp_total(thread, thermometer.sums[1]);
  thermometer.sums[0].copy[thread.lane()] = {};
  thermometer.sums[1].copy[thread.lane()] = {};
  const Freedoms& freedoms = thermometer.freedoms;
  KineticReading reading{inside.virial, outside.virial,
                         freedoms.fixed + freedoms.per_atom * (inside.energy + outside.energy)};
  if (!thermometer.removes_drift) return reading;

  const double mass = inside.coulomb_energy;
  const Vec3d momentum{outside.virial.xx, outside.virial.yy, outside.virial.zz};
  const double divisor = thermometer.stated_mass > 0 ? thermometer.stated_mass : mass;
  const Vec3d drift = momentum * (divisor > 0 ? 1 / divisor : 0);
  if (thread.lane() == 0) *thermometer.drift = drift;
  reading.inside += outer(drift, drift * mass - momentum * 2);
  reading.outside = {};
  return reading;
}

// For one warp.
TESSERA_DEVICE Tensor<double> total_virial(Thread thread, Accumulators accumulators) {
  Tensor<double> virial{};
  for (int k = 0; k < accumulators.count; ++k)
    virial += accumulators.first[k].copy[thread.lane()].virial;
  return warp_sum(thread, virial);
}

// For one warp.
TESSERA_DEVICE double total_energy(Thread thread, Accumulators accumulators) {
  double energy = 0;
  for (int k = 0; k < accumulators.count; ++k) {
    const Sums<double>& sums = accumulators.first[k].copy[thread.lane()];
    energy += sums.energy + sums.coulomb_energy;
  }
  return warp_sum(thread, energy);
}

}  // namespace tessera
