#pragma once

#include "lib/actions/step_values.h"

namespace tessera {

// StepValues with a struct for a row, for a kernel in which one warp does a fix's scalar work. That
// kernel reads the pinned rows directly, which saves the launch of a fetch.
template <class Row>
class StepRows {
 public:
  struct View {
    const Row* rows;

    TESSERA_HOST_DEVICE const Row& at(std::int64_t step) const {
      return rows[step % StepValues::max_lead];
    }
  };

  // NOLINTNEXTLINE(bugprone-sizeof-expression): a row may be one double
  explicit StepRows(System& system) : values_(system, sizeof(Row) / sizeof(double)) {
    static_assert(sizeof(Row) % sizeof(double) == 0);
  }

  void set(std::int64_t step, const Row& row) { *reinterpret_cast<Row*>(values_.row(step)) = row; }
  View view() const { return {reinterpret_cast<const Row*>(values_.row(0))}; }

 private:
  StepValues values_;
};

}  // namespace tessera
