#pragma once

#include <vector>

#include "lib/atoms/shape.h"
#include "lib/atoms/system.h"
#include "lib/observe/atom_value.h"
#include "lib/runtime/buckets.h"
#include "lib/runtime/sort.h"

namespace tessera {

// A column of a dump, or what a threshold looks at.
struct RowValue {
  enum class Kind { sampled, constant, image, unwrapped, scaled, scaled_unwrapped };

  Kind kind = Kind::sampled;
  int axis = 0;
  double constant = 0;
  AtomValue sampled = {};
};

struct RowThreshold {
  enum class Test { less, at_most, greater, at_least, equal, unequal, either_or };

  RowValue value;
  Test test;
  double bound;
};

// Which atoms get a row, what is in it, and in what order.
struct RowQuery {
  int group = all_atoms;
  Shape region = {};
  bool has_region = false;
  std::vector<RowThreshold> thresholds;
  std::vector<RowValue> columns;
  Box box = {};  // with LAMMPS's own inverse

  enum class Order { host, by_id, ascending, descending };
  Order order = Order::host;
  int sort_column = 0;
};

// Selects, sorts and packs the rows of a dump between two resident steps, so that only those come
// to the host. Each dump owns one, with its buffers.
class AtomRows {
 public:
  explicit AtomRows(System& system);

  // Returns the number of rows. Blocks.
  int fetch(const RowQuery& query);
  // In pinned memory, until the next fetch().
  double* rows() const { return rows_.data(); }

 private:
  // Some atoms, by their indices in the store.
  struct List {
    const int* atoms;
    int count;
  };

  List select(const RowQuery& query);
  List sort(const RowQuery& query, List list);
  void pack(const RowQuery& query, List list);

  System& system_;
  Buffer<RowThreshold> thresholds_;
  Buffer<RowValue> columns_;
  Buckets places_;
  Buffer<int> selected_;
  PinnedBuffer<int> count_;
  PairSorter sorter_;
  PinnedBuffer<double> rows_;
  int room_ = 0;  // in rows
};

}  // namespace tessera
