// One thread corrects the velocities of one cluster, on each rank that has a part of it.
//
// With r the constrained separations, and u their rates of change after the last kick, the impulses
// lambda_k r_k must give r_c . (u_c + sum_k coupling(c, k) lambda_k r_k) = 0, which is linear.
#include "lib/constraints/rattle.h"

#include <utility>

#include "lib/atoms/raise_interrupt.h"
#include "lib/constraints/cluster_kernels.h"

namespace tessera {
namespace {

template <class Real>
struct ConstrainVelocities {
  static constexpr int block_size = 64;
  MovingAtoms<Real> atoms;
  Topology::View clusters;
  const ClusterType* types;
  double half_kick;
  Interrupt* interrupt;
  InterruptCause singular;

  template <class L>
  TESSERA_DEVICE void constrain(const Members& members, Placement placement) const {
    Vec3d position[L::members];
    Vec3d velocity[L::members];
    Vec3d kicked[L::members];
    double inverse_mass[L::members];
    locate_members(atoms, members, placement, position);
#pragma unroll
    for (int m = 0; m < L::members; ++m) {
      const int atom = members.atom[m];
      inverse_mass[m] = 1 / load(atoms.mass + atom);
      velocity[m] = atoms.velocity[atom];
      kicked[m] = velocity[m] + atoms.force_on(atom) * (half_kick * inverse_mass[m]);
    }

    Vec3d r[L::constraints];
#pragma unroll
    for (int c = 0; c < L::constraints; ++c) r[c] = position[L::head(c)] - position[L::tail(c)];
    Vec3d column[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3d closing{};
#pragma unroll
    for (int c = 0; c < L::constraints; ++c) {
      closing.set(c, dot(r[c], kicked[L::tail(c)] - kicked[L::head(c)]));
#pragma unroll
      for (int k = 0; k < L::constraints; ++k)
        column[k].set(c, L::coupling(c, k, inverse_mass) * dot(r[c], r[k]));
    }
    const LinearSolver solve(column);
    if (solve.determinant == 0)
      return raise_interrupt(interrupt, singular, atoms.id[members.atom[0]]);

    const Vec3d lambda = solve(closing);
#pragma unroll
    for (int c = 0; c < L::constraints; ++c) {
      velocity[L::head(c)] += r[c] * (lambda[c] * inverse_mass[L::head(c)]);
      velocity[L::tail(c)] -= r[c] * (lambda[c] * inverse_mass[L::tail(c)]);
    }
#pragma unroll
    for (int m = 0; m < L::members; ++m) {
      if (members.atom[m] < atoms.count) atoms.velocity[members.atom[m]] = velocity[m];
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int index = thread.global_index();
    if (index >= clusters.count) return;
    const Placement placement = load(clusters.placements + index);
    if (placement.is_skipped()) return;
    const Members members = load(clusters.members + index);
    with_layout(types[placement.type()].shape,
                [&](auto layout) { constrain<decltype(layout)>(members, placement); });
  }
};

}  // namespace

Rattle::Rattle(System& system)
    : Shake(system),
      singular_(system.errors.cause_for(
          "Rattle determinant = 0.0 for the cluster of atom {atom} at step {step}. Check for atoms "
          "in one line, or on top of each other")) {}

void Rattle::compute(Stream& stream, const Outputs& outputs) {
  outputs_ = outputs;
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    launch_threads(stream, clusters_.view().count,
                   ConstrainVelocities<Real>{share_motions<Real>(stream, system_), clusters_.view(),
                                             types_.data(), settings_.step.half_kick(),
                                             system_.interrupt.data(), singular_});
  });
}

// The integrator is taken to have made its last kick, so these forces act in one half kick.
void Rattle::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  constrain_positions(stream, std::exchange(outputs_, {}),
                      settings_.step.dt * settings_.step.half_kick());
}

}  // namespace tessera
