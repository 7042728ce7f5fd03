#include "lib/pair/table_set.h"

#include "lib/runtime/narrow.h"

namespace tessera {

namespace {

// Round-off can place a pair that is inside the cutoff past the last row, by this share at most.
constexpr double overshoot = 1e-6;

void append(const std::vector<Cubic<double>>& rows, int spare, std::vector<Cubic<double>>& all) {
  all.insert(all.end(), rows.begin(), rows.end());
  all.insert(all.end(), spare, {0, 0, 0, rows.back().at(1).value});
}

}  // namespace

TableSet::TableSet(System& system, const std::vector<TableCubics>& tables, bool by_bits)
    : by_bits_(by_bits),
      interrupt_(system.interrupt.data()),
      cubics_(system.device, "pair tables", system.precision) {
  std::vector<Cubic<double>> cubics(Tabulated<double>::empty_row + 1);
  std::vector<Cubic<double>> energies = cubics;
  for (const TableCubics& table : tables) {
    coefficients_.push_back(
        {table.inner_sq, table.cutoff_sq, table.rows_per_unit, static_cast<int>(cubics.size())});
    const double extent = by_bits ? static_cast<double>(table.energies.size())
                                  : table.cutoff_sq * table.rows_per_unit;
    const int spare = 1 + static_cast<int>(overshoot * extent);
    append(table.forces_over_r, spare, cubics);
    append(table.energies, spare, energies);
  }
  cubics.insert(cubics.end(), energies.begin(), energies.end());
  cubics_.reserve(cubics.size());
  with_real(system.precision, [&](auto zero) {
    using Real = decltype(zero);
    Cubic<Real>* first = cubics_.data<Real>();
    system.stream.copy_and_wait(first, narrow_each<Cubic<Real>>(cubics).data(),
                                cubics.size() * sizeof(Cubic<Real>));
    rows_ = {first, first + energies.size()};
  });
}

}  // namespace tessera
