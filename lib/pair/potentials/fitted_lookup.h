#pragma once

#include "lib/pair/potentials/fitted.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// Adds to a pair's force times r and its energy.
TESSERA_DEVICE void add_ewald_table(const EwaldTable& table, int entry, double r_squared,
                                    double& virial, double& energy) {
  if (table.lines == nullptr || !(r_squared > table.inner_sq && r_squared < table.cutoff_sq))
    return;
  const EwaldShare share = load(table.shares + entry);
  const auto rounded = static_cast<float>(r_squared);
  const int lines = (table.mask >> table.shift) + 1;
  const EwaldLine* line = table.lines + ((bit_cast<int>(rounded) & table.mask) >> table.shift);
  const auto read = [&](int part) {
    return load(line + part * lines).at(table.rounds_left_out ? r_squared : rounded);
  };
  double left_out = share.left_out != 0 ? share.left_out * read(2) : 0;
  if (table.rounds_left_out) left_out = static_cast<float>(left_out);
  virial += share.factor * (read(0) - left_out);
  energy += share.factor * (read(1) - left_out);
}

template <class Real>
TESSERA_DEVICE Interaction<Real> Fitted<Real>::evaluate(Distance<Real> r, const Coefficients& plain,
                                                        int kind, Real factor) const {
  using Bits = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;
  Coefficients curve = plain;
  if (kind != 0)
    curve = load(static_cast<const Coefficients*>(arrays.by_kind) + plain.kinds + kind);

  const Real squared = max(r.squared, inner_sq);
  const Real inverse_squared = min(r.inverse_squared, inverse_inner_sq);
  const Bits from_core = bit_cast<Bits>(squared) - bit_cast<Bits>(core_sq);
  const int shift = from_core < 0 ? curve.core_shift : curve.outer_shift;
  int row = curve.row_at_core + static_cast<int>(from_core >> shift);
  const Bits cell_end = (bit_cast<Bits>(squared) | ((Bits{1} << shift) - 1)) + 1;
  Real end = min(bit_cast<Real>(cell_end), curve.cutoff_sq);
#pragma unroll
  for (const Real at : curve.breaks) {
    row += squared >= at ? 1 : 0;
    end = squared >= at ? end : min(end, at);
  }

  // Lanes past the cutoff all read one row, which costs less than a branch.
  const bool inside = r.squared < curve.cutoff_sq;
  const auto read = [&](const void* rows) {
    const auto index = static_cast<unsigned>(inside ? row : 0);
    const Real value = load(static_cast<const FittedRow<Real>*>(rows) + index)
                           .at((end - squared) * inverse_squared);
    return inside ? value : 0;
  };
  if constexpr (std::is_same_v<Real, float>) {
    // In SI units, only this order keeps every product within a float's range.
    const Real scale = curve.scale * factor;
    return {scale * read(arrays.virials) * inverse_squared, scale * read(arrays.energies)};
  } else {
    Real virial = curve.scale * read(arrays.virials);
    Real energy = curve.scale * read(arrays.energies);
    add_ewald_table(arrays.ewald, plain.kinds + kind, r.squared, virial, energy);
    return {factor * virial * inverse_squared, factor * energy};
  }
}

}  // namespace tessera
