// What one atom adds to each of the samples.
#include "lib/observe/sampler.h"

#include <cfloat>

#include "lib/force/centroid_virials.h"
#include "lib/observe/sampler_kernels.h"

namespace tessera {

namespace {

using Moments = Sampler::Moments;
using Vectors = Sampler::Vectors;

struct ValueMoments {
  using Result = Moments;
  AtomValue value;
  Shape region;

  static TESSERA_HOST_DEVICE Moments nothing() { return {0, 0, 0, 0, DBL_MAX, -DBL_MAX}; }
  static TESSERA_HOST_DEVICE Moments fold(const Moments& a, const Moments& b) {
    return {a.sum + b.sum,
            a.sum_of_squares + b.sum_of_squares,
            a.sum_of_magnitudes + b.sum_of_magnitudes,
            a.count + b.count,
            min(a.least, b.least),
            max(a.greatest, b.greatest)};
  }
  TESSERA_DEVICE Moments operator()(const SampledAtoms& atoms, int atom) const {
    if (!region.contains(atoms.position[atom])) return nothing();
    const double x = value(atoms, atom);
    return {x, x * x, std::fabs(x), 1, x, x};
  }
};

struct HeatFlux : OfVectors {
  AtomValue kinetic, potential, stress;

  TESSERA_DEVICE Vectors operator()(const SampledAtoms& atoms, int atom) const {
    const Vec3d v = atoms.velocity[atom];
    // Only a centroid stress is stored.
    const CentroidVirial whole =
        stress.kind == AtomValue::Kind::in_rows
            ? reinterpret_cast<const CentroidVirial*>(stress.stored)[atoms.host_index[atom]]
            : CentroidVirial::of(stress.stress(atoms, atom));
    const Tensor<double>& s = whole.upper;
    const Vec3d lower = whole.lower;
    return {v * (kinetic(atoms, atom) + potential(atoms, atom)),
            {dot({s.xx, s.xy, s.xz}, v), dot({lower.x, s.yy, s.yz}, v),
             dot({lower.y, lower.z, s.zz}, v)}};
  }
};

struct MassMoment : OfVectors {
  TESSERA_DEVICE Vectors operator()(const SampledAtoms& atoms, int atom) const {
    return {atoms.unwrapped(atom) * atoms.mass[atom], {}};
  }
};

struct SecondMassMoment : OfVectors {
  Vec3d centre;

  TESSERA_DEVICE Vectors operator()(const SampledAtoms& atoms, int atom) const {
    const Vec3d arm = atoms.unwrapped(atom) - centre;
    const Tensor<double> moment = outer(arm, arm * atoms.mass[atom]);
    return {{moment.xx, moment.yy, moment.zz}, {moment.xy, moment.xz, moment.yz}};
  }
};

struct SquaredDisplacement : OfVectors {
  const Vec3d* origins;
  Vec3d shift;

  TESSERA_DEVICE Vectors operator()(const SampledAtoms& atoms, int atom) const {
    const Vec3d moved = atoms.unwrapped(atom) - shift - origins[atoms.host_index[atom]];
    return {moved * moved, {1, 0, 0}};
  }
};

struct VelocityOverlap : OfVectors {
  const Vec3d* origins;

  TESSERA_DEVICE Vectors operator()(const SampledAtoms& atoms, int atom) const {
    return {atoms.velocity[atom] * origins[atoms.host_index[atom]], {1, 0, 0}};
  }
};

struct StoreDisplacements {
  SampledAtoms atoms;
  int group;
  const Vec3d* origins;
  Vec4<double>* rows;

  TESSERA_DEVICE void operator()(int atom) const {
    const int host = atoms.host_index[atom];
    const Vec3d moved =
        atoms.in_group(atom, group) ? atoms.unwrapped(atom) - origins[host] : Vec3d{};
    rows[host] = {moved, std::sqrt(norm_sq(moved))};
  }
};

// One thread takes one atom.
struct AddTallies {
  const AtomSums* first;
  const AtomSums* second;
  AtomSums* sum;

  TESSERA_DEVICE void operator()(int atom) const {
    sum[atom] = {first[atom].energy + second[atom].energy,
                 first[atom].virial + second[atom].virial};
  }
};

}  // namespace

SampledAtoms sampled_atoms(const System& system) {
  const AtomStore& atoms = system.atoms;
  if (system.precision == Precision::mixed) return {atoms.view(), atoms.force<float>(), nullptr};
  return {atoms.view(), nullptr, atoms.force<double>()};
}

const AtomSums* Sampler::total_tallies(unsigned key, const std::vector<const AtomSums*>& parts) {
  if (parts.size() < 2) return parts.empty() ? nullptr : parts[0];
  Total& total = totals_.try_emplace(key, system_.device).first->second;
  if (std::exchange(total.generation, generation_) == generation_) return total.sums.data();
  total.sums.reserve(system_.atoms.count());
  for (std::size_t k = 1; k < parts.size(); ++k) {
    for_each(system_.stream, system_.atoms.count(),
             AddTallies{k == 1 ? parts[0] : total.sums.data(), parts[k], total.sums.data()});
  }
  return total.sums.data();
}

std::vector<Moments> Sampler::moments(int group, const Shape& region,
                                      const std::vector<AtomValue>& values) {
  std::vector<ValueMoments> terms(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) terms[k] = {values[k], region};
  return reduce(group, terms);
}

Vectors Sampler::heat_flux(int group, const AtomValue& kinetic, const AtomValue& potential,
                           const AtomValue& stress) {
  return reduce<HeatFlux>(group, {{{}, kinetic, potential, stress}})[0];
}

Vec3d Sampler::mass_moment(int group) { return reduce<MassMoment>(group, {{}})[0].first; }

Vectors Sampler::second_mass_moment(int group, Vec3d centre) {
  return reduce<SecondMassMoment>(group, {{{}, centre}})[0];
}

void Sampler::store_displacements(int group, const double* origins, double* rows) {
  for_each(
      system_.stream, system_.atoms.count(),
      StoreDisplacements{sampled_atoms(system_), group, reinterpret_cast<const Vec3d*>(origins),
                         reinterpret_cast<Vec4<double>*>(rows)});
}

Vectors Sampler::squared_displacement(int group, const double* origins, Vec3d shift) {
  return reduce<SquaredDisplacement>(group,
                                     {{{}, reinterpret_cast<const Vec3d*>(origins), shift}})[0];
}

Vectors Sampler::velocity_overlap(int group, const double* origins) {
  return reduce<VelocityOverlap>(group, {{{}, reinterpret_cast<const Vec3d*>(origins)}})[0];
}

}  // namespace tessera
