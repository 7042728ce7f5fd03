#pragma once

#include "lib/force/run_sum.h"
#include "lib/neighbor/large_pairs.h"
#include "lib/pair/list_lane.h"

namespace tessera {

// The pair kernel for pairs with a large atom. A thread computes one pair and adds to its second
// atom; a warp sums each run of pairs for the first. `Pairs` has a call operator that gives the
// force on a SlotPair's first atom, with the pair's tallies.
template <class Real, class Pairs>
struct LargePairForces {
  static constexpr int block_size = 128;

  Pairs pairs;
  LargePairs::View list;
  const SlotInfo* info;
  Vec4<Real>* force;
  Outputs outputs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int count = load(list.count);
    const int index = thread.global_index();
    if (index - thread.lane() >= count) return;
    const SlotPair pair = load(list.pairs + min(index, count - 1));
    const int large = load(&info[pair.first].source);
    LaneTotals<Real> own{};
    if (index < count) {
      own = pairs(pair);
      own.force = own.force * static_cast<Real>(outputs.scale);
      atomic_add(force + pair.second.slot(), -own.force);
#pragma unroll 1
      for (int side = 0; outputs.atom_sums != nullptr && side < 2; ++side) {
        add_atom_sums(outputs.atom_sums + (side == 0 ? large : pair.second.slot()),
                      own.sums.energy + own.sums.coulomb_energy, own.sums.virial,
                      outputs.scale / 2);
      }
    }
    if (sum_over_run(thread, large, own.force)) atomic_add(force + large, own.force);
    if (outputs.request.any()) add_sums(thread, outputs.accumulator, own.sums, outputs.scale);
  }
};

template <class Real, class Pairs>
void compute_large_pairs(Stream& stream, const System& system, const LargePairs& list,
                         const Pairs& pairs, const Outputs& outputs) {
  launch_threads(stream, list.view().capacity,
                 LargePairForces<Real, Pairs>{pairs, list.view(), system.slots.view().info,
                                              system.atoms.force<Real>(), outputs});
}

}  // namespace tessera
