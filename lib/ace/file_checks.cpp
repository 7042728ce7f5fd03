#include "lib/ace/file_checks.h"

#include <cstdlib>
#include <map>

#include "lib/runtime/error.h"

namespace tessera {
namespace {

template <class Value>
Value named(const std::string& kind, const std::string& name,
            const std::map<std::string, Value>& known) {
  if (const auto found = known.find(name); found != known.end()) return found->second;
  std::string names;
  for (const auto& entry : known) names += (names.empty() ? "" : ", ") + entry.first;
  throw Error("the " + kind + " '" + name + "' is unknown. Known are " + names);
}

void check_bond(const AcePotential& potential, const AceBond& bond) {
  constexpr double most_intervals = 1e6;
  if (bond.cutoff <= 0) throw Error("a cutoff is not positive");
  const double intervals = bond.cutoff / potential.spline_step;
  if (intervals < 2 || intervals > most_intervals)
    throw Error("deltaSplineBins must cut each cutoff into two to a million intervals");
}

// The fault of a function, or nothing.
std::string fault_of(const AcePotential& potential, const AceElement& element,
                     const AceFunction& function) {
  const std::size_t rank = function.factors.size();
  if (rank == 0 || function.ms.empty()) return "is empty";
  if (rank > 255) return "has a rank above 255";
  if (function.coefficients.size() != function.ms.size() / rank * element.powers.size())
    return "does not have a coefficient for each density";
  for (const auto& [neighbor, n, l] : function.factors) {
    if (neighbor < 0 || neighbor >= static_cast<int>(potential.elements.size()))
      return "names an element that the file lacks";
    if (n < 1 || n > (rank == 1 ? potential.basis_size : potential.highest_n))
      return "has n = " + std::to_string(n) + ", beyond the radial functions";
    if (l < 0 || l > min(potential.highest_l, ace_highest_l)) {
      return "has l = " + std::to_string(l) + ", beyond lmax or Tessera's limit of " +
             std::to_string(ace_highest_l);
    }
  }
  for (std::size_t k = 0; k < function.ms.size(); ++k) {
    if (std::abs(function.ms[k]) > function.factors[k % rank].l) return "has an m beyond its l";
  }
  return {};
}

}  // namespace

RadialBasis radial_basis_named(const std::string& name) {
  return named<RadialBasis>("radial basis", name,
                            {{"ChebExpCos", RadialBasis::chebyshev_exp_cos},
                             {"ChebPow", RadialBasis::chebyshev_power},
                             {"ChebLinear", RadialBasis::chebyshev_linear},
                             {"SBessel", RadialBasis::bessel},
                             {"TEST_SBessel", RadialBasis::bessel}});
}

InnerCutoff inner_cutoff_named(const std::string& name) {
  return named<InnerCutoff>("inner cutoff", name,
                            {{"density", InnerCutoff::density},
                             {"distance", InnerCutoff::distance},
                             {"zbl", InnerCutoff::zbl}});
}

void set_embedding(AceElement& element, const std::string& name, int densities,
                   const std::vector<double>& parameters) {
  element.shifted = named<bool>("embedding", name,
                                {{"FinnisSinclair", false}, {"FinnisSinclairShiftedScaled", true}});
  if (densities < 1 || static_cast<int>(parameters.size()) / 2 < densities)
    throw Error("the embedding of " + element.name + " needs two FS parameters for each density");
  for (std::size_t k = 0; k < static_cast<std::size_t>(densities); ++k)
    element.powers.push_back({parameters[2 * k], parameters[2 * k + 1]});
}

void check_potential(const AcePotential& potential) {
  for (const AceBond& bond : potential.bonds) check_bond(potential, bond);
  for (const AceElement& element : potential.elements) {
    for (std::size_t k = 0; k < element.functions.size(); ++k) {
      const std::string fault = fault_of(potential, element, element.functions[k]);
      if (!fault.empty())
        throw Error("function " + std::to_string(k + 1) + " of " + element.name + " " + fault);
    }
  }
}

}  // namespace tessera
