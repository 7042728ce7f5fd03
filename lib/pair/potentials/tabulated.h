#pragma once

#include "lib/atoms/interrupt.h"
#include "lib/pair/cubic.h"
#include "lib/pair/evaluator.h"
#include "lib/runtime/intrinsics.h"

namespace tessera {

// The rows of all tables, as Cubic<Real>. Energies lie apart, so that forces alone cost one load.
struct TableRows {
  const void* forces_over_r;
  const void* energies;
};

// pair_style table. Each form of interpolation is recast as one cubic for each row of r^2.
template <class Real>
struct Tabulated {
  struct alignas(16) Coefficients {
    Real inner_sq, cutoff_sq;
    Real rows_per_unit;
    int first_row;

    template <class Other>
    explicit operator Other() const {
      using To = decltype(Other::inner_sq);
      return {static_cast<To>(inner_sq), static_cast<To>(cutoff_sq), static_cast<To>(rows_per_unit),
              first_row};
    }
  };

  // Holds zeros, for the pairs beyond the cutoff.
  static constexpr int empty_row = 0;
  // Float round-off must not put a pair that is at the inner end outside the table.
  static constexpr Real inner_slack = std::is_same_v<Real, float> ? 1 - 1e-6 : 1;

  TableRows rows;
  // Whether rows are evenly spaced in the bits of the squared distance as a float, or in its value.
  bool by_bits;
  Interrupt* interrupt;

  Tabulated(TableRows rows, bool by_bits, Interrupt* interrupt)
      : rows(rows), by_bits(by_bits), interrupt(interrupt) {}
  template <class Other>
  explicit Tabulated(const Tabulated<Other>& other)
      : Tabulated(other.rows, other.by_bits, other.interrupt) {}

  static TESSERA_HOST_DEVICE int bits_of(Real squared) {
    return bit_cast<int>(static_cast<float>(squared));
  }

  // In table_lookup.h, which only kernel sources can include.
  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const;
};

}  // namespace tessera
