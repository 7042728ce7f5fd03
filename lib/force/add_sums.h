#pragma once

#include "lib/force/sums.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// Adds the whole warp's sums with one atomic instruction.
template <class Real>
TESSERA_DEVICE void add_sums(Thread thread, Accumulator* accumulator, const Sums<Real>& sums,
                             double scale = 1) {
  const Tensor<Real>& w = sums.virial;
  const Real values[] = {sums.energy, sums.coulomb_energy, w.xx, w.yy, w.zz, w.xy, w.xz, w.yz};
  const auto total = static_cast<double>(warp_sum_each(thread, values)) * scale;
  // A launch with several lanes an atom may have over 2^31 threads.
  const unsigned copy =
      static_cast<unsigned>(thread.global_index()) / warp_size % Accumulator::copies;
  if (thread.lane() % 4 == 0) {
    atomic_add(reinterpret_cast<double*>(accumulator->copy + copy) + thread.lane() / 4, total);
  }
}

inline void clear_accumulator(Stream& stream, Accumulator* accumulator) {
  for_each(stream, Accumulator::copies, Reset<Sums<double>>{accumulator->copy});
}

TESSERA_DEVICE Sums<double> warp_total(Thread thread, const Sums<double>& sums) {
  return warp_reduce(thread, sums, [](Sums<double> a, const Sums<double>& b) {
    a += b;
    return a;
  });
}

// Every lane gets the sum of the copies.
TESSERA_DEVICE Sums<double> warp_total(Thread thread, const Accumulator& accumulator) {
  static_assert(Accumulator::copies == warp_size);
  return warp_total(thread, accumulator.copy[thread.lane()]);
}

template <class Real>
TESSERA_DEVICE void add_atom_sums(AtomSums* atom, Real energy, const Tensor<Real>& virial,
                                  double scale = 1) {
  atomic_add(&atom->energy, static_cast<double>(energy) * scale);
  atomic_add(&atom->virial, virial.template as<double>() * scale);
}

}  // namespace tessera
