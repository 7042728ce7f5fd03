// The bond, angle and dihedral styles that interpolate the CPU class's tables.
#pragma once

#include "angle_table.h"
#include "bond_table.h"
#include "dihedral_table.h"
#include "lib/bonded/potentials/tables.h"
#include "src/lammps/bonded_tables.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

// Recasts each cell of the CPU's tables as two cubics, once after each change of coefficients.
template <class Cpu, template <class> class Evaluator>
class TableGPU : public BondedGPU<Cpu, Evaluator> {
 public:
  using TableGPU::BondedGPU::BondedGPU;

  void coeff(int count, char** words) override {
    Cpu::coeff(count, words);
    sent_ = false;
  }

 protected:
  BondedTable<double> table_of(int type) const {
    const int index = this->tabindex[type];
    return {1.0 * index, 1.0 * cells(), this->tables[index].invdelta};
  }

 private:
  using Table = typename Cpu::Table;
  using Cubic = double[4];
  static constexpr bool is_periodic = std::is_base_of_v<LAMMPS_NS::Dihedral, Cpu>;

  bool is_linear() const {
    constexpr bool is_bond = std::is_base_of_v<LAMMPS_NS::Bond, Cpu>;
    return this->tabstyle ==
           (is_bond ? lammps_enum::linear_bond_table : lammps_enum::linear_angle_table);
  }
  // The CPU's linear tables have a cell beyond their last point.
  int cells() const { return is_periodic || is_linear() ? this->tablength : this->tablength - 1; }

  static void set_spline(Cubic& cubic, double low, double high, double low_bend, double high_bend) {
    cubic[0] = low;
    cubic[1] = high - low - 2 * low_bend - high_bend;
    cubic[2] = 3 * low_bend;
    cubic[3] = high_bend - low_bend;
  }

  BondedTableCell<double> cell_of(const Table& table, int k) const {
    if (is_linear()) return {{table.e[k], table.de[k]}, {-table.f[k], -table.df[k]}};
    const int next = (k + 1) % this->tablength;
    const double scale = table.deltasq6;
    BondedTableCell<double> cell{};
    set_spline(cell.energy, table.e[k], table.e[next], table.e2[k] * scale, table.e2[next] * scale);
    if constexpr (is_periodic) {
      if (table.f_unspecified != 0) {
        for (int power = 1; power < 4; ++power)
          cell.slope[power - 1] = power * cell.energy[power] * table.invdelta;
        return cell;
      }
    }
    set_spline(cell.slope, -table.f[k], -table.f[next], -table.f2[k] * scale,
               -table.f2[next] * scale);
    return cell;
  }

  void send_rows() override {
    if (sent_) return;
    std::vector<BondedTableCell<double>> all;
    for (int index = 0; index < this->ntables; ++index) {
      for (int k = 0; k < cells(); ++k) all.push_back(cell_of(this->tables[index], k));
    }
    this->share_rows(all);
    sent_ = true;
  }

  bool sent_ = false;
};

// As on the CPU, a bond may be up to one cell beyond either end of its table.
class BondTable final : public TableGPU<LAMMPS_NS::BondTable, TableBond> {
 public:
  using TableGPU::TableGPU;

  Coefficients coefficients(int type) const override {
    const auto& table = tables[tabindex[type]];
    return {table_of(type),         table.lo,   table.lo - table.delta,
            table.hi + table.delta, too_short_, too_long_};
  }

  void init_style() override {
    TableGPU::init_style();
    const std::string advice =
        " for a bond of atom {atom} at step {step}. Extend the table, or use a shorter time step";
    too_short_ = failure("Bond length < table inner cutoff" + advice);
    too_long_ = failure("Bond length > table outer cutoff" + advice);
  }

 private:
  BondedFailure<double> too_short_{}, too_long_{};
};

struct AngleTable final : TableGPU<LAMMPS_NS::AngleTable, TableAngle> {
  using TableGPU::TableGPU;
  Coefficients coefficients(int type) const override { return {table_of(type)}; }
};

struct DihedralTable final : TableGPU<LAMMPS_NS::DihedralTable, TableTorsion> {
  using TableGPU::TableGPU;
  Coefficients coefficients(int type) const override { return {table_of(type)}; }
};

}  // namespace tessera
