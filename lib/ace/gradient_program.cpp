#include "lib/ace/gradient_program.h"

#include <algorithm>
#include <array>
#include <complex>
#include <map>
#include <numeric>
#include <string>

namespace tessera {
namespace {

// Projections in rising order. A string holds a few without allocating.
using Monomial = std::u16string;
using Coefficients = std::array<double, 2>;
using Terms = std::vector<std::pair<Monomial, Coefficients>>;
using Batch = TermBatch<double>;

Monomial times(Monomial monomial, int projection) {
  const auto factor = static_cast<char16_t>(projection);
  monomial.insert(std::upper_bound(monomial.begin(), monomial.end(), factor), factor);
  return monomial;
}

Monomial without(Monomial monomial, std::size_t place) { return monomial.erase(place, 1); }

// The size of Y_lm over that of the polynomial in Harmonics. Y_00 is 1.
double harmonic_norm(int l, int m) {
  double norm_sq = 2 * l + 1;
  for (int k = 1; k <= m; ++k) norm_sq *= square(2.0 * k - 1) / ((l + k) * (l - k + 1));
  return std::sqrt(norm_sq);
}

// A product of complex projections, multiplied out in the real ones.
std::map<Monomial, std::complex<double>> expand(const AceLayout& layout,
                                                const std::vector<AceFactor>& factors,
                                                const int* ms) {
  std::map<Monomial, std::complex<double>> product{{Monomial(), 1}};
  for (const auto& [element, n, l] : factors) {
    const int m = *ms++;
    const int order = std::abs(m);
    const int first = layout.first_projection(element, l, layout.first_expanded(l) + n - 1);
    const double cosine = harmonic_norm(l, order) * (m > 0 && m % 2 == 1 ? -1 : 1);
    const std::complex<double> sine(0, m > 0 ? cosine : -cosine);
    decltype(product) next;
    for (const auto& [monomial, value] : product) {
      next[times(monomial, first + max(2 * order - 1, 0))] += value * cosine;
      if (m != 0) next[times(monomial, first + 2 * order)] += value * sine;
    }
    product = std::move(next);
  }
  return product;
}

// Two densities, from `first` on.
Terms polynomial(const AceLayout& layout, int densities, int first,
                 const std::vector<AceFunction>& functions) {
  struct Sum {
    Coefficients coefficients;
    double size;
  };
  std::map<Monomial, Sum> sums;
  const int count = min(densities - first, 2);
  for (int p = 0; p < count; ++p) {
    for (int element = 0; element < layout.elements; ++element)
      sums[times({}, layout.first_projection(element, 0, 1 + first + p))].coefficients[p] = 1;
  }
  for (const AceFunction& function : functions) {
    const std::size_t rank = function.factors.size();
    for (std::size_t k = 0; rank > 1 && k < function.ms.size() / rank; ++k) {
      for (const auto& [monomial, value] :
           expand(layout, function.factors, &function.ms[k * rank])) {
        if (value.real() == 0) continue;
        Sum& sum = sums[monomial];
        for (int p = 0; p < count; ++p) {
          const double part = value.real() * function.coefficients[k * densities + first + p];
          sum.coefficients[p] += part;
          sum.size += std::fabs(part);
        }
      }
    }
  }
  // Symmetry cancels many, but for round-off.
  constexpr double round_off = 1e-14;
  Terms terms;
  for (const auto& [monomial, sum] : sums) {
    if (std::fabs(sum.coefficients[0]) + std::fabs(sum.coefficients[1]) > round_off * sum.size)
      terms.emplace_back(monomial, sum.coefficients);
  }
  return terms;
}

// Rewrites the terms in the orthogonal projections. One n at a time, like terms merge before they
// multiply.
Terms substitute(Terms terms, const std::vector<Overlaps>& overlaps) {
  std::size_t most = 0;
  for (const Overlaps& each : overlaps) most = max(most, each.size());
  for (std::size_t n = 1; n <= most; ++n) {
    std::map<Monomial, Coefficients> sums;
    for (const auto& [monomial, coefficients] : terms) {
      std::vector<std::pair<Monomial, double>> products{{monomial, 1}};
      for (const char16_t factor : monomial) {
        if (overlaps[factor].size() != n) continue;
        for (std::size_t k = products.size(); k-- > 0;) {
          const Monomial rest = without(products[k].first, products[k].first.find(factor));
          for (const auto& [projection, weight] : overlaps[factor])
            products.emplace_back(times(rest, projection), products[k].second * weight);
        }
      }
      for (const auto& [product, weight] : products) {
        Coefficients& sum = sums[product];
        for (int p = 0; p < 2; ++p) sum[p] += coefficients[p] * weight;
      }
    }
    terms.assign(sums.begin(), sums.end());
  }
  return terms;
}

// A derivative's terms, by the rank of their monomials and whether those are spherical.
using Derivative = std::map<std::pair<int, bool>, Terms>;

// Those of ranks 1 and 2 are filled up to two factors with the 1.
std::vector<Derivative> differentiate(const AceLayout& layout, const Terms& terms) {
  const int one = layout.projections();
  std::vector<Derivative> by_projection(one);
  for (const auto& [monomial, coefficients] : terms) {
    const bool spherical = std::all_of(monomial.begin(), monomial.end(),
                                       [&](int factor) { return layout.is_spherical(factor); });
    for (std::size_t k = 0; k < monomial.size(); ++k) {
      if (k > 0 && monomial[k] == monomial[k - 1]) continue;
      const auto power =
          static_cast<double>(std::count(monomial.begin(), monomial.end(), monomial[k]));
      Monomial rest = without(monomial, k);
      while (rest.size() < 2) rest = times(rest, one);
      by_projection[monomial[k]][{monomial.size(), spherical}].emplace_back(
          rest, Coefficients{coefficients[0] * power, coefficients[1] * power});
    }
  }
  return by_projection;
}

// Full batches are made first, and from the common factors that the most terms have.
void add_batches(const Terms& terms, std::vector<Batch>& batches, std::vector<int>& extra_factors) {
  struct Member {
    std::size_t term;
    char16_t own;
  };
  std::map<Monomial, std::vector<Member>> by_common;
  for (std::size_t term = 0; term < terms.size(); ++term) {
    const Monomial& factors = terms[term].first;
    for (std::size_t k = 0; k < factors.size(); ++k) {
      if (k == 0 || factors[k] != factors[k - 1])
        by_common[without(factors, k)].push_back({term, factors[k]});
    }
  }
  std::vector<decltype(by_common)::value_type*> groups;
  groups.reserve(by_common.size());
  for (auto& group : by_common) groups.push_back(&group);
  std::stable_sort(groups.begin(), groups.end(),
                   [](auto* a, auto* b) { return a->second.size() > b->second.size(); });

  std::vector<bool> placed(terms.size());
  for (std::size_t size = Batch::size; size > 0; --size) {
    for (auto* group : groups) {
      auto& [common, members] = *group;
      members.erase(std::remove_if(members.begin(), members.end(),
                                   [&](const Member& member) { return placed[member.term]; }),
                    members.end());
      for (; members.size() >= size; members.resize(members.size() - size)) {
        Batch batch{};
        batch.common = common[0];
        std::fill_n(batch.own, Batch::size, batch.common);
        for (std::size_t k = 0; k < size; ++k) {
          const Member& member = members[members.size() - size + k];
          placed[member.term] = true;
          batch.own[k] = member.own;
          std::copy_n(terms[member.term].second.begin(), 2, batch.coefficients[k]);
        }
        batches.push_back(batch);
        extra_factors.insert(extra_factors.end(), common.begin() + 1, common.end());
      }
    }
  }
}

// The longest derivatives are dealt out first, each to the share that has the least work.
std::vector<std::vector<int>> deal(const std::vector<Derivative>& derivatives) {
  constexpr std::size_t work_of_run = 24;
  std::vector<std::size_t> work;
  for (const Derivative& derivative : derivatives) {
    work.push_back(work_of_run);
    for (const auto& [kind, terms] : derivative)
      work.back() += work_of_run + terms.size() * kind.first * (kind.second ? 4 : 1);
  }
  std::vector<int> order(derivatives.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return work[a] > work[b]; });
  std::vector<std::vector<int>> shares(GradientProgram::shares);
  std::vector<std::size_t> loads(shares.size());
  for (const int projection : order) {
    const auto least = std::min_element(loads.begin(), loads.end());
    *least += work[projection];
    shares[least - loads.begin()].push_back(projection);
  }
  return shares;
}

}  // namespace

void GradientProgram::add_element(const AceLayout& layout, int densities,
                                  const std::vector<AceFunction>& functions,
                                  const std::vector<Overlaps>& overlaps) {
  for (int first = 0; first < layout.densities; first += 2) {
    std::vector<Derivative> derivatives;
    if (first < densities)
      derivatives = differentiate(
          layout, substitute(polynomial(layout, densities, first, functions), overlaps));
    for (const std::vector<int>& share : deal(derivatives)) {
      for (const int projection : share) {
        // One without terms must still be written.
        if (derivatives[projection].empty()) derivatives[projection][{1, false}];
        for (const auto& [kind, terms] : derivatives[projection]) {
          std::vector<Batch>& list = kind.second ? spherical_batches : batches;
          TermRun run{static_cast<int>(list.size()),
                      0,
                      static_cast<int>(extra_factors.size()),
                      static_cast<std::uint16_t>(projection),
                      static_cast<std::uint8_t>(kind.first),
                      kind.second,
                      false};
          add_batches(terms, list, extra_factors);
          run.count = static_cast<int>(list.size()) - run.first;
          runs.push_back(run);
        }
        runs.back().last = true;
      }
      first_run.push_back(static_cast<int>(runs.size()));
    }
  }
}

}  // namespace tessera
