// An atomic cluster expansion as its file states it: Drautz, Phys. Rev. B 99, 014104 (2019), in the
// form of Lysogorskiy et al., npj Comput. Mater. 7, 97 (2021).
#pragma once

#include <string>
#include <vector>

namespace tessera {

inline constexpr int ace_highest_l = 11;

enum class RadialBasis { chebyshev_exp_cos, chebyshev_power, chebyshev_linear, bessel };

// What hands an atom over from the expansion to the core repulsion.
enum class InnerCutoff { density, distance, zbl };

// The radial functions from an atom of one element to a neighbour of another.
struct AceBond {
  RadialBasis basis;
  double lambda;
  double cutoff, cutoff_width;
  double inner, inner_width;
  double core_height, core_rate;
  // R_nl is the sum over k of mixing[n][l][k] * g_k. What is left out counts as zero.
  std::vector<std::vector<std::vector<double>>> mixing;
};

// The part of a basis function that is one sum over neighbours. n counts from 1.
struct AceFactor {
  int element, n, l;
};

// It adds the real part of coefficient * product of A(element, n, l, m) to each density, for each
// combination of the m. With a single factor, A is the sum of g_n.
struct AceFunction {
  std::vector<AceFactor> factors;
  std::vector<int> ms;               // combinations x factors
  std::vector<double> coefficients;  // combinations x densities
};

// One term of an atom's energy: weight * density^exponent, made smooth at zero.
struct AcePower {
  double weight, exponent;
};

struct AceElement {
  std::string name;
  double lone_energy;
  bool shifted;  // FinnisSinclairShiftedScaled, and not FinnisSinclair
  std::vector<AcePower> powers;
  // The expansion fades out over this range of the core repulsion.
  double core_limit, core_width;
  std::vector<AceFunction> functions;
};

struct AcePotential {
  std::vector<AceElement> elements;
  std::vector<AceBond> bonds;  // elements x elements
  InnerCutoff inner_cutoff;
  double spline_step;
  int basis_size, highest_n, highest_l;  // over all bonds
};

// These take a file's text, and throw an Error that says what is wrong with it.
AcePotential parse_ace(const std::string& text);
AcePotential parse_yace(const std::string& text);

}  // namespace tessera
