#include "src/styles/pair/fitted/style_fit.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "atom.h"
#include "src/styles/pair/special_weights.h"

namespace tessera {
namespace {

using LAMMPS_NS::Pair;

// The two parts are told apart by charges of 1 / vast and of vast. A difference of ordinary values
// would lose the Coulomb term under the repulsion, and some styles skip a charge of zero.
constexpr double vast = 0x1p200;

struct Obstacle {
  std::string what;
};

// `pair_modify table` or `table/disp`, as the CPU style has made it.
struct CpuTable {
  int bits = 0;
  EwaldTable layout{};
  double bare_at_cutoff = 0;  // the size of the energy that it screens
  const double *places = nullptr, *inverse_widths = nullptr;
  // The values and the steps of the force, the energy and the bare term.
  std::vector<std::pair<const double*, const double*>> columns = {};

  bool exists() const { return bits != 0 && layout.inner_sq < layout.cutoff_sq; }

  std::vector<EwaldLine> lines() const {
    std::vector<EwaldLine> all;
    for (const auto& [values, steps] : columns) {
      for (int k = 0; k < 1 << bits; ++k) {
        const double slope = steps[k] * inverse_widths[k];
        all.push_back({values[k] - slope * places[k], slope});
      }
    }
    return all;
  }
};

const void* global_setting(Pair& pair, const char* name) {
  int dimensions = 0;
  const void* value = pair.extract(name, dimensions);
  return dimensions == 0 ? value : nullptr;
}

EwaldTable table_layout(Pair& pair, double inner_sq, const char* cutoff_name, int mask, int shift) {
  const auto* cutoff = static_cast<const double*>(global_setting(pair, cutoff_name));
  return {nullptr,
          nullptr,
          inner_sq,
          cutoff != nullptr ? square(*cutoff) : 0,
          mask,
          shift,
          global_setting(pair, "ewald_order") != nullptr};
}

CpuTable coulomb_table(Pair& pair, double coulomb_constant) {
  if (pair.ftable == nullptr) return {};
  const EwaldTable layout =
      table_layout(pair, pair.tabinnersq, "cut_coul", pair.ncoulmask, pair.ncoulshiftbits);
  return {pair.ncoultablebits,
          layout,
          coulomb_constant / std::sqrt(layout.cutoff_sq),
          pair.rtable,
          pair.drtable,
          {{pair.ftable, pair.dftable}, {pair.etable, pair.detable}, {pair.ctable, pair.dctable}}};
}

CpuTable dispersion_table(Pair& pair) {
  if (pair.fdisptable == nullptr) return {};
  const EwaldTable layout =
      table_layout(pair, pair.tabinnerdispsq, "cut_LJ", pair.ndispmask, pair.ndispshiftbits);
  return {pair.ndisptablebits,
          layout,
          std::pow(layout.cutoff_sq, -3),
          pair.rdisptable,
          pair.drdisptable,
          {{pair.fdisptable, pair.dfdisptable}, {pair.edisptable, pair.dedisptable}}};
}

// Fills in a StyleFit, one pair of types at a time, or throws an Obstacle. Mixed precision fits the
// formulas behind the CPU's tables. Double fits what the tables leave, and reads those too.
class StyleFitter {
 public:
  StyleFitter(LAMMPS_NS::LAMMPS& lmp, Pair& pair, const PairProbe::Compute& compute, StyleFit& fit)
      : pair_(pair),
        library_(*fit.library),
        fit_(fit),
        potential_(fit.potential),
        has_charges_(lmp.atom->q_flag != 0),
        unit_charge_(lmp.force->qelectron),
        coulomb_table_(reads_tables() ? coulomb_table(pair, lmp.force->qqrd2e) : CpuTable{}),
        dispersion_table_(reads_tables() ? dispersion_table(pair) : CpuTable{}),
        probe_(pair, compute, potential_.weights.vdw, potential_.weights.coulomb) {
    reads_tables() ? probe_.flatten_tables(0) : probe_.switch_off_tables();
  }

