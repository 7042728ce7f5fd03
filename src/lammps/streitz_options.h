#pragma once

#include "pair_coul_streitz.h"

namespace tessera::streitz {

// LAMMPS of 2025 has no taper and no shifted force. Where it has, its members hide these two.
inline constexpr double drtap = 0;
inline constexpr int dsfflag = 0;

// Pair style coul/streitz, with the same options in every version.
class WithOptions : public LAMMPS_NS::PairCoulStreitz {
 public:
  using PairCoulStreitz::PairCoulStreitz;

 protected:
  double taper_width() const { return drtap; }
  bool shifts_force() const { return dsfflag != 0; }
};

}  // namespace tessera::streitz
