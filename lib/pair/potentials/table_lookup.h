#pragma once

#include "lib/pair/potentials/tabulated.h"
#include "lib/runtime/kernel.h"

namespace tessera {

template <class Real>
TESSERA_DEVICE Interaction<Real> Tabulated<Real>::operator()(Distance<Real> r,
                                                             const Coefficients& c) const {
  // An atomic would take a branch, which keeps the loads of several pairs from overlapping. At
  // worst a plain store hides another cause that also ends the run.
  if (r.squared < c.inner_sq * inner_slack)
    interrupt->cause = static_cast<int>(InterruptCause::below_table);

  const bool inside = r.squared < c.cutoff_sq;
  const Real offset = by_bits ? static_cast<Real>(bits_of(r.squared) - bits_of(c.inner_sq))
                              : r.squared - c.inner_sq;
  const Real place = inside && offset > 0 ? offset * c.rows_per_unit : 0;
  const auto whole = static_cast<int>(place);
  const auto row = static_cast<unsigned>(inside ? c.first_row + whole : empty_row);
  const auto read = [&](const void* cubics) {
    return load(static_cast<const Cubic<Real>*>(cubics) + row).at(place - std::trunc(place)).value;
  };
  return {read(rows.forces_over_r), read(rows.energies)};
}

}  // namespace tessera