  // Keeps the curves of `old` for these types if the style still gives the same.
  void add(int i, int j, const StyleFit& old) {
    const std::size_t index = fit_.fingerprints.size();
    Curves curves{{i - 1, j - 1, {}, {}}, {i - 1, j - 1, {}, {}}};
    if (index < old.fingerprints.size()) {
      curves.neutral.curves = old.potential.neutral.pairs[index].curves;
      curves.charged.curves = old.potential.charged.pairs[index].curves;
    }
    if (index < old.fingerprints.size() && fingerprint(i, j, curves) == old.fingerprints[index]) {
      fit_.fingerprints.push_back(old.fingerprints[index]);
    } else {
      fit_curves(i, j, curves);
      fit_.fingerprints.push_back(fingerprint(i, j, curves));
    }

    const Sort plain{i, j, 0};
    const double dispersion = share_of(dispersion_table_, neutral_part(plain), plain);
    const double coulomb = share_of(coulomb_table_, charged_part(plain), plain) / unit_product();
    for (int kind = 0; kind < 4; ++kind) {
      curves.neutral.shares[kind] = {dispersion, 0};
      curves.charged.shares[kind] = {coulomb, 1 - potential_.weights.coulomb[kind]};
    }
    append(curves.neutral, dispersion_table_, potential_.neutral);
    append(curves.charged, coulomb_table_, potential_.charged);
    if (fit_.as_vdw_energy && fit_.as_coulomb_energy)
      fail("a Coulomb energy without charges", plain);
  }

 private:
  struct Sort {
    int i, j, kind;
  };
  struct Curves {
    FittedPart::TypePair neutral, charged;
  };

  void fit_curves(int i, int j, Curves& curves) {
    const auto curve_for = [&](const CurveFunction& function) {
      const std::optional<ScaledCurve> curve = library_.curve_for(function, pair_.cutsq[i][j]);
      if (!curve) fail("a function with too many breaks, or too rough for a table", {i, j, 0});
      return *curve;
    };
    auto& neutral = curves.neutral.curves;
    auto& charged = curves.charged.curves;
    for (int kind = 0; kind < 4; ++kind) {
      if (const int twin = first_with_weights_of(kind); twin < kind) {
        neutral[kind] = neutral[twin];
        charged[kind] = charged[twin];
        continue;
      }
      neutral[kind] = curve_for(neutral_part({i, j, kind}));
      if (!has_charges_) continue;
      check_linearity({i, j, kind});
      charged[kind] = curve_for(charged_part({i, j, kind}));
      charged[kind].scale /= unit_product();
    }
  }

  // Of all that the curves depend on. It also takes note of the self energy.
  std::size_t fingerprint(int i, int j, const Curves& curves) {
    std::size_t hash = 0;
    const auto add = [&](const auto* values, std::size_t count) {
      const std::string_view bytes(reinterpret_cast<const char*>(values), count * sizeof(*values));
      hash = 31 * hash + std::hash<std::string_view>()(bytes);
    };
    add(&potential_.weights, 1);
    add(&potential_.coulomb_constant, 1);
    for (int kind = 0; kind < 4; ++kind) {
      if (first_with_weights_of(kind) < kind) continue;
      std::vector<double> places = CurveLibrary::probes(pair_.cutsq[i][j]);
      for (const ScaledCurve& scaled : {curves.neutral.curves[kind], curves.charged.curves[kind]}) {
        if (!scaled.curve) continue;
        const std::vector<double> edges = scaled.curve->edges(pair_.cutsq[i][j]);
        places.insert(places.end(), edges.begin(), edges.end());
      }
      constexpr double charge = 0.7;
      add(places.data(), places.size());
      add(tally({i, j, kind}, charge, -1.3, places).data(), places.size());
      note_self_energy(charge, {i, j, kind});
    }
    return hash;
  }

