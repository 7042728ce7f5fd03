#include "lib/snap/basis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace tessera::snap {
namespace {

using Band = Basis::Band;
using Triple = Basis::Triple;

double binomial(int n, int k) {
  if (k < 0 || k > n) return 0;
  double value = 1;
  for (int i = 1; i <= k; ++i) value = value * (n - k + i) / i;
  return value;
}

// The levels are twice the angular momenta, and m1 and m2 count the projections from the lowest.
// The sum is of whole numbers, so a coefficient that vanishes is exactly zero.
double clebsch_gordan(int j1, int m1, int j2, int m2, int j) {
  const int lost = (j1 + j2 - j) / 2;
  double sum = 0;
  for (int k = 0; k <= lost; ++k) {
    sum += (k % 2 == 0 ? 1 : -1) * binomial(lost, k) * binomial(j1 - lost, j1 - m1 - k) *
           binomial(j2 - lost, m2 - k);
  }
  return sum * std::sqrt(binomial(j1, lost) * binomial(j2, lost) /
                         (binomial(j + lost + 1, lost) * binomial(j1, m1) * binomial(j2, m2) *
                          binomial(j, m1 + m2 - lost)));
}

// The step from degree n of the monic polynomials on [0, 1] whose weight is (1 - y)^p y^q.
Recurrence<double> jacobi_step(int p, int q, int n) {
  const double j = p + q + 2 * n;
  if (n == 0) return {(q + 1) / (j + 2), 0};
  return {0.5 + (q * q - p * p) / (2 * j * (j + 2)),
          n * (n + p) * (n + q) * (n + p + q) / (j * j * (j * j - 1))};
}

// An entry of a Wigner matrix.
struct Entry {
  int level, row, column;

  int p() const { return row + column - level; }
  int q() const { return row - column; }
  // The entry over its moment.
  double constant() const {
    const double size = std::sqrt(binomial(level, row) * binomial(level, column));
    return (column - std::max(p(), 0)) % 2 == 0 ? size : -size;
  }
  // The others mirror these.
  bool is_independent() const { return p() > 0 || (p() == 0 && q() >= 0); }
};

template <class Visit>
void for_each_independent_entry(int level, Visit visit) {
  for (int row = 0; row <= level; ++row) {
    for (int column = 0; column <= level; ++column) {
      const Entry entry{level, row, column};
      if (entry.is_independent()) visit(entry);
    }
  }
}

// Fills the tables of a Basis.
class Builder {
 public:
  explicit Builder(Basis& basis)
      : basis_(basis), limit_(basis.settings.band_limit), channels_(basis.settings.channels) {
    list_harmonics();
    list_descriptors();
    sum_descriptors();
    sum_adjoints();
  }

 private:
  using Key = std::array<std::pair<int, int>, 3>;

  static Key key_of(const Triple& t) {
    return {{{t.first.level, t.first.channel},
             {t.second.level, t.second.channel},
             {t.coupled.level, t.coupled.channel}}};
  }

  void list_harmonics() {
    for (int p = 0; p <= limit_; ++p) {
      for (int q = 0; p + q <= limit_; ++q) {
        const int first = static_cast<int>(basis_.recurrences.size());
        const int degrees = (limit_ - p - q) / 2 + 1;
        first_harmonic_[{p, q}] = first;
        basis_.recurrences.push_back({});
        for (int n = 1; n < degrees; ++n) basis_.recurrences.push_back(jacobi_step(p, q, n - 1));
        const auto small = [](int value) { return static_cast<std::uint16_t>(value); };
        for (int n = 0; n < degrees; n += Chain::longest) {
          for (int channel = 0; channel < channels_; ++channel) {
            basis_.chains.push_back({first, channel, small(p), small(q), small(n),
                                     small(std::min(degrees - n, Chain::longest))});
          }
        }
      }
    }
  }

  int moments_per_channel() const {
    return static_cast<int>(basis_.recurrences.size()) * moments_per_harmonic;
  }

