// The dihedrals about a pair of carbons, which both the bond order and the torsion term sum over.
#pragma once

#include "lib/manybody/airebo_bonds.h"
#include "lib/manybody/term_sink.h"

namespace tessera {

// An outer bond of a dihedral. Its factor is its weight, faded out where it lines up with the axis.
struct DihedralArm {
  Vec3d across;  // the unit vector at right angles to the axis
  double per_width;
  double lever;  // its length along the axis, over that of the axis
  double factor;
  Vec3d factor_by_arm, factor_by_axis;

  // The axis points away from the arm's own atom.
  TESSERA_DEVICE DihedralArm(const CovalentBond& bond, Sloped<double> weight, Vec3d axis,
                             double per_axis, Fade<double> straight) {
    // Below this the direction across is only round-off.
    constexpr double least_sine_sq = 1e-16;
    const double cosine = dot(bond.direction, axis);
    const Vec3d off_axis = bond.direction - axis * cosine;
    const bool is_bent = norm_sq(off_axis) > least_sine_sq;
    const double per_sine = is_bent ? inverse_sqrt(norm_sq(off_axis)) : 0;
    const Sloped<double> bent = straight.rising(cosine) * (is_bent ? 1.0 : 0.0);
    across = off_axis * per_sine;
    per_width = per_sine * bond.per_length;
    lever = cosine * bond.length * per_axis;
    factor = weight.value * bent.value;
    const double by_cosine = weight.value * bent.slope;
    factor_by_arm = bond.direction * (weight.slope * bent.value) +
                    (axis - bond.direction * cosine) * (by_cosine * bond.per_length);
    factor_by_axis = off_axis * (by_cosine * per_axis);
  }
};

// The term of the bond order: the squared sine of the dihedral angle.
struct Rotation {
  static constexpr bool is_energy = false;

  static TESSERA_DEVICE Sloped<double> weight(const ReboPair& pair, const CovalentBond& arm) {
    return load(&pair.dihedral_weight).cosine(arm.length);
  }
  static TESSERA_DEVICE Sloped<double> at(const ReboPair& /*ends*/, double cosine) {
    return {1 - cosine * cosine, -2 * cosine};
  }
};

struct Torsion {
  static constexpr bool is_energy = true;

  static TESSERA_DEVICE Sloped<double> weight(const ReboPair& /*pair*/, const CovalentBond& arm) {
    return arm.weight;
  }
  static TESSERA_DEVICE Sloped<double> at(const ReboPair& ends, double cosine) {
    constexpr double peak = 256.0 / 405;
    const double half = (1 + cosine) / 2;
    const double fourth = square(square(half));
    return Sloped<double>{peak * fourth * half - 0.1, peak * 5 / 2 * fourth} * load(&ends.torsion);
  }
};

// Returns the sum of Term over the dihedrals about the axis from `first`. Given a sink, it also
// pushes the atoms, for an energy of that sum times `scale`, whose slope is along the axis.
template <class Term>
TESSERA_DEVICE double sum_dihedrals(const BondGraph& graph, const BondedAtom& first,
                                    const CovalentBond& axis, Sloped<double> scale = {},
                                    TermSink* sink = nullptr) {
  const BondedAtom& second = axis.end;
  const Fade<double> straight = load(&graph.tables->straight);
  double sum = 0;
  Vec3d on_first{};
  Vec3d on_second{};
  graph.for_each_bond(first, second.slot, [&](const CovalentBond& near) {
    const DihedralArm a(near, Term::weight(graph.pair(first, near.end), near), axis.direction,
                        axis.per_length, straight);
    Vec3d on_near{};
    graph.for_each_bond(second, first.slot, [&](const CovalentBond& far) {
      if (far.end.slot == near.end.slot) return;
      const DihedralArm b(far, Term::weight(graph.pair(second, far.end), far), -axis.direction,
                          axis.per_length, straight);
      const double cosine = dot(a.across, b.across);
      const Sloped<double> term = Term::at(graph.pair(near.end, far.end), cosine);
      const double value = term.value * a.factor * b.factor;
      sum += value;
      if (sink == nullptr) return;

      const double twist = -scale.value * term.slope * a.factor * b.factor;
      const double by_a = -scale.value * term.value * b.factor;
      const double by_b = -scale.value * term.value * a.factor;
      const Vec3d turn_a = (b.across - a.across * cosine) * (twist * a.per_width);
      const Vec3d turn_b = (a.across - b.across * cosine) * (twist * b.per_width);
      const Vec3d along_a = turn_a + a.factor_by_arm * by_a;
      const Vec3d along_b = turn_b + b.factor_by_arm * by_b;
      const Vec3d along_axis = turn_b * b.lever - turn_a * a.lever + a.factor_by_axis * by_a -
                               b.factor_by_axis * by_b - axis.direction * (scale.slope * value);
      on_near += along_a;
      on_first -= along_a + along_axis;
      on_second += along_axis - along_b;
      sink->push(far.end.slot, along_b);
      if (!sink->tallies()) return;
      sink->tally({first.slot, second.slot, near.end.slot, far.end.slot},
                  Term::is_energy ? value * scale.value : 0,
                  outer(near.vector(), along_a) + outer(far.vector(), along_b) +
                      outer(axis.vector(), along_axis));
    });
    if (sink != nullptr) sink->push(near.end.slot, on_near);
  });
  if (sink != nullptr) {
    sink->push(first.slot, on_first);
    sink->push(second.slot, on_second);
  }
  return sum;
}

}  // namespace tessera
