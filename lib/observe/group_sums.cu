// What one atom adds to a group's sums; sampler_kernels.h has the kernel. All threads of a launch
// take the same branch, and so load only the fields of their sum.
#include "lib/observe/group_sums.h"

#include "lib/observe/sampler_kernels.h"

namespace tessera {

namespace {

using Vectors = Sampler::Vectors;

// Each term has a group of its own.
constexpr int any_group = ~0;
constexpr int doubles_in_result = sizeof(Vectors) / sizeof(double);

TESSERA_DEVICE bool holds(const GroupPart& part, const SampledAtoms& atoms, int atom) {
  return atoms.in_group(atom, part.group) && (part.region.kind == Shape::Kind::everywhere ||
                                              part.region.contains(atoms.position[atom]));
}

struct Summand : OfVectors {
  GroupSum sum;

  TESSERA_DEVICE Vectors operator()(const SampledAtoms& atoms, int atom) const {
    using Kind = GroupSum::Kind;
    if (!holds(sum.part, atoms, atom)) return {};
    if (sum.kind == Kind::force) return {atoms.force_on(atom), {}};
    const double mass = atoms.mass[atom];
    if (sum.kind == Kind::amounts) return {{1, mass, atoms.charge[atom]}, {}};
    if (sum.kind == Kind::motion) {
      const Vec3d velocity = atoms.velocity[atom];
      return {velocity * mass, {mass, mass * norm_sq(velocity), 0}};
    }
    const Vec3d arm = atoms.unwrapped(atom) - sum.centre;
    if (sum.kind == Kind::moment) return {arm * mass, {mass, 0, 0}};
    if (sum.kind == Kind::spread)
      return {arm * arm * mass, arm * Vec3d{arm.y, arm.z, arm.x} * mass};
    return {cross(arm, atoms.velocity[atom]) * mass, cross(arm, atoms.force_on(atom))};
  }
};

// The lower corner is negated, so that one maximum finds both.
struct Corners {
  using Result = Vectors;
  GroupPart part;

  static TESSERA_HOST_DEVICE Vectors nothing() {
    const Vec3d lowest{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    return {lowest, lowest};
  }
  static TESSERA_HOST_DEVICE Vectors fold(const Vectors& a, const Vectors& b) {
    return {max(a.first, b.first), max(a.second, b.second)};
  }
  TESSERA_DEVICE Vectors operator()(const SampledAtoms& atoms, int atom) const {
    if (!holds(part, atoms, atom)) return nothing();
    return {-atoms.position[atom], atoms.position[atom]};
  }
};

}  // namespace

std::vector<Vectors> sum_over_groups(Sampler& sampler, Communicator& ranks,
                                     const std::vector<GroupSum>& sums) {
  if (sums.empty()) return {};
  std::vector<Summand> terms(sums.size());
  for (std::size_t k = 0; k < sums.size(); ++k) terms[k].sum = sums[k];
  std::vector<Vectors> results = sampler.reduce(any_group, terms);
  ranks.sum(&results[0].first.x, doubles_in_result * static_cast<int>(results.size()));
  return results;
}

std::vector<Vectors> bounds_of_groups(Sampler& sampler, Communicator& ranks,
                                      const std::vector<GroupPart>& parts) {
  if (parts.empty()) return {};
  std::vector<Corners> terms(parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k) terms[k].part = parts[k];
  std::vector<Vectors> results = sampler.reduce(any_group, terms);
  ranks.largest(&results[0].first.x, doubles_in_result * static_cast<int>(results.size()));
  for (Vectors& corners : results) corners.first = -corners.first;
  return results;
}

}  // namespace tessera