  void note_self_energy(double charge, Sort sort) {
    const double energy = probe_.self_energy() / (square(charge) * unit_product());
    if (!std::exchange(knows_self_energy_, true)) fit_.self_energy = energy;
    if (std::fabs(energy - fit_.self_energy) > 1e-12 * std::fabs(energy))
      fail("a self energy that is not a constant times the squared charge", sort);
  }

  [[noreturn]] static void fail(const std::string& what, Sort sort) {
    throw Obstacle{fmt::format("{}, between types {} and {}", what, sort.i, sort.j)};
  }

  bool reads_tables() const { return library_.frame().precision == Precision::full_double; }
  double unit_product() const { return potential_.coulomb_constant * square(unit_charge_); }

  int first_with_weights_of(int kind) const {
    const SpecialWeights<double>& weights = potential_.weights;
    int first = 0;
    while (weights.vdw[first] != weights.vdw[kind] ||
           weights.coulomb[first] != weights.coulomb[kind])
      ++first;
    return first;
  }

  // The charges are in units of the electron's.
  const std::vector<PairProbe::Tally>& tally(Sort sort, double charge_i, double charge_j,
                                             const std::vector<double>& places) {
    return probe_({sort.i, sort.j, charge_i * unit_charge_, charge_j * unit_charge_, sort.kind},
                  places);
  }

  // Drops what the tiny charges leave.
  double cleaned(double energy) const {
    return std::fabs(energy) < 1e-80 * library_.frame().energy_unit ? 0 : energy;
  }

  CurveFunction neutral_part(Sort sort) {
    return [this, sort](const std::vector<double>& places) {
      std::vector<CurvePoint> points;
      points.reserve(places.size());
      for (const PairProbe::Tally& pair : tally(sort, 1 / vast, 1 / vast, places)) {
        const double coulomb = cleaned(pair.coulomb_energy);
        fit_.as_vdw_energy |= std::fabs(pair.vdw_energy) > 0;
        fit_.as_coulomb_energy |= std::fabs(coulomb) > 0;
        points.push_back(
            {cleaned(pair.force_over_r * places[points.size()]), pair.vdw_energy + coulomb});
      }
      return points;
    };
  }

  // For two unit charges.
  CurveFunction charged_part(Sort sort) {
    return [this, sort](const std::vector<double>& places) {
      const std::vector<PairProbe::Tally> neutral = tally(sort, 1 / vast, 1 / vast, places);
      const std::vector<PairProbe::Tally>& charged = tally(sort, vast, vast, places);
      const auto gain = [](double to, double from) {
        return std::isfinite(from) ? (to - from) / square(vast) : 0;
      };
      std::vector<CurvePoint> points(places.size());
      for (std::size_t k = 0; k < places.size(); ++k) {
        points[k] = {gain(charged[k].force_over_r, neutral[k].force_over_r) * places[k],
                     gain(charged[k].coulomb_energy, neutral[k].coulomb_energy)};
      }
      return points;
    };
  }

  // Checks that the two parts give the style for ordinary charges.
  void check_linearity(Sort sort) {
    std::vector<double> places(24);
    double place = pair_.cutsq[sort.i][sort.j];
    for (double& each : places) each = place *= 0.79;
    const std::vector<CurvePoint> neutral = neutral_part(sort)(places);
    const std::vector<CurvePoint> charged = charged_part(sort)(places);

    for (const auto& [charge_i, charge_j] : {std::pair(0.7, -1.3), std::pair(-1.9, -0.2)}) {
      const std::vector<PairProbe::Tally>& actual = tally(sort, charge_i, charge_j, places);
      const auto is_sum = [&, product = charge_i * charge_j](double value, double a, double b) {
        const double size = std::fabs(value) + std::fabs(a) + library_.frame().energy_unit;
        return !std::isfinite(value) || std::fabs(value - a - product * b) <= 1e-9 * size;
      };
      for (std::size_t k = 0; k < places.size(); ++k) {
        if (!is_sum(actual[k].force_over_r * places[k], neutral[k].virial, charged[k].virial) ||
            !is_sum(actual[k].vdw_energy + actual[k].coulomb_energy, neutral[k].energy,
                    charged[k].energy)) {
          fail("a function that is not linear in the product of the charges", sort);
        }
      }
      note_self_energy(charge_i, sort);
    }
  }

