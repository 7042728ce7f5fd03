#include "lib/ace/radial_basis.h"

#include <sstream>
#include <utility>

#include "lib/ace/fade.h"
#include "lib/runtime/error.h"

namespace tessera {
namespace {

using Value = Sloped<double>;
using Values = std::vector<Value>;

constexpr Value one{1, 0};

int atomic_number(const std::string& element) {
  std::istringstream symbols(
      "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se "
      "Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb "
      "Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm "
      "Bk Cf Es Fm Md No Lr");
  int number = 1;
  for (std::string symbol; symbols >> symbol; ++number) {
    if (symbol == element) return number;
  }
  throw Error("its ZBL repulsion needs a chemical element in place of '" + element + "'");
}

// Falls from 1 at zero to 0 at `width`.
Value half_cosine(double x, double width) {
  return {(1 + std::cos(pi * x / width)) / 2, -pi / (2 * width) * std::sin(pi * x / width)};
}

// (1 - T_k(x)) / 2, from k = 1 on.
Values chebyshev(Value x, int count) {
  Values values;
  Value before = one;
  Value present = x;
  for (int k = 0; k < count; ++k) {
    values.push_back((one + present * -1.0) * 0.5);
    before = std::exchange(present, x * present * 2.0 + before * -1.0);
  }
  return values;
}

Values chebyshev_exp_cos(const AceBond& bond, double r, int count) {
  const double rate = bond.lambda / bond.cutoff;
  const double decay = std::exp(-rate * r);
  const double least = std::exp(-bond.lambda);
  const Value x{1 - 2 * (decay - least) / (1 - least), 2 * rate * decay / (1 - least)};
  Values values = chebyshev(x, count - 1);
  values.insert(values.begin(), one);
  Value envelope = half_cosine(r, bond.cutoff);
  const double into_edge = r - (bond.cutoff - bond.cutoff_width);
  if (into_edge > 0) envelope = envelope * half_cosine(into_edge, bond.cutoff_width);
  for (Value& value : values) value = value * envelope;
  return values;
}

// Kocer, Mason and Erturk, J. Chem. Phys. 150, 154102 (2019).
Values bessel(double cutoff, double r, int count) {
  const auto sinc = [&](double order) {
    const double x = order * pi * r / cutoff;
    return Value{std::sin(x) / x, (std::cos(x) - std::sin(x) / x) / r};
  };
  Values values;
  Value last{};
  double last_norm = 1;
  for (int k = 0; k < count; ++k) {
    const double n = k + 1;
    const double height = (k % 2 == 0 ? pi : -pi) * n * (n + 1) *
                          std::sqrt(2 / (std::pow(cutoff, 3) * (square(n) + square(n + 1))));
    const double overlap = square(n * n - 1) / (4 * std::pow(n, 4) + 1) / last_norm;
    last_norm = 1 - overlap;
    last =
        ((sinc(n) + sinc(n + 1)) * height + last * std::sqrt(overlap)) * (1 / std::sqrt(last_norm));
    values.push_back(last);
  }
  return values;
}

Values plain_basis(const AceBond& bond, double r, int count) {
  if (bond.basis == RadialBasis::chebyshev_exp_cos) return chebyshev_exp_cos(bond, r, count);
  if (bond.basis == RadialBasis::bessel) return bessel(bond.cutoff, r, count);
  const double left = 1 - r / bond.cutoff;
  if (bond.basis == RadialBasis::chebyshev_linear)
    return chebyshev({left, -1 / bond.cutoff}, count);
  const double power = std::pow(left, bond.lambda - 1);
  return chebyshev({1 - 2 * power * left, 2 * bond.lambda / bond.cutoff * power}, count);
}

// The screened 1 / r of Ziegler, Biersack and Littmark, with two derivatives.
struct Screened {
  double value = 0, slope = 0, curvature = 0;

  Screened(double r, double length) {
    constexpr double terms[][2] = {
        {0.18175, 3.19980}, {0.50986, 0.94229}, {0.28022, 0.40290}, {0.02817, 0.20162}};
    for (const auto& [share, rate] : terms) {
      const double term = share * std::exp(-rate * r / length) / r;
      const double decay = rate / length + 1 / r;
      value += term;
      slope -= term * decay;
      curvature += term * (square(decay) + 1 / square(r));
    }
  }
};

// An atom's half of a pair's energy. It is switched off as in pair style zbl, and faded out too.
Value zbl(const AceBond& bond, const int (&charges)[2], double r) {
  constexpr double coulomb_constant = 14.399645351950543;
  const double length = 0.46850 / (std::pow(charges[0], 0.23) + std::pow(charges[1], 0.23));
  const Screened here(r, length);
  const Screened end(bond.cutoff, length);
  const double width = bond.cutoff_width;
  Value energy{here.value - end.value + width * (end.slope / 2 - width * end.curvature / 12),
               here.slope};
  if (const double past = r - (bond.cutoff - width); past > 0) {
    const double t = past / width;
    const double second = (width * end.curvature - 3 * end.slope) * t * t;
    const double third = (2 * end.slope - width * end.curvature) * t * t * t;
    energy = energy + Value{past * (second / 3 + third / 4), second + third};
  }
  return energy * fade_out(r, bond.cutoff, width) *
         (bond.core_height * coulomb_constant / 2 * charges[0] * charges[1]);
}

}  // namespace

BondFunctions::BondFunctions(const AcePotential& potential, int element, int neighbor)
    : potential_(potential),
      bond_(potential.bonds[element * potential.elements.size() + neighbor]),
      intervals_(static_cast<int>(bond_.cutoff / potential.spline_step)) {
  if (potential.inner_cutoff != InnerCutoff::zbl) return;
  charges_[0] = atomic_number(potential.elements[element].name);
  charges_[1] = atomic_number(potential.elements[neighbor].name);
}

Values BondFunctions::basis(int node) const {
  Values values(potential_.basis_size);
  const double r = distance(node);
  double inner = bond_.inner;
  // Under zbl the nearest neighbour decides instead. The CPU leaves 1 A if there is no width.
  if (potential_.inner_cutoff == InnerCutoff::zbl) inner = bond_.inner_width == 0 ? 1 : 0;
  if (r <= inner - bond_.inner_width || r >= bond_.cutoff) return values;
  values = plain_basis(bond_, r, potential_.basis_size);
  if (potential_.inner_cutoff == InnerCutoff::distance) {
    const Value rise = one + fade_out(r, inner, bond_.inner_width) * -1.0;
    for (Value& value : values) value = value * rise;
  }
  return values;
}

Value BondFunctions::core_repulsion(int node) const {
  const double r = distance(node);
  if (potential_.inner_cutoff == InnerCutoff::zbl)
    return r < bond_.cutoff ? zbl(bond_, charges_, r) : Value{};
  const double exponent = std::fabs(bond_.core_rate) * r * r;
  if (exponent >= 50) return {};
  const double bare = std::fabs(bond_.core_height) * std::exp(-exponent) / r;
  const Value energy = Value{bare, -bare * (2 * exponent + 1) / r} * half_cosine(r, bond_.cutoff);
  if (potential_.inner_cutoff == InnerCutoff::density) return energy;
  return energy * fade_out(r, bond_.inner, bond_.inner_width);
}

std::vector<double> BondFunctions::mixing(int n, int l) const {
  std::vector<double> shares;
  if (n < static_cast<int>(bond_.mixing.size()) && l < static_cast<int>(bond_.mixing[n].size()))
    shares = bond_.mixing[n][l];
  shares.resize(potential_.basis_size);
  return shares;
}

}  // namespace tessera
