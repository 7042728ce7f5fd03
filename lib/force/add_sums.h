#pragma once

#include "force/sums.h"
#include "runtime/kernel.h"

namespace tessera {

// Adds the whole warp's sums with one atomic instruction.
template <class Real>
TESSERA_DEVICE void add_sums(Thread thread, Account* account, const Sums<Real>& sums,
                             double scale = 1) {
  const Tensor<Real>& w = sums.virial;
  const Real values[] = {sums.energy, sums.coulomb_energy, w.xx, w.yy, w.zz, w.xy, w.xz, w.yz};
  const auto total = static_cast<double>(warp_sum_each(thread, values)) * scale;
  // A launch with several lanes an atom may have over 2^31 threads.
  const unsigned copy = static_cast<unsigned>(thread.global_index()) / warp_size % Account::copies;
  if (thread.lane() % 4 == 0) {
    atomic_add(reinterpret_cast<double*>(account->copy + copy) + thread.lane() / 4, total);
  }
}

inline void clear_account(Stream& stream, Account* account) {
  for_each(stream, Account::copies, Reset<Sums<double>>{account->copy});
}

TESSERA_DEVICE Sums<double> warp_total(Thread thread, const Sums<double>& sums) {
  return warp_reduce(thread, sums, [](Sums<double> a, const Sums<double>& b) {
    a += b;
    return a;
  });
}

// Every lane gets the sum of the copies.
TESSERA_DEVICE Sums<double> warp_total(Thread thread, const Account& account) {
  static_assert(Account::copies == warp_size);
  return warp_total(thread, account.copy[thread.lane()]);
}

template <class Real>
TESSERA_DEVICE void add_atom_sums(AtomSums* atom, Real energy, const Tensor<Real>& virial,
                                  double scale = 1) {
  atomic_add(&atom->energy, static_cast<double>(energy) * scale);
  atomic_add(&atom->virial, virial.template as<double>() * scale);
}

}  // namespace tessera
