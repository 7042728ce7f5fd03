#include "lib/pair/fitted/fitted_kernels.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace tessera {
namespace {

constexpr const char* buffer_name = "pair tables";

template <class T>
const void* upload_bytes(Stream& stream, const std::vector<T>& values, Buffer<std::byte>& buffer) {
  buffer.upload(stream, reinterpret_cast<const std::byte*>(values.data()),
                values.size() * sizeof(T));
  return buffer.data();
}

// Whether the kernels without a Coulomb part will do, which multiply a special pair by its weight.
bool is_plain_vdw(const FittedPotential& potential) {
  const auto is_weighted = [&](const FittedPart::TypePair& pair) {
    const ScaledCurve& plain = pair.curves[0];
    for (int kind = 1; kind < 4; ++kind) {
      const ScaledCurve& special = pair.curves[kind];
      const double scale = plain.is_zero() ? 0 : plain.scale * potential.weights.vdw[kind];
      const bool same =
          scale == 0 ? special.is_zero()
                     : special.curve == plain.curve && std::fabs(special.scale / scale - 1) < 1e-14;
      if (!same) return false;
    }
    return true;
  };
  const auto is_zero = [](const FittedPart::TypePair& pair) {
    return std::all_of(pair.curves.begin(), pair.curves.end(), std::mem_fn(&ScaledCurve::is_zero));
  };
  const FittedPart& neutral = potential.neutral;
  const FittedPart& charged = potential.charged;
  return neutral.ewald_lines.empty() && charged.ewald_lines.empty() &&
         std::all_of(neutral.pairs.begin(), neutral.pairs.end(), is_weighted) &&
         std::all_of(charged.pairs.begin(), charged.pairs.end(), is_zero);
}

// The kernels of the fitted evaluators, with the tables that those point to.
class FittedKernels final : public PairKernels, public TileKernels {
 public:
  FittedKernels(System& system, const FittedPotential& potential)
      : neutral_(system.device, system.stream, potential.neutral, potential.types, potential.frame),
        weights_(potential.weights) {
    if (is_plain_vdw(potential)) {
      kernels_ = make_pair_kernels<Fitted, None>(
          system, {potential.types, 0, neutral_.evaluator(), {}, neutral_.coefficients(), {}});
      return;
    }
    charged_.emplace(system.device, system.stream, potential.charged, potential.types,
                     potential.frame);
    kernels_ = make_pair_kernels<Fitted, FittedCoulomb>(
        system, {potential.types, potential.coulomb_constant, neutral_.evaluator(),
                 FittedCoulomb<double>(charged_->evaluator()), neutral_.coefficients(),
                 charged_->coefficients()});
    for (int kind = 0; kind < 4; ++kind) {
      weights_.vdw[kind] = 1;
      weights_.coulomb[kind] = FittedCoulomb<double>::weight_of_kind(kind);
    }
  }

  const TileKernels* on_tiles() const override { return this; }
  void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& /*unused*/,
               const Outputs& outputs) const override {
    kernels_->on_tiles()->compute(stream, list, weights_, outputs);
  }
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& /*unused*/,
               const Outputs& outputs) const override {
    kernels_->compute(stream, list, weights_, outputs);
  }
  bool takes_large_pairs() const override { return true; }
  void compute_large(Stream& stream, const LargePairs& list,
                     const SpecialWeights<double>& /*unused*/,
                     const Outputs& outputs) const override {
    kernels_->compute_large(stream, list, weights_, outputs);
  }

 private:
  FittedTable neutral_;
  std::optional<FittedTable> charged_;
  SpecialWeights<double> weights_;
  std::unique_ptr<PairKernels> kernels_;
};

}  // namespace

FittedTable::FittedTable(Device& device, Stream& stream, const FittedPart& part, int types,
                         const CurveFrame& frame)
    : frame_(frame),
      virials_(device, buffer_name),
      energies_(device, buffer_name),
      by_kind_(device, buffer_name),
      ewald_lines_(device, buffer_name),
      ewald_shares_(device, buffer_name) {
  with_real(frame.precision, [&](auto zero) { upload<decltype(zero)>(stream, part, types); });
  if (part.ewald_lines.empty()) return;
  std::vector<EwaldShare> shares(4);
  for (const FittedPart::TypePair& pair : part.pairs)
    shares.insert(shares.end(), pair.shares.begin(), pair.shares.end());
  ewald_shares_.upload(stream, shares);
  ewald_lines_.upload(stream, part.ewald_lines);
  arrays_.ewald = part.ewald;
  arrays_.ewald.lines = ewald_lines_.data();
  arrays_.ewald.shares = ewald_shares_.data();
}

// The first row and the first four places are for the pairs that have no curve.
template <class Real>
void FittedTable::upload(Stream& stream, const FittedPart& part, int types) {
  constexpr int terms = FittedRow<Real>::terms;
  std::vector<Real> virials(terms);
  std::vector<Real> energies(terms);
  std::unordered_map<const Curve*, int> first_rows;
  const auto place_of = [&](const ScaledCurve& scaled, int kinds) {
    CurvePlace<double> place{};
    place.kinds = kinds;
    if (scaled.is_zero()) return place;
    const Curve& curve = *scaled.curve;
    const auto [entry, is_new] = first_rows.emplace(&curve, virials.size() / terms);
    if (is_new) {
      virials.insert(virials.end(), curve.virials.begin(), curve.virials.end());
      energies.insert(energies.end(), curve.energies.begin(), curve.energies.end());
    }
    place.cutoff_sq = curve.cutoff_sq;
    std::fill_n(place.breaks, max_curve_breaks, curve.cutoff_sq);
    std::copy(curve.breaks.begin(), curve.breaks.end(), place.breaks);
    place.scale = scaled.scale;
    place.row_at_core =
        entry->second + (std::ilogb(frame_.core_sq / frame_.inner_sq) << curve.core_bits);
    constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
    place.core_shift = fraction_bits - curve.core_bits;
    place.outer_shift = fraction_bits - curve.outer_bits;
    return place;
  };

  std::vector<CurvePlace<double>> by_kind(4);
  coefficients_.resize(static_cast<std::size_t>(types) * types);
  for (const FittedPart::TypePair& pair : part.pairs) {
    const auto kinds = static_cast<int>(by_kind.size());
    for (const ScaledCurve& curve : pair.curves) by_kind.push_back(place_of(curve, kinds));
    coefficients_[pair.i * types + pair.j] = coefficients_[pair.j * types + pair.i] =
        by_kind[kinds];
  }
  arrays_.virials = upload_bytes(stream, virials, virials_);
  arrays_.energies = upload_bytes(stream, energies, energies_);
  arrays_.by_kind = upload_bytes(stream, narrow_each<CurvePlace<Real>>(by_kind), by_kind_);
}

std::unique_ptr<PairKernels> make_fitted_kernels(System& system, const FittedPotential& potential) {
  return std::make_unique<FittedKernels>(system, potential);
}

}  // namespace tessera
