#include "lib/ace/model.h"

#include <algorithm>
#include <limits>

#include "lib/ace/radial_basis.h"
#include "lib/runtime/error.h"

namespace tessera {
namespace {

using Functions = std::vector<AceFunction>;

int find_element(const AcePotential& potential, const std::string& name) {
  std::string known;
  for (std::size_t k = 0; k < potential.elements.size(); ++k) {
    if (potential.elements[k].name == name) return static_cast<int>(k);
    known += " " + potential.elements[k].name;
  }
  throw Error("it lacks the element " + name + ". It has" + known);
}

// Those with a factor of any other element are zero.
Functions functions_among(const AceElement& element, const std::vector<int>& used) {
  Functions kept;
  for (AceFunction function : element.functions) {
    bool complete = true;
    for (AceFactor& factor : function.factors) {
      const auto place = std::find(used.begin(), used.end(), factor.element);
      complete = complete && place != used.end();
      factor.element = static_cast<int>(place - used.begin());
    }
    if (complete) kept.push_back(std::move(function));
  }
  return kept;
}

AceLayout layout_for(int densities, const std::vector<Functions>& of_elements) {
  AceLayout layout{static_cast<int>(of_elements.size()), densities, 0, {1 + densities}, 0, 0};
  for (const Functions& functions : of_elements) {
    for (const AceFunction& function : functions) {
      if (function.factors.size() == 1) continue;
      for (const auto& [element, n, l] : function.factors) {
        layout.highest_l = max(layout.highest_l, l);
        layout.functions_of[l] = max(layout.functions_of[l], layout.first_expanded(l) + n);
      }
    }
  }
  for (int l = 0; l <= layout.highest_l; ++l) {
    layout.functions += layout.functions_of[l];
    layout.quads += layout.functions_of[l] * quads_of(l);
  }
  if (layout.projections() > std::numeric_limits<std::uint16_t>::max())
    throw Error("it has over 65,535 combinations of an element, n, l and m");
  return layout;
}

Sloped<double> mix(const std::vector<Sloped<double>>& basis, const std::vector<double>& shares) {
  Sloped<double> sum{};
  for (std::size_t k = 0; k < shares.size(); ++k) sum = sum + basis[k] * shares[k];
  return sum;
}

// The shares of the g_k in each radial function. The core repulsion has none.
std::vector<std::vector<double>> mixings(const AceLayout& layout, const BondFunctions& bond,
                                         const Functions& functions, int neighbor, int basis_size) {
  std::vector<std::vector<double>> all(1 + layout.densities, std::vector<double>(basis_size));
  for (const AceFunction& function : functions) {
    if (function.factors.size() > 1 || function.factors[0].element != neighbor) continue;
    // As on the CPU, only the first combination counts.
    for (std::size_t p = 0; p < function.coefficients.size() / function.ms.size(); ++p)
      all[1 + p][function.factors[0].n - 1] += function.coefficients[p];
  }
  for (int l = 0; l <= layout.highest_l; ++l) {
    for (int n = 0; n < layout.functions_of[l] - layout.first_expanded(l); ++n)
      all.push_back(bond.mixing(n, l));
  }
  return all;
}

// The fitted R_nl of one l tend to be nearly in proportion, so their terms would cancel to a
// ten-thousandth. This makes them orthogonal over the distances that neighbours usually have.
void orthogonalize(const AceLayout& layout, const BondFunctions& bond, int neighbor,
                   std::vector<std::vector<double>>& mixings, std::vector<Overlaps>& overlaps) {
  constexpr int samples = 48;
  std::vector<std::vector<Sloped<double>>> bases;
  for (int k = samples / 4; k < samples; ++k)
    bases.push_back(bond.basis(max(bond.intervals() * k / samples, 1)));
  const auto product = [&](const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (const auto& basis : bases) sum += mix(basis, a).value * mix(basis, b).value;
    return sum;
  };
  for (int l = 0, first = 0; l <= layout.highest_l; first += layout.functions_of[l++]) {
    for (int n = layout.first_expanded(l); n < layout.functions_of[l]; ++n) {
      std::vector<double>& own = mixings[first + n];
      for (int lower = layout.first_expanded(l); lower < n; ++lower) {
        const std::vector<double>& other = mixings[first + lower];
        const double norm = product(other, other);
        // One that all but vanishes would need a huge weight.
        const double weight = norm > 1e-6 * product(own, own) ? product(own, other) / norm : 0;
        for (std::size_t k = 0; k < own.size(); ++k) own[k] -= weight * other[k];
        for (int m = 0; m <= 2 * l; ++m) {
          overlaps[layout.first_projection(neighbor, l, n) + m].push_back(
              {layout.first_projection(neighbor, l, lower) + m, weight});
        }
      }
    }
  }
}

// Hermite's cubics on the CPU's grid, so that even the error of its interpolation is the same.
void add_rows(const BondFunctions& bond, const std::vector<std::vector<double>>& mixings,
              std::vector<Cubic<double>>& cubics) {
  const auto at = [&](int node) {
    const std::vector<Sloped<double>> basis = bond.basis(node);
    std::vector<Sloped<double>> values;
    values.reserve(mixings.size());
    for (const std::vector<double>& shares : mixings) values.push_back(mix(basis, shares));
    values[0] = bond.core_repulsion(node);
    return values;
  };
  // The CPU stops at a pair in the first interval.
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  std::vector<Sloped<double>> left = at(1);
  cubics.insert(cubics.end(), left.size(), {none, none, none, none});
  for (int node = 2; node <= bond.intervals(); ++node) {
    std::vector<Sloped<double>> right = at(node);
    for (std::size_t k = 0; k < left.size(); ++k) {
      const double rise = right[k].value - left[k].value;
      const double start = left[k].slope / bond.per_step();
      const double end = right[k].slope / bond.per_step();
      cubics.push_back({start + end - 2 * rise, 3 * rise - 2 * start - end, start, left[k].value});
    }
    left = std::move(right);
  }
}

}  // namespace

AceModel::AceModel(const AcePotential& potential, const std::vector<std::string>& names)
    : zbl(potential.inner_cutoff == InnerCutoff::zbl) {
  std::vector<int> used;
  used.reserve(names.size());
  for (const std::string& name : names) used.push_back(find_element(potential, name));
  std::vector<Functions> functions;
  int densities = 0;
  for (const int index : used) {
    functions.push_back(functions_among(potential.elements[index], used));
    densities = max(densities, static_cast<int>(potential.elements[index].powers.size()));
  }
  layout = layout_for(densities, functions);

  for (int l = 0, function = 0; l <= layout.highest_l; function += layout.functions_of[l++]) {
    for (int quad = 0; quad < layout.functions_of[l] * quads_of(l); ++quad)
      sources.push_back({function + quad / quads_of(l), quads_below(l) + quad % quads_of(l)});
  }
  for (int i = 0; i < layout.elements; ++i) {
    const AceElement& element = potential.elements[used[i]];
    const auto own_densities = static_cast<int>(element.powers.size());
    embeddings.push_back({element.lone_energy, element.core_limit, element.core_width,
                          own_densities, element.shifted ? 1 : 0});
    powers.insert(powers.end(), element.powers.begin(), element.powers.end());
    powers.resize(embeddings.size() * densities);
    std::vector<Overlaps> overlaps(layout.projections());
    for (int j = 0; j < layout.elements; ++j) {
      const BondFunctions bond(potential, used[i], used[j]);
      BondSpline<double>& spline = bonds.emplace_back();
      spline.cutoff_sq = square(bond.bond().cutoff);
      spline.per_step = bond.per_step();
      spline.inner = bond.bond().inner;
      spline.inner_width = bond.bond().inner_width;
      spline.first_row = static_cast<int>(cubics.size() / layout.functions);
      spline.intervals = bond.intervals();
      auto shares = mixings(layout, bond, functions[i], j, potential.basis_size);
      orthogonalize(layout, bond, j, shares, overlaps);
      add_rows(bond, shares, cubics);
    }
    program.add_element(layout, own_densities, functions[i], overlaps);
  }
}

}  // namespace tessera