  // The factor on the table's values, which must be the same at both of its ends.
  double share_of(const CpuTable& table, const CurveFunction& part, Sort sort) {
    if (!table.exists()) return 0;
    const std::vector<double> ends{std::nextafter(table.layout.inner_sq, INFINITY),
                                   std::nextafter(table.layout.cutoff_sq, 0)};
    // It dwarfs the rest of the function, but does not make up for the tiny charges.
    const double level = std::exp2(std::logb(table.bare_at_cutoff) + 100);
    const std::vector<CurvePoint> without = part(ends);
    probe_.flatten_tables(level);
    const std::vector<CurvePoint> with = part(ends);
    probe_.flatten_tables(0);
    const double share = (with[1].energy - without[1].energy) / level;
    for (int k = 0; k < 2; ++k) {
      for (const double gain :
           {with[k].virial - without[k].virial, with[k].energy - without[k].energy}) {
        if (std::fabs(gain / level - share) > 1e-9 * std::fabs(share))
          fail("an uneven use of pair_modify table", sort);
      }
    }
    return share;
  }

  static void append(const FittedPart::TypePair& pair, const CpuTable& table, FittedPart& part) {
    part.pairs.push_back(pair);
    if (pair.shares[0].factor == 0 || !part.ewald_lines.empty()) return;
    part.ewald = table.layout;
    part.ewald_lines = table.lines();
  }

  Pair& pair_;
  CurveLibrary& library_;
  StyleFit& fit_;
  FittedPotential& potential_;
  bool has_charges_;
  double unit_charge_;
  // Read before the probe hides them.
  CpuTable coulomb_table_, dispersion_table_;
  PairProbe probe_;
  bool knows_self_energy_ = false;
};

}  // namespace

void StyleFit::update(LAMMPS_NS::LAMMPS& lmp, Pair& pair, const PairProbe::Compute& compute,
                      Precision precision) {
  std::vector<std::pair<int, int>> pairs;
  std::vector<double> cutoffs_sq;
  for (const auto& [i, j] : type_pairs_of(pair)) {
    if (!(pair.cutsq[i][j] > 0)) continue;
    pairs.emplace_back(i, j);
    cutoffs_sq.push_back(pair.cutsq[i][j]);
  }
  if (pairs.empty()) cutoffs_sq = {1};
  const auto [least, largest] = std::minmax_element(cutoffs_sq.begin(), cutoffs_sq.end());
  const CurveFrame frame = CurveFrame::spanning(precision, *least, *largest, lmp.force->boltz);
  if (!library || !(library->frame() == frame) || !obstacle.empty()) {
    *this = {};
    library.emplace(frame);
  }
  library->drop_unused();

  StyleFit old;
  old.potential = std::exchange(
      potential,
      {frame, lmp.atom->ntypes, lmp.force->qqrd2e, special_weights_of(*lmp.force, pair), {}, {}});
  old.fingerprints.swap(fingerprints);
  if (lmp.atom->molecular == LAMMPS_NS::Atom::ATOMIC)
    potential.weights = {{1, 1, 1, 1}, {1, 1, 1, 1}};
  try {
    StyleFitter fitter(lmp, pair, compute, *this);
    for (const auto& [i, j] : pairs) fitter.add(i, j, old);
  } catch (const Obstacle& found) {
    obstacle = found.what;
  }
}

}  // namespace tessera
