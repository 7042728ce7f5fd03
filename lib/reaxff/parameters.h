// A ReaxFF force field, for the elements in use. A name such as `ovun3` is that of the literature
// and of the force-field files, less its prefix p_.
#pragma once

#include <vector>

#include "lib/pair/cubic.h"

namespace tessera::reaxff {

// In kcal/mol and Angstrom, with the digits that the force fields were fitted with.
inline constexpr double coulomb_constant = 332.06371;
inline constexpr double electron_volt = 23.02;
inline constexpr double degree = 3.14159265 / 180;

struct General {
  double boc1, boc2;
  double trip1, trip2, trip3, trip4;
  double lp1, lp3;
  double ovun3, ovun4, ovun6, ovun7, ovun8;
  double val6, val8, val9, val10;
  double pen2, pen3, pen4;
  double coa2, coa3, coa4;
  double tor2, tor3, tor4, cot2;
  double least_order;    // of a bond, before the corrections
  double longest_bond;   // whatever its order
  double strong_order;   // above which a bond makes angles and torsions
  double least_product;  // of the two orders of an angle
  double longest_hydrogen_bond;
  int elements;
  int counts_lone_atoms;  // whether an atom without bonds has an energy
};

enum class HydrogenRole : int { none, hydrogen, acceptor };

struct Element {
  double valency, electrons, valency_boc, valency_val;
  double lp2, ovun2, ovun5, val3, val5;
  double electronegativity, hardness;
  HydrogenRole role;
  int is_light;  // only then do its lone pairs offset its overcoordination
};

// height * exp(scale * (r / radius)^power)
struct alignas(16) OrderDecay {
  double height, scale, power, log_radius;
};

struct BondType {
  OrderDecay sigma, pi, double_pi;
  double boc3, boc4, boc5;
  double sigma_depth, pi_depth, double_pi_depth, be1, be2;
  double ovun1;
  double range;  // beyond which no such bond exists
  int corrects_overcoordination, corrects_one_three;
  int stabilizes_triple_bond, is_dicarbon;
};

struct alignas(16) AngleType {
  double theta;
  double val1, val2, val4, val7, pen1, coa1;
};

// Three elements may have several AngleTypes, whose energies add up.
struct alignas(8) Span {
  int first, count;
};

struct alignas(16) TorsionType {
  double v1, v2, v3, tor1, cot1;

  TESSERA_HOST_DEVICE bool acts() const { return v1 != 0 || v2 != 0 || v3 != 0 || cot1 != 0; }
};

struct alignas(16) HydrogenBondType {
  double length;  // not positive if there is no such bond
  double hb1, hb2, hb3;
};

// The repulsion and attraction are depth * (e^2 - 2 e), with e = exp(offset - rate * distance).
template <class Real>
struct alignas(16) MorseWell {
  Real depth, offset, rate;
  Real shield;  // which is added to a power of the distance
};

template <class Real>
struct alignas(16) NonbondedType {
  MorseWell<Real> well;
  Real coulomb_shield;  // which is added to the cube of the distance
  Real always_bonded;   // the distance within which the two are
  Real core_height, core_offset, core_rate;
  Real dispersion, dispersion_shield;
  Real softness_range;  // of ACKS2
};

// Each is a polynomial of the distance less the row's end. A slope is divided by the distance.
template <class Real>
struct NonbondedRow {
  Cubic<Real> vdw_slope, coulomb_slope, vdw, coulomb;
};

struct Nonbonded {
  double taper_start, cutoff;
  double shield_power;  // zero without shielding
  bool has_core;        // and with it any dispersion
  double softness;      // of ACKS2
  std::vector<NonbondedType<double>> types;
  // If not empty, it stands in for the formulas. Elements a >= b have part a (a + 1) / 2 + b, whose
  // row k ends at k + 1 intervals.
  std::vector<NonbondedRow<double>> table;
  int intervals;
};

// An array for several elements has the last one's index running fastest.
struct Parameters {
  General general;
  std::vector<int> element_of_type;  // negative for a type that takes no part
  std::vector<Element> elements;
  std::vector<BondType> bonds;
  std::vector<Span> angle_spans;
  std::vector<AngleType> angles;
  std::vector<TorsionType> torsions;
  std::vector<HydrogenBondType> hydrogen_bonds;  // by donor, hydrogen and acceptor
  Nonbonded nonbonded;
};

// The bonded parameters on the device.
struct Tables {
  General general;
  const int* element_of_type;
  const Element* elements;
  const BondType* bonds;
  const Span* angle_spans;
  const AngleType* angles;
  const TorsionType* torsions;
  const HydrogenBondType* hydrogen_bonds;

  template <class... Rest>
  TESSERA_HOST_DEVICE int index(int first, Rest... rest) const {
    ((first = first * general.elements + rest), ...);
    return first;
  }
  TESSERA_HOST_DEVICE const BondType& bond(int a, int b) const { return bonds[index(a, b)]; }
};

}  // namespace tessera::reaxff
