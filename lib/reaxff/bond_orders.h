// The order of a bond: raw, from its length alone, and corrected for its atoms' coordination.
#pragma once

#include <utility>

#include "lib/reaxff/parameters.h"

namespace tessera::reaxff {

// With their slopes by the length.
struct RawOrders {
  Sloped<double> total;  // less the least order, so that it starts from zero
  Sloped<double> pi, double_pi;
};

TESSERA_HOST_DEVICE RawOrders raw_orders(const General& general, const BondType& type,
                                         double length) {
  const double log_length = std::log(length);
  const double per_length = 1 / length;
  const auto part = [&](const OrderDecay decay) -> Sloped<double> {
    if (decay.height == 0) return {};
    const double exponent = decay.scale * std::exp(decay.power * (log_length - decay.log_radius));
    const double order = decay.height * std::exp(exponent);
    return {order, order * exponent * decay.power * per_length};
  };
  RawOrders raw{part(type.sigma), part(type.pi), part(type.double_pi)};
  raw.total = raw.total + raw.pi + raw.double_pi;
  raw.total.value -= general.least_order;
  return raw;
}

// Two atoms always have a bond within the first distance, and never beyond the second.
inline std::pair<double, double> bond_ranges(const General& general, const BondType& type) {
  constexpr int steps = 256;
  const double step = general.longest_bond / steps;
  const auto binds = [&](int k) { return raw_orders(general, type, k * step).total.value >= 0; };
  int inner = 0;
  while (inner < steps && binds(inner + 1)) ++inner;
  int outer = steps;
  while (outer > inner && !binds(outer)) --outer;
  return {inner * step, min(outer + 1.0, steps + 1e-6) * step};
}

// 1 / (1 + height * exp(rate * x))
TESSERA_DEVICE Sloped<double> logistic(double height, double rate, double x) {
  const double value = reciprocal(1 + height * std::exp(rate * x));
  return {value, -rate * value * (1 - value)};
}

// (2 + exp(a x)) / (1 + exp(a x) + exp(b x))
TESSERA_DEVICE Sloped<double> double_step(double a, double b, double x) {
  const double first = std::exp(a * x);
  const double second = std::exp(b * x);
  const double per_sum = reciprocal(1 + first + second);
  const double value = (2 + first) * per_sum;
  return {value, (a * first - value * (a * first + b * second)) * per_sum};
}

// What the corrections need of an atom's sum of raw orders.
struct alignas(16) RawValence {
  double valency;
  double excess_val;     // over valency_val
  double steep, gentle;  // the decays with the excess over the valency, by boc1 and boc2
};

TESSERA_DEVICE RawValence raw_valence(const General& general, const Element& element, double sum) {
  const double excess = sum - element.valency;
  return {element.valency, sum - element.valency_val, std::exp(-general.boc1 * excess),
          std::exp(-general.boc2 * excess)};
}

// A factor on a raw order, with the slopes of its logarithm by the two atoms' sums of raw orders.
struct Factor {
  double value = 1;
  double by_first = 0, by_second = 0;
};

// The total order takes each factor once. The pi orders take the first one twice.
struct Corrections {
  Factor overcoordination, one_three;
  double by_order = 0;  // the slope of the latter's logarithm by the raw total

  TESSERA_DEVICE Corrections(const General& general, const BondType& type, double raw_total,
                             const RawValence& first, const RawValence& second) {
    if (type.corrects_overcoordination != 0) {
      const double f2 = first.steep + second.steep;
      const double gentle = first.gentle + second.gentle;
      const double f3 = -std::log(gentle / 2) * reciprocal(general.boc2);
      const double per_first = reciprocal(first.valency + f2 + f3);
      const double per_second = reciprocal(second.valency + f2 + f3);
      const double first_part = (first.valency + f2) * per_first;
      const double second_part = (second.valency + f2) * per_second;
      const double per_sum = reciprocal(first_part + second_part);
      const double by_steep =
          -general.boc1 * f3 * (square(per_first) + square(per_second)) * per_sum;
      const double by_gentle =
          -(first_part * per_first + second_part * per_second) * per_sum * reciprocal(gentle);
      overcoordination = {(first_part + second_part) / 2,
                          by_steep * first.steep + by_gentle * first.gentle,
                          by_steep * second.steep + by_gentle * second.gentle};
    }
    if (type.corrects_one_three != 0) {
      const double shift = type.boc5 - type.boc3 * type.boc4 * square(raw_total);
      const double f4 = logistic(1, 1, shift + type.boc3 * first.excess_val).value;
      const double f5 = logistic(1, 1, shift + type.boc3 * second.excess_val).value;
      one_three = {f4 * f5, type.boc3 * (f4 - 1), type.boc3 * (f5 - 1)};
      by_order = -2 * type.boc4 * raw_total * (one_three.by_first + one_three.by_second);
    }
  }

  TESSERA_DEVICE double on_total() const { return overcoordination.value * one_three.value; }
  TESSERA_DEVICE double on_pi() const { return overcoordination.value * on_total(); }
};

struct LonePairs {
  Sloped<double> count;  // by the sum of the atom's orders
  double deficit;        // from the best count
  bool bends_angles;
};

TESSERA_DEVICE LonePairs lone_pairs(const General& general, const Element& element, double sum) {
  const double excess = sum - element.electrons;
  const double whole = std::trunc(excess / 2);
  const double rest = excess - 2 * whole;
  const double part = std::exp(-general.lp1 * square(2 + rest));
  return {{part - whole, -2 * general.lp1 * (2 + rest) * part},
          (element.electrons - element.valency) / 2 - (part - whole),
          rest < 0};
}

}  // namespace tessera::reaxff
