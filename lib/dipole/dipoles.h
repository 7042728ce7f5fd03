#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "lib/dipole/screenings.h"
#include "lib/pair/potential.h"

namespace tessera {

// What a pair loads of a slot besides its position and charge, in one access.
template <class Real>
struct alignas(16) SlotDipole {
  Vec3<Real> moment;
  int type;
};

// Lennard-Jones particles with point charges and point dipoles.
struct DipoleParameters {
  int types;
  std::vector<DipoleCoefficients<double>> pairs;  // types x types
  double coulomb_constant;
  std::variant<Unscreened<double>, ShiftedForce<double>, EwaldScreening<double>> screening;
};

// The kernels size and fill `dipoles`, which must outlive them.
std::unique_ptr<PairKernels> make_dipole_kernels(System& system, const DipoleParameters& parameters,
                                                 RealBuffer<SlotDipole>& dipoles);

}  // namespace tessera
