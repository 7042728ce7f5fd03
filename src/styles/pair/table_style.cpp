#include "src/styles/pair/table_style.h"

#include "src/core/context.h"

namespace tessera {

void TableStyle::coeff(int count, char** arguments) {
  tables_changed_ = true;
  PairGPU::coeff(count, arguments);
}

const TableSet& TableStyle::on_device() {
  if (std::exchange(tables_changed_, false)) on_device_ = {};
  System& system = context().system;
  std::unique_ptr<TableSet>& set = on_device_[system.precision];
  if (set) return *set;
  std::vector<TableCubics> recast(ntables);
  for (int k = 0; k < ntables; ++k) {
    recast[k] = tabstyle == BITMAP ? recast_bitmap(tables[k]) : recast_even(tables[k]);
  }
  set = std::make_unique<TableSet>(system, recast, tabstyle == BITMAP);
  return *set;
}

TableCubics TableStyle::recast_even(const Table& table) const {
  const auto rows_of = [&](const double* values, const double* curvatures) {
    std::vector<Cubic<double>> rows(tablength - 1);
    for (int k = 0; k < tablength - 1; ++k) {
      const double rise = tabstyle == LOOKUP ? 0 : values[k + 1] - values[k];
      const double near = tabstyle == SPLINE ? curvatures[k] * table.deltasq6 : 0;
      const double far = tabstyle == SPLINE ? curvatures[k + 1] * table.deltasq6 : 0;
      rows[k] = {far - near, 3 * near, rise - 2 * near - far, values[k]};
    }
    return rows;
  };
  return {table.innersq, square(table.cut), table.invdelta, rows_of(table.f, table.f2),
          rows_of(table.e, table.e2)};
}

// The CPU's rows wrap around, and its last ends at the cutoff. The device's ascend at full width.
TableCubics TableStyle::recast_bitmap(const Table& table) {
  const int stride = 1 << table.nshiftbits;
  TableCubics recast{table.innersq, square(table.cut), 1.0 / stride, {}, {}};
  const auto value_of = [](int bits) -> double { return bit_cast<float>(bits); };
  int bits = Vdw::bits_of(table.innersq);
  do {
    const int row = (bits & table.nmask) >> table.nshiftbits;
    const double start = (value_of(bits) - table.rsq[row]) * table.drsq[row];
    const double width = (value_of(bits + stride) - value_of(bits)) * table.drsq[row];
    const auto line = [&](const double* values, const double* rises) {
      return Cubic<double>{0, 0, width * rises[row], values[row] + start * rises[row]};
    };
    recast.forces_over_r.push_back(line(table.f, table.df));
    recast.energies.push_back(line(table.e, table.de));
    bits += stride;
  } while (value_of(bits) < recast.cutoff_sq);
  return recast;
}

}  // namespace tessera
