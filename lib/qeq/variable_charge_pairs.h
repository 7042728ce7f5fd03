// The Coulomb terms of the variable-charge models of oxides: the pairs, and each atom's energy of
// ionization. Another style equilibrates the charges.
#pragma once

#include <memory>
#include <vector>

#include "lib/pair/potential.h"

namespace tessera {

// The energy of an atom's own charge. Outside its bounds it gains a parabola.
struct Ionization {
  double linear, quadratic;
  double least_charge, most_charge, stiffness;
};

struct VariableCharges {
  double cutoff, damping, coulomb_constant;
  int group_bit;                       // of the atoms whose ionization counts
  std::vector<Ionization> ionization;  // for each type
};

// In Streitz and Mintmire's model an atom is a point core and a Slater 1s cloud.
struct SlaterAtom {
  double exponent, core_charge;
};

struct StreitzParameters {
  enum class Sum { ewald, wolf, shifted_force };

  Sum sum;
  double taper_width;             // of the clouds' terms, up to the cutoff
  std::vector<SlaterAtom> atoms;  // for each type
};

// Two types in the charge-transfer ionic potential. The energy is shifted by a parabola in the
// distance from the cutoff.
template <class Real>
struct alignas(16) CtipPair {
  Real shielding_cubed;  // of a length
  Real energy_shift, force_shift, curvature_shift;
};

std::unique_ptr<PairKernels> make_streitz_kernels(System& system, const VariableCharges& charges,
                                                  const StreitzParameters& parameters);
// `pairs` is types x types.
std::unique_ptr<PairKernels> make_ctip_kernels(System& system, const VariableCharges& charges,
                                               const std::vector<CtipPair<double>>& pairs);

}  // namespace tessera
