// For pairs with a large atom that give their atoms more than a force. A thread computes one pair
// and adds to its second atom; a warp sums each run of pairs for the first.
#pragma once

#include "lib/pair/large_kernel.h"
#include "lib/pair/remote_values.h"

namespace tessera {

// The force on a SlotPair's first atom and the pair's tallies, with three numbers for each atom.
template <class Real>
struct LargePairResult {
  LaneTotals<Real> totals;
  Vec3<Real> to_first, to_second;

  // For LargePairForces.
  TESSERA_DEVICE LaneTotals<Real> operator()(SlotPair /*pair*/) const { return totals; }
};

// Owns the sums of those numbers, such as a torque, in store order. A large atom may be remote, so
// its sums return to its owner on the route of the forces.
template <class Real>
class LargeSums {
 public:
  struct View {
    LargePairs::View list;
    const SlotInfo* info;
    Vec4<Real>*force, *sums;

    // Whole warps call this. `compute` gives a SlotPair's LargePairResult.
    template <bool pushes, class Compute>
    TESSERA_DEVICE void add_pair(Thread thread, const Outputs& outputs, Compute compute) const {
      const int count = load(list.count);
      const int index = thread.global_index();
      if (index - thread.lane() >= count) return;
      const SlotPair pair = load(list.pairs + min(index, count - 1));
      const int large = load(&info[pair.first].source);
      LargePairResult<Real> result{};
      if (index < count) {
        result = compute(pair);
        atomic_add(sums + pair.second.slot(), result.to_second);
      }
      if (sum_over_run(thread, large, result.to_first)) atomic_add(sums + large, result.to_first);
      if constexpr (pushes)
        LargePairForces<Real, LargePairResult<Real>>{result, list, info, force, outputs}(thread);
    }
  };

  struct RouteField {
    using Value = Vec4<Real>;

    Vec4<Real>* sums;
    const int* store_index;

    TESSERA_DEVICE Value read(int remote) const { return sums[remote]; }
    TESSERA_DEVICE void write(int host, const Value& value) const {
      atomic_add(sums + store_index[host], value.xyz);
    }
  };

  // Kernels may be made anew between two rebuilds, so this reserves too.
  explicit LargeSums(System& system)
      : system_(system), sums_(system.device, "pairs of large atoms") {
    reserve();
  }

  void reserve() {
    if (system_.slots.ranges().large_cutoffs != nullptr)
      sums_.reserve(system_.atoms.with_remotes());
  }

  // Launches Kernel{pairs, view} with a thread for each pair, and returns the owned atoms' complete
  // sums, on the device. All ranks call this together.
  template <class Kernel, class Pairs>
  const Vec4<Real>* sum(Stream& stream, const LargePairs& list, const Pairs& pairs) const {
    const AtomStore& atoms = system_.atoms;
    const View view{list.view(), system_.slots.view().info, atoms.force<Real>(), sums_.data()};
    for_each(stream, atoms.with_remotes(), Reset<Vec4<Real>>{view.sums});
    launch_threads(stream, view.list.capacity, Kernel{pairs, view});
    travel(stream, system_.halo.force_route(), Route::Direction::to_owners,
           RouteField{view.sums, atoms.view().store_index});
    return view.sums;
  }

 private:
  System& system_;
  Buffer<Vec4<Real>> sums_;
};

}  // namespace tessera