  int moment_of(const Entry& entry, int channel = 0) const {
    const int p = std::abs(entry.p());
    const int q = std::abs(entry.q());
    const int harmonic = first_harmonic_.at({p, q}) + (entry.level - p - q) / 2;
    const bool conjugate = entry.p() < 0;
    return channel * moments_per_channel() + harmonic * moments_per_harmonic + (conjugate ? 2 : 0) +
           ((entry.q() < 0) != conjugate ? 1 : 0);
  }

  // In the order of a potential's coefficients, if those are kept whose coupled band is highest.
  template <class Visit>
  void for_each_triple(Visit visit) const {
    for (int all = 0; all < channels_ * channels_ * channels_; ++all) {
      for (int j1 = 0; j1 <= limit_; ++j1) {
        for (int j2 = 0; j2 <= j1; ++j2) {
          for (int j = j1 - j2; j <= std::min(limit_, j1 + j2); j += 2) {
            visit(Triple{{j1, all / channels_ / channels_},
                         {j2, all / channels_ % channels_},
                         {j, all % channels_}});
          }
        }
      }
    }
  }

  void list_descriptors() {
    std::map<Key, std::vector<int>> alike;
    for_each_triple([&](const Triple& triple) {
      if (triple.coupled.level < triple.first.level) return;
      Key key = key_of(triple);
      descriptor_of_[key] = basis_.descriptors();
      std::sort(key.begin(), key.end());
      alike[key].push_back(basis_.descriptors());
      basis_.bands_of_descriptor.push_back(triple);
    });
    for (const auto& [key, set] : alike) {
      if (set.size() > 1) basis_.equal_descriptors.push_back(set);
    }
  }

  // In the square of a band, a product and its reverse are one.
  std::vector<Product<double>> products(int j1, int j2, bool square, const Entry& entry,
                                        double scale) const {
    const int lost = (j1 + j2 - entry.level) / 2;
    const auto splits = [&](int m) {
      std::vector<std::tuple<int, int, double>> found;
      for (int m1 = std::max(0, m + lost - j2); m1 <= std::min(j1, m + lost); ++m1) {
        const double coefficient = clebsch_gordan(j1, m1, j2, m + lost - m1, entry.level);
        if (coefficient != 0) found.emplace_back(m1, m + lost - m1, coefficient);
      }
      return found;
    };
    std::vector<Product<double>> all;
    const auto columns = splits(entry.column);
    for (const auto& [row1, row2, by_row] : splits(entry.row)) {
      for (const auto& [column1, column2, by_column] : columns) {
        const Entry first{j1, row1, column1};
        const Entry second{j2, row2, column2};
        const auto x = static_cast<std::uint16_t>(moment_of(first));
        const auto y = static_cast<std::uint16_t>(moment_of(second));
        if (square && x > y) continue;
        all.push_back({x, y,
                       (square && x < y ? 2 : 1) * scale * by_row * by_column * first.constant() *
                           second.constant()});
      }
    }
    return all;
  }

  // Channels share their products.
  Coupling coupling(const Triple& triple, const Entry& entry, int multiplicity, int factor) {
    const int j1 = triple.first.level;
    const int j2 = triple.second.level;
    const bool square = j1 == j2 && triple.first.channel == triple.second.channel;
    const auto [place, is_new] =
        batches_of_.try_emplace({j1, j2, square, moment_of(entry), multiplicity});
    if (is_new) {
      const int mirrors = entry.p() == 0 && entry.q() == 0 ? 1 : 2;
      const int dimension =
          basis_.settings.divides_by_dimension ? 1 : std::max(j1, entry.level) + 1;
      place->second = append(
          products(j1, j2, square, entry,
                   entry.constant() * multiplicity * mirrors * dimension / (entry.level + 1)));
    }
    return {place->second.first, place->second.second, factor,
            static_cast<std::uint16_t>(triple.first.channel),
            static_cast<std::uint16_t>(triple.second.channel)};
  }

