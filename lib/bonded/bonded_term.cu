// One thread computes one group, and adds its forces atomically. A warp adds its tallies together.
#include "bonded/bonded_term.h"

#include <cstring>

#include "atoms/raise_halt.h"
#include "atoms/route_kernels.h"
#include "bonded/member_positions.h"
#include "bonded/potentials/angles.h"
#include "bonded/potentials/bonds.h"
#include "bonded/potentials/torsions.h"
#include "force/add_sums.h"
#include "runtime/narrow.h"

namespace tessera {
namespace {

template <template <class> class Evaluator, class Force>
using MathOf = std::conditional_t<Evaluator<double>::needs_double, double, Force>;

struct BondedViews {
  AtomStore::View atoms;
  Topology::View topology;
  const EndPair<double>* end_pairs;
  int atom_types;
  Outputs outputs;
  CentroidVirial* centroid_virials;
  Halt* halt;
  Journal* journal;
};

template <template <class> class Evaluator, class Force, bool tallies>
struct BondedForces : BondedViews {
  using Real = MathOf<Evaluator, Force>;
  static constexpr int block_size = 128;
  static constexpr int size = Evaluator<Real>::members;
  using Result = Bonded<Real, size>;

  const Evaluator<Real>* coefficients;
  Vec4<Force>* force;

  TESSERA_DEVICE void add_centroid_virials(const Members& members, const Vec3<Real> (&at)[size],
                                           const Result& result) const {
    Vec3<Real> centroid{};
#pragma unroll
    for (int k = 0; k < size; ++k) centroid += at[k] * (Real{1} / size);
#pragma unroll
    for (int k = 0; k < size; ++k) {
      const Vec3d r = (at[k] - centroid).template as<double>();
      const Vec3d f = result.force[k].template as<double>();
      CentroidVirial& virial = centroid_virials[atoms.host_index[members.atom[k]]];
      atomic_add(&virial.upper, outer(r, f));
      atomic_add(&virial.lower, Vec3d{r.y * f.x, r.z * f.x, r.z * f.y});
    }
  }

  TESSERA_DEVICE Sums<Real> compute(int index) const {
    const Members members = load(topology.members + index);
    const Placement placement = load(topology.placements + index);
    if (placement.is_skipped()) return {};
    Vec3d exact[size];
    locate_members(atoms, members, placement, exact);
    Vec3<Real> at[size];
#pragma unroll
    for (int k = 0; k < size; ++k) at[k] = exact[k].template as<Real>();
    const Result result = load(coefficients + placement.type())(
        at, Group{members, atoms.charge, atoms.type, end_pairs, atom_types});

    if (result.warn) {
      post_notice(journal, Notice::Kind::long_fene_bond, atoms.id_of(members.atom[0]),
                  atoms.id_of(members.atom[1]), result.value);
      if (result.fatal) raise_halt(halt, HaltCause::broken_fene_bond, atoms.id_of(members.atom[0]));
    }
    Sums<Real> sums{result.energy, result.coulomb_energy, {}};
#pragma unroll
    for (int k = 0; k < size; ++k) {
      atomic_add(force + members.atom[k], result.force[k].template as<Force>());
      if (k > 0) sums.virial += outer(at[k], result.force[k]);
    }
    if constexpr (tallies) {
      if (outputs.request.per_atom()) {
        constexpr Real share = Real{1} / size;
#pragma unroll
        for (int k = 0; k < size; ++k) {
          add_atom_sums(outputs.atom_sums + members.atom[k],
                        (sums.energy + sums.coulomb_energy) * share, sums.virial * share);
        }
      }
      if (outputs.request.centroid_virial) add_centroid_virials(members, at, result);
    }
    return sums;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int index = thread.global_index();
    Sums<Real> sums{};
    if (index < topology.count) sums = compute(index);
    if constexpr (tallies) add_sums(thread, outputs.account, sums);
  }
};

}  // namespace

template <template <class> class Evaluator>
void BondedTermOf<Evaluator>::set_coefficients(const std::vector<Evaluator<double>>& coefficients) {
  if (coefficients.size() == uploaded_.size() &&
      std::memcmp(coefficients.data(), uploaded_.data(),
                  coefficients.size() * sizeof(coefficients[0])) == 0) {
    return;
  }
  coefficients_.reserve(coefficients.size());
  with_real(system_.precision, [&](auto zero) {
    using Real = MathOf<Evaluator, decltype(zero)>;
    const auto narrowed = narrow_each<Evaluator<Real>>(coefficients);
    system_.stream.copy_and_wait(coefficients_.template data<Real>(), narrowed.data(),
                                 narrowed.size() * sizeof(narrowed[0]));
  });
  uploaded_ = coefficients;
}

template <template <class> class Evaluator>
void BondedTermOf<Evaluator>::compute(Stream& stream, const Outputs& outputs) {
  if (!outputs.request.centroid_virial) return launch_groups(stream, outputs);
  centroid_virials_.zero(stream, system_.atoms.with_guests());
  launch_groups(stream, outputs);
  travel(stream, system_.halo.force_route(), Route::Direction::to_owners,
         TallyField<CentroidVirial>{centroid_virials_.data(), nullptr});
}

template <template <class> class Evaluator>
void BondedTermOf<Evaluator>::launch_groups(Stream& stream, const Outputs& outputs) {
  const BondedViews views{
      system_.atoms.view(),     topology_.view(),    end_pairs_.data(),     atom_types_, outputs,
      centroid_virials_.data(), system_.halt.data(), system_.journal.data()};
  if (views.topology.count == 0) return;
  system_.timer.time(stream, name_, [&] {
    with_real(system_.precision, [&](auto zero) {
      using Force = decltype(zero);
      const auto* table = coefficients_.template data<MathOf<Evaluator, Force>>();
      Vec4<Force>* force = system_.atoms.template force<Force>();
      if (outputs.request.any()) {
        launch_threads(stream, views.topology.count,
                       BondedForces<Evaluator, Force, true>{views, table, force});
      } else {
        launch_threads(stream, views.topology.count,
                       BondedForces<Evaluator, Force, false>{views, table, force});
      }
    });
  });
}

template class BondedTermOf<HarmonicBond>;
template class BondedTermOf<FeneBond>;
template class BondedTermOf<CharmmEndPair>;
template class BondedTermOf<HarmonicAngle>;
template class BondedTermOf<CharmmAngle>;
template class BondedTermOf<PeriodicTorsion>;
template class BondedTermOf<CosineSeries>;
template class BondedTermOf<CosineImproper>;
template class BondedTermOf<HarmonicImproper>;

}  // namespace tessera
