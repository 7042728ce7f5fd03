#include "unittest/lib/all_pairs.h"

namespace tessera::test {
namespace {

bool breaks_rule(const GroupRule& rule, const AtomProperties& a, const AtomProperties& b) {
  const auto in = [](const AtomProperties& atom, int group) { return (atom.groups & group) != 0; };
  const bool both = in(a, rule.group) && in(b, rule.group);
  if (rule.kind == GroupRule::Kind::outside_group) return !both;
  if (rule.kind == GroupRule::Kind::same_molecule) return both && a.molecule == b.molecule;
  if (rule.kind == GroupRule::Kind::different_molecules) return both && a.molecule != b.molecule;
  return (in(a, rule.group) && in(b, rule.other_group)) ||
         (in(b, rule.group) && in(a, rule.other_group));
}

}  // namespace

Vec3d separation(const Scene& scene, const Pair& pair) {
  return scene.positions[pair.i] - scene.positions[pair.j] - scene.box.translation(pair.shift);
}

PairKind kind_of(const Scene& scene, const Pair& pair) {
  const AtomProperties& a = scene.atoms[pair.i];
  const AtomProperties& b = scene.atoms[pair.j];
  const ExclusionRules& rules = scene.exclusions;
  if (!rules.type_pairs.empty() && rules.type_pairs[a.type * rules.types + b.type] != 0) {
    return PairKind::excluded;
  }
  for (const GroupRule& rule : rules.groups) {
    if (breaks_rule(rule, a, b)) return PairKind::excluded;
  }

  if (scene.specials.partners.empty()) return PairKind::plain;
  const Vec3d apart = separation(scene, pair);
  for (int axis = 0; axis < 3; ++axis) {
    const bool far_image = 2 * std::fabs(apart[axis]) > scene.box.cell.diagonal()[axis];
    if (scene.box.periodic[axis] != 0 && far_image) return PairKind::plain;
  }
  const SpecialRange range = scene.specials.ranges[pair.i];
  for (int k = range.first; k < range.first + range.count; ++k) {
    if (scene.specials.partners[k].id == b.id) return scene.specials.partners[k].kind;
  }
  return PairKind::plain;
}

std::vector<Pair> all_pairs(const Scene& scene, double range) {
  const Box& box = scene.box;
  // The cell is triangular, so z fixes the shifts along z, then y those along y, and so on.
  const auto for_each_shift = [&](int axis, double apart, auto visit) {
    if (box.periodic[axis] == 0) return visit(0);
    const double length = box.cell.diagonal()[axis];
    const auto last = static_cast<int>(std::floor((apart + range) / length));
    for (auto shift = static_cast<int>(std::ceil((apart - range) / length)); shift <= last;
         ++shift) {
      visit(shift);
    }
  };
  std::vector<Pair> pairs;
  for (int i = 0; i < scene.count(); ++i) {
    for (int j = 0; j < scene.count(); ++j) {
      for_each_shift(2, separation(scene, {i, j, {}}).z, [&](int z) {
        for_each_shift(1, separation(scene, {i, j, {0, 0, z}}).y, [&](int y) {
          for_each_shift(0, separation(scene, {i, j, {0, y, z}}).x, [&](int x) {
            const Pair pair{i, j, {x, y, z}};
            const bool itself = i == j && pair.shift == Vec3i{};
            if (!itself && norm_sq(separation(scene, pair)) < square(range)) pairs.push_back(pair);
          });
        });
      });
    }
  }
  return pairs;
}

TestPotential::TestPotential(double cutoff, double sigma)
    : parameters{atom_types, 1.5, {}, {}, {}, {}} {
  for (int a = 0; a < atom_types; ++a) {
    for (int b = 0; b < atom_types; ++b) {
      const double factor = 1 - 0.05 * (a + b);
      parameters.vdw_coefficients.push_back(
          {4 * factor, square(sigma * factor), square(cutoff), 0});
      parameters.coulomb_coefficients.push_back({square(cutoff), 1 / factor});
    }
  }
}

ReferenceForces all_pairs_forces(const Scene& scene, const Scene& at_rebuild,
                                 const TestPotential& potential, double distance_error) {
  ReferenceForces result;
  result.force.resize(scene.count());
  result.force_slack.resize(scene.count());
  const auto& parameters = potential.parameters;
  for (const Pair& pair : all_pairs(scene, scene.cutoff + distance_error)) {
    const PairKind kind = kind_of(at_rebuild, pair);
    if (kind == PairKind::excluded) continue;
    const AtomProperties& a = scene.atoms[pair.i];
    const AtomProperties& b = scene.atoms[pair.j];
    const int types = a.type * atom_types + b.type;
    const Vec3d apart = separation(scene, pair);
    const double r = std::sqrt(norm_sq(apart));

    const auto& lj = parameters.vdw_coefficients[types];
    const double ratio_6 = std::pow(lj.sigma_sq / (r * r), 3);
    const double attraction =
        potential.weights.vdw[static_cast<int>(kind)] * lj.four_epsilon * ratio_6;
    const double repulsion = attraction * ratio_6;
    const double coulomb = potential.weights.coulomb[static_cast<int>(kind)] *
                           parameters.coulomb_constant *
                           parameters.coulomb_coefficients[types].scale * a.charge * b.charge / r;
    if (r < scene.cutoff) {
      result.force[pair.i] += apart * ((12 * repulsion - 6 * attraction + coulomb) / (r * r));
      result.energy += (repulsion - attraction + coulomb) / 2;
    }

    // A pair at the cutoff may fall on either side of it.
    const double doubt = r > scene.cutoff - distance_error ? 1 : distance_error / r;
    result.force_slack[pair.i] +=
        doubt * (156 * repulsion + 42 * attraction + 2 * std::fabs(coulomb)) / r;
    result.energy_slack += doubt * (12 * repulsion + 6 * attraction + std::fabs(coulomb)) / 2;
  }
  return result;
}

}  // namespace tessera::test