  std::pair<int, int> append(const std::vector<Product<double>>& products) {
    constexpr int size = ProductBatch<double>::size;
    const auto first = static_cast<int>(basis_.batches.size());
    for (std::size_t k = 0; k < products.size(); ++k) {
      if (k % size == 0) basis_.batches.emplace_back();
      basis_.batches.back().product[k % size] = products[k];
    }
    return {first, static_cast<int>(basis_.batches.size())};
  }

  std::vector<CouplingSum> sums_of(const std::map<int, std::vector<Coupling>>& by_target) {
    std::vector<CouplingSum> sums;
    for (const auto& [target, couplings] : by_target) {
      CouplingSum sum{target, static_cast<int>(basis_.couplings.size()), 0, 0};
      for (const Coupling& coupling : couplings) {
        sum.batches += coupling.end_batch - coupling.first_batch;
        if (coupling.end_batch > coupling.first_batch) basis_.couplings.push_back(coupling);
      }
      sum.end_coupling = static_cast<int>(basis_.couplings.size());
      sums.push_back(sum);
    }
    std::stable_sort(sums.begin(), sums.end(), [](const CouplingSum& a, const CouplingSum& b) {
      return a.batches > b.batches;
    });
    return sums;
  }

  void sum_descriptors() {
    std::map<int, std::vector<Coupling>> by_descriptor;
    for (int descriptor = 0; descriptor < basis_.descriptors(); ++descriptor) {
      const Triple& triple = basis_.bands_of_descriptor[descriptor];
      for_each_independent_entry(triple.coupled.level, [&](const Entry& entry) {
        by_descriptor[descriptor].push_back(
            coupling(triple, entry, 1, moment_of(entry, triple.coupled.channel)));
      });
    }
    basis_.descriptor_sums = sums_of(by_descriptor);
  }

  // A descriptor is symmetric in its three bands, so its derivative by one of them is the product
  // of the other two. Where levels are equal, one descriptor stands for all that equal it.
  void sum_adjoints() {
    std::map<int, std::vector<Coupling>> by_moment;
    // The kernel reads the first two adjoints of each harmonic, also where only one is independent.
    for (int moment = 0; moment < channels_ * moments_per_channel(); ++moment) {
      if (moment % moments_per_harmonic < 2) by_moment[moment] = {};
    }
    for_each_triple([&](const Triple& triple) {
      const auto& [first, second, coupled] = triple;
      Triple ordered = triple;
      if (coupled.level < first.level) ordered = {coupled, second, first};
      if (coupled.level < second.level) ordered = {second, coupled, first};
      const int descriptor = descriptor_of_.at(key_of(ordered));
      const int multiplicity =
          1 + (first.level == coupled.level ? 1 : 0) + (second.level == coupled.level ? 1 : 0);
      for_each_independent_entry(coupled.level, [&](const Entry& entry) {
        by_moment[moment_of(entry, triple.coupled.channel)].push_back(
            coupling(triple, entry, multiplicity, descriptor));
      });
    });
    basis_.adjoint_sums = sums_of(by_moment);
  }

  Basis& basis_;
  int limit_, channels_;
  std::map<std::pair<int, int>, int> first_harmonic_;
  std::map<Key, int> descriptor_of_;
  std::map<std::tuple<int, int, bool, int, int>, std::pair<int, int>> batches_of_;
};

}  // namespace

Basis::Basis(const BasisSettings& chosen) : settings(chosen) { Builder{*this}; }

double Basis::offset(int descriptor, int element) const {
  const auto has_self = [&](const Band& band) {
    return settings.channels == 1 || settings.self_in_all_channels || band.channel == element;
  };
  const auto& [first, second, coupled] = bands_of_descriptor[descriptor];
  if (!settings.subtracts_lone_atom || !has_self(first) || !has_self(second) || !has_self(coupled))
    return 0;
  return settings.divides_by_dimension ? 1 : coupled.level + 1;
}

}  // namespace tessera::snap
