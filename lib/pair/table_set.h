#pragma once

#include <vector>

#include "lib/atoms/system.h"
#include "lib/pair/potentials/tabulated.h"

namespace tessera {

struct TableCubics {
  double inner_sq, cutoff_sq;
  double rows_per_unit;
  // From the inner end to the cutoff.
  std::vector<Cubic<double>> forces_over_r, energies;
};

// The tables of pair_style table on the device. It must outlive the evaluators that it gives out.
class TableSet {
 public:
  // Blocks.
  TableSet(System& system, const std::vector<TableCubics>& tables, bool by_bits);

  Tabulated<double> evaluator() const { return {rows_, by_bits_, interrupt_}; }
  const Tabulated<double>::Coefficients& coefficients(int table) const {
    return coefficients_[table];
  }

 private:
  bool by_bits_;
  Interrupt* interrupt_;
  RealBuffer<Cubic> cubics_;
  TableRows rows_{};
  std::vector<Tabulated<double>::Coefficients> coefficients_;
};

}  // namespace tessera
