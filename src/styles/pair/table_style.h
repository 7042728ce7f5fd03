#pragma once

#include "lib/pair/table_set.h"
#include "pair_table.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

// Pair style table. The CPU class reads the files, and this recasts each row as a cubic.
class TableStyle final : public PairGPU<TableStyle, LAMMPS_NS::PairTable, Tabulated, None> {
 public:
  using PairGPU::PairGPU;

  void coeff(int count, char** arguments) override;

  Vdw vdw() { return on_device().evaluator(); }
  Vdw::Coefficients vdw_coefficients(int i, int j) {
    return on_device().coefficients(tabindex[i][j]);
  }

 private:
  const TableSet& on_device();
  TableCubics recast_even(const Table& table) const;
  static TableCubics recast_bitmap(const Table& table);

  PerPrecision<std::unique_ptr<TableSet>> on_device_;
  // Fix adapt on another sub-style renews the coefficients on every step, but never the tables.
  bool tables_changed_ = true;
};

}  // namespace tessera
