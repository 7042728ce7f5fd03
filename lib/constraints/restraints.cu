// The springs that stand in for SHAKE in a minimization. One thread takes one cluster, and acts on
// the members that this rank owns.
#include "lib/constraints/cluster_kernels.h"
#include "lib/force/add_sums.h"

namespace tessera {
namespace {

template <class Real>
struct RestrainClusters {
  static constexpr int block_size = 64;
  MovingAtoms<Real> atoms;
  Topology::View clusters;
  const ClusterType* types;
  double stiffness;
  Outputs outputs;

  // Each end of a spring has half of its energy and virial.
  TESSERA_DEVICE void pull(int atom, Vec3d force, const Sums<double>& half,
                           Sums<double>& sums) const {
    if (atom >= atoms.count) return;
    atoms.set_force(atom, atoms.force_on(atom) + force);
    sums += half;
    if (!outputs.request.per_atom()) return;
    outputs.atom_sums[atom].energy += half.energy;
    outputs.atom_sums[atom].virial += half.virial;
  }

  template <class L>
  TESSERA_DEVICE void restrain(const Members& members, Placement placement,
                               Sums<double>& sums) const {
    Vec3d at[L::members];
    locate_members(atoms, members, placement, at);
#pragma unroll
    for (int c = 0; c < L::constraints; ++c) {
      const Vec3d separation = at[L::head(c)] - at[L::tail(c)];
      const double length = std::sqrt(norm_sq(separation));
      const double stretch = length - types[placement.type()].length[c];
      const Vec3d force = separation * (length > 0 ? -2 * stiffness * stretch / length : 0);
      const Sums<double> half{0.5 * stiffness * square(stretch), 0, outer(separation, force) * 0.5};
      pull(members.atom[L::head(c)], force, half, sums);
      pull(members.atom[L::tail(c)], -force, half, sums);
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int index = thread.global_index();
    Sums<double> sums{};
    const Placement placement =
        index < clusters.count ? load(clusters.placements + index) : Placement::skipped();
    if (!placement.is_skipped()) {
      const Members members = load(clusters.members + index);
      with_layout(types[placement.type()].shape,
                  [&](auto layout) { restrain<decltype(layout)>(members, placement, sums); });
    }
    if (!outputs.request.virial) sums.virial = {};
    if (outputs.request.any()) add_sums(thread, outputs.accumulator, sums);
  }
};

}  // namespace

void Shake::restrain(Stream& stream, const Outputs& outputs) {
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    launch_threads(stream, clusters_.view().count,
                   RestrainClusters<Real>{share_motions<Real>(stream, system_), clusters_.view(),
                                          types_.data(), *settings_.stiffness, outputs});
  });
}

}  // namespace tessera
