// One warp takes one total, and a lane one copy of each accumulator.
#include "lib/force/rank_sums.h"

#include <algorithm>

#include "lib/force/add_sums.h"

namespace tessera {
namespace {

struct SumForHost {
  static constexpr int block_size = warp_size;

  Accumulators parts[RankSums::capacity];
  Sums<double>* sums;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Accumulators& part = parts[thread.block()];
    Sums<double> sum{};
    for (int k = 0; k < part.count; ++k) sum += part.first[k].copy[thread.lane()];
    sum = warp_total(thread, sum);
    if (thread.lane() == 0) sums[thread.block()] = sum;
  }
};

struct StoreTotals {
  static constexpr int block_size = Accumulator::copies;

  Sums<double> sums[RankSums::capacity];
  Accumulator* totals;

  TESSERA_DEVICE void operator()(Thread thread) const {
    totals[thread.block()].copy[thread.index()] =
        select(thread.index() == 0, sums[thread.block()], {});
  }
};

}  // namespace

void RankSums::total(Stream& stream, std::initializer_list<Accumulators> parts,
                     Accumulator* totals) {
  const auto count = static_cast<int>(parts.size());
  sums_.reserve(capacity);
  SumForHost sum{{}, sums_.data()};
  std::copy(parts.begin(), parts.end(), sum.parts);
  launch(stream, count, sum);
  stream.synchronize();

  StoreTotals store{{}, totals};
  std::copy_n(sums_.data(), count, store.sums);
  system_.ranks.sum(reinterpret_cast<double*>(store.sums),
                    count * static_cast<int>(sizeof(Sums<double>) / sizeof(double)));
  launch(stream, count, store);
}

}  // namespace tessera
