// One thread solves one cluster. No atom is in two clusters, so it owns their forces. A cluster
// that spans ranks is solved on each of them, from the same numbers.
//
// With r the constrained separations now, and s those after an unconstrained step, it finds the
// multipliers for which |s_c + sum_k coupling(c, k) lambda_k r_k| = length_c. The iteration and its
// stopping rule are the CPU's, so that a loose tolerance gives the same trajectory.
#include "lib/constraints/shake.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/constraints/cluster_kernels.h"
#include "lib/force/add_sums.h"

namespace tessera {
namespace {

template <class Real>
struct ConstrainClusters {
  static constexpr int block_size = 64;
  MovingAtoms<Real> atoms;
  Topology::View clusters;
  const ClusterType* types;
  Shake::Settings settings;
  double force_to_distance;
  Outputs outputs;
  CentroidVirial* centroid_virials;  // null if not wanted
  Interrupt* interrupt;
  StepLog* step_log;

  // The smaller root of a quadratic.
  TESSERA_DEVICE double solve_one(Vec3d push, Vec3d s, double length,
                                  const Members& members) const {
    const double half_slope = dot(s, push);
    double discriminant = square(half_slope) - norm_sq(push) * (norm_sq(s) - square(length));
    if (discriminant < 0) {
      post_warning(step_log, KernelWarning::Kind::unsolvable_constraint, atoms.id[members.atom[0]],
                   atoms.id[members.atom[1]], 0);
      discriminant = 0;
    }
    const double root = std::sqrt(discriminant);
    return ((half_slope < 0 ? -root : root) - half_slope) / norm_sq(push);
  }

  // Inverts the linear part once, and iterates on the quadratic part.
  template <int count>
  TESSERA_DEVICE Vec3d solve_many(const double (&coupling)[count][count], const Vec3d (&r)[count],
                                  const Vec3d (&s)[count], const double* length, int atom) const {
    Vec3d column[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3d shortfall{};
#pragma unroll
    for (int c = 0; c < count; ++c) {
      shortfall.set(c, square(length[c]) - norm_sq(s[c]));
#pragma unroll
      for (int k = 0; k < count; ++k) column[k].set(c, 2 * coupling[c][k] * dot(s[c], r[k]));
    }
    const LinearSolver solve(column);
    if (solve.determinant == 0)
      raise_interrupt(interrupt, InterruptCause::singular_constraint, atoms.id[atom]);

    Vec3d lambda{};
    for (int iteration = 0; iteration < settings.max_iterations; ++iteration) {
      Vec3d rest = shortfall;
#pragma unroll
      for (int c = 0; c < count; ++c) {
        Vec3d moved{};
#pragma unroll
        for (int k = 0; k < count; ++k) moved += r[k] * (coupling[c][k] * lambda[k]);
        rest.set(c, rest[c] - norm_sq(moved));
      }
      const Vec3d next = solve(rest);
      const double change = largest_magnitude(next - lambda);
      lambda = next;
      if (!(change > settings.tolerance) || largest_magnitude(lambda) > 1e150) break;
    }
    return lambda;
  }

  static TESSERA_DEVICE double largest_magnitude(Vec3d v) {
    return max(max(std::fabs(v.x), std::fabs(v.y)), std::fabs(v.z));
  }

  template <class L>
  TESSERA_DEVICE Tensor<double> constrain(const Members& members, Placement placement) const {
    const double dt = settings.step.dt;
    Vec3d now[L::members];
    Vec3d next[L::members];
    Vec3d force[L::members];
    double inverse_mass[L::members];
    locate_members(atoms, members, placement, now);
#pragma unroll
    for (int m = 0; m < L::members; ++m) {
      const int atom = members.atom[m];
      inverse_mass[m] = 1 / load(atoms.mass + atom);
      force[m] = atoms.force_on(atom);
      next[m] = now[m] + load(atoms.velocity + atom) * dt +
                force[m] * (force_to_distance * inverse_mass[m]);
    }

    Vec3d r[L::constraints];
    Vec3d s[L::constraints];
    double coupling[L::constraints][L::constraints];
#pragma unroll
    for (int c = 0; c < L::constraints; ++c) {
      r[c] = now[L::head(c)] - now[L::tail(c)];
      s[c] = next[L::head(c)] - next[L::tail(c)];
#pragma unroll
      for (int k = 0; k < L::constraints; ++k) coupling[c][k] = L::coupling(c, k, inverse_mass);
    }
    const double* length = types[placement.type()].length;
    Vec3d lambda{};
    if constexpr (L::constraints == 1) {
      lambda.x = solve_one(r[0] * coupling[0][0], s[0], length[0], members);
    } else {
      lambda = solve_many(coupling, r, s, length, members.atom[0]);
    }

    Tensor<double> virial{};
#pragma unroll
    for (int c = 0; c < L::constraints; ++c) {
      const Vec3d pull = r[c] * (lambda[c] * (1 / force_to_distance));
      force[L::head(c)] += pull;
      force[L::tail(c)] -= pull;
      virial += outer(r[c], pull);
      if (centroid_virials != nullptr) {
        const CentroidVirial half = CentroidVirial::of(outer(r[c], pull * 0.5));
        centroid_virials[atoms.host_index[members.atom[L::head(c)]]] += half;
        centroid_virials[atoms.host_index[members.atom[L::tail(c)]]] += half;
      }
    }
    int owned = 0;
#pragma unroll
    for (int m = 0; m < L::members; ++m) {
      if (members.atom[m] >= atoms.count) continue;
      ++owned;
      atoms.set_force(members.atom[m], force[m]);
      if (outputs.request.atom_virial) {
        outputs.atom_sums[members.atom[m]].virial = virial * (1.0 / L::members);
      }
    }
    return virial * (static_cast<double>(owned) / L::members);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int index = thread.global_index();
    Sums<double> sums{};
    const Placement placement =
        index < clusters.count ? load(clusters.placements + index) : Placement::skipped();
    if (!placement.is_skipped()) {
      const Members members = load(clusters.members + index);
      with_layout(types[placement.type()].shape, [&](auto layout) {
        sums.virial = constrain<decltype(layout)>(members, placement);
      });
    }
    if (outputs.request.virial) add_sums(thread, outputs.accumulator, sums);
  }
};

}  // namespace

void Shake::update_clusters(const Topology::Reader& read, const std::vector<ClusterType>& types) {
  if (clusters_.current()) return;
  clusters_.update(MissingPartners::stop, read);
  types_.upload(system_.stream, types);
  // On one rank, find the members now: forcing a list rebuild would upset the user's schedule.
  if (system_.ranks.several()) return;
  reserve();
  rebuild(system_.stream);
}

// The forces act in two half kicks before the next drift.
void Shake::compute(Stream& stream, const Outputs& outputs) {
  if (settings_.stiffness) {
    // As on the CPU, the restraints have no centroid virial.
    if (outputs.request.centroid_virial) cleared_centroid_virials(stream);
    return restrain(stream, outputs);
  }
  constrain_positions(stream, outputs,
                      square(settings_.step.dt) * settings_.step.force_to_velocity);
}

void Shake::constrain_positions(Stream& stream, const Outputs& outputs, double force_to_distance) {
  CentroidVirial* centroids =
      outputs.request.centroid_virial ? cleared_centroid_virials(stream) : nullptr;
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    launch_threads(
        stream, clusters_.view().count,
        ConstrainClusters<Real>{share_motions<Real>(stream, system_), clusters_.view(),
                                types_.data(), settings_, force_to_distance, outputs, centroids,
                                system_.interrupt.data(), system_.step_log.data()});
  });
}

}  // namespace tessera
