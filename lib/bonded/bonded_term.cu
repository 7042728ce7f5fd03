// A thread computes one bond, angle or torsion at a time. A warp sums its energies and virials.
#include "lib/bonded/bonded_term.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/atoms/route_kernels.h"
#include "lib/bonded/group_loop.h"
#include "lib/bonded/member_dipoles.h"
#include "lib/bonded/member_positions.h"
#include "lib/bonded/potentials/angles.h"
#include "lib/bonded/potentials/bonds.h"
#include "lib/bonded/potentials/class2.h"
#include "lib/bonded/potentials/dipole_angle.h"
#include "lib/bonded/potentials/impropers.h"
#include "lib/bonded/potentials/inversion.h"
#include "lib/bonded/potentials/tables.h"
#include "lib/bonded/potentials/torsion_map.h"
#include "lib/bonded/potentials/torsions.h"

namespace tessera {
namespace {

template <template <class> class Evaluator, class Force>
using MathOf = std::conditional_t<Evaluator<double>::needs_double, double, Force>;

struct BondedViews {
  static constexpr int block_size = bonded_block_size;

  AtomStore::View atoms;
  Topology::View topology;
  int rows_per_type;
  Outputs outputs;
  CentroidVirial* centroid_virials;
  Interrupt* interrupt;
  StepLog* step_log;
  MemberDipoles dipoles;
};

template <template <class> class Evaluator, class Force, bool tallies>
struct BondedForces : BondedViews {
  using Real = MathOf<Evaluator, Force>;
  static constexpr int size = Evaluator<Real>::members;
  using Result = Bonded<Real, size>;
  using Row = RowOf<Evaluator<Real>>;

  const Evaluator<Real>* coefficients;
  const Row* rows;
  Vec4<Force>* force;

  TESSERA_DEVICE void add_centroid_virials(const int (&member)[size], const Vec3<Real> (&at)[size],
                                           const Result& result) const {
    Vec3<Real> centroid{};
#pragma unroll
    for (int k = 0; k < size; ++k) centroid += at[k] * (Real{1} / size);
#pragma unroll
    for (int k = 0; k < size; ++k) {
      const Vec3d r = (at[k] - centroid).template as<double>();
      const Vec3d f = result.force[k].template as<double>();
      CentroidVirial& virial = centroid_virials[atoms.host_index[member[k]]];
      atomic_add(&virial.upper, outer(r, f));
      atomic_add(&virial.lower, Vec3d{r.y * f.x, r.z * f.x, r.z * f.y});
    }
  }

  // Turns three thirds of a tally into two halves.
  TESSERA_DEVICE void move_to_ends(const int (&member)[size], Real energy,
                                   const Tensor<Real>& virial) const {
#pragma unroll
    for (int k = 0; k < size; ++k) {
      const Real change = k == 1 ? Real{-1} / 3 : Real{1} / 6;
      add_atom_sums(outputs.atom_sums + member[k], energy * change, virial * change);
    }
  }

  TESSERA_DEVICE auto evaluate(int type, const int (&member)[size],
                               const Vec3<Real> (&at)[size]) const {
    const Evaluator<Real> evaluator = load(coefficients + type);
    if constexpr (turns_dipole<Evaluator<Real>>) {
      const auto result = evaluator(at, dipoles.direction(member[0]).template as<Real>());
      dipoles.add_torque(load(atoms.host_index + member[0]), result.torque.template as<double>());
      return result;
    } else {
      const Group group{member, atoms.charge, atoms.type, atoms.id, atoms.box};
      return evaluator(at, GroupWithRows<Row>{group, rows + type * rows_per_type});
    }
  }

  TESSERA_DEVICE Sums<Real> compute(int index) const {
    int member[size];
    Vec3d exact[size];
    const Placement placement = locate_group(atoms, topology, index, member, exact);
    if (placement.is_skipped()) return {};
    if constexpr (takes_nearest_links<Evaluator<Real>>) {
#pragma unroll
      for (int k = 1; k < size; ++k)
        exact[k] = exact[k - 1] + nearest_image(*atoms.box, exact[k] - exact[k - 1]);
    }
    Vec3<Real> at[size];
#pragma unroll
    for (int k = 0; k < size; ++k) at[k] = exact[k].template as<Real>();
    auto result = evaluate(placement.type(), member, at);

    if (result.warn) {
      post_warning(step_log, KernelWarning::Kind::long_fene_bond, atoms.id[member[0]],
                   atoms.id[member[1]], result.value);
    }
    if (result.failure != InterruptCause::none)
      raise_interrupt(interrupt, result.failure, atoms.id[member[0]]);
    Sums<Real> sums{result.energy, result.coulomb_energy, {}};
#pragma unroll
    for (int k = 0; k < size; ++k) {
      atomic_add(force + member[k], result.force[k].template as<Force>());
      if (k > 0) sums.virial += outer(at[k], result.force[k]);
    }
    if constexpr (tallies) {
      if (outputs.request.per_atom()) {
        constexpr Real share = Real{1} / size;
#pragma unroll
        for (int k = 0; k < size; ++k) {
          add_atom_sums(outputs.atom_sums + member[k], (sums.energy + sums.coulomb_energy) * share,
                        sums.virial * share);
        }
        if constexpr (std::is_same_v<decltype(result), BondedWithEnds<Real>>)
          move_to_ends(member, result.end_energy, outer(at[2], result.end_force));
      }
      if constexpr (size == 3 || size == 4) {
        if (outputs.request.centroid_virial) add_centroid_virials(member, at, result);
      }
    }
    return sums;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    compute_groups<tallies>(thread, *this, topology.count / entries_of(size));
  }
};

}  // namespace

template <template <class> class Evaluator>
void BondedTerm<Evaluator>::set_coefficients(const std::vector<Evaluator<double>>& coefficients) {
  coefficients_.set<Evaluator<MathOf<Evaluator, float>>>(system_.stream, coefficients);
}

template <template <class> class Evaluator>
void BondedTerm<Evaluator>::set_rows(const std::vector<Row>& rows, int rows_per_type) {
  rows_per_type_ = rows_per_type;
  rows_.set<RowOf<Evaluator<MathOf<Evaluator, float>>>>(system_.stream, rows);
}

// Torques are added in turn with the pair terms', whose routes they share on several ranks.
template <template <class> class Evaluator>
Track BondedTerm<Evaluator>::track() const {
  return turns_dipole<Evaluator<double>> ? Track::main : Track::bonded;
}

template <template <class> class Evaluator>
void BondedTerm<Evaluator>::reserve() {
  topology_.reserve();
  reserve_centroid_virials();
  if (turns_dipole<Evaluator<double>>)
    remote_torques_.reserve(system_.atoms.with_remotes() - system_.atoms.count());
}

template <template <class> class Evaluator>
void BondedTerm<Evaluator>::compute(Stream& stream, const Outputs& outputs) {
  constexpr int members = Evaluator<double>::members;
  constexpr bool has_torques = turns_dipole<Evaluator<double>>;
  const bool has_centroids = outputs.request.centroid_virial && (members == 3 || members == 4);
  CentroidVirial* virials = has_centroids ? cleared_centroid_virials(stream) : nullptr;
  const auto dipoles = MemberDipoles::of(system_.atoms, remote_torques_.data());
  if (has_torques) dipoles.prepare_remotes(stream, system_);
  launch_groups(stream, outputs, virials, dipoles);
  if (has_torques) dipoles.return_torques(stream, system_);
  if (!has_centroids) return;
  travel(stream, system_.halo.force_route(), Route::Direction::to_owners,
         TallyField<CentroidVirial>{virials, nullptr});
}

template <template <class> class Evaluator>
void BondedTerm<Evaluator>::launch_groups(Stream& stream, const Outputs& outputs,
                                          CentroidVirial* centroid_virials,
                                          const MemberDipoles& dipoles) {
  const BondedViews views{
      system_.atoms.view(), topology_.view(),         rows_per_type_,          outputs,
      centroid_virials,     system_.interrupt.data(), system_.step_log.data(), dipoles};
  const int count = views.topology.count / entries_of(Evaluator<double>::members);
  if (count == 0) return;
  const int blocks = blocks_for_groups(system_, stream, count);
  system_.timer.time(stream, name_, [&] {
    with_real(system_.precision, [&](auto zero) {
      using Force = decltype(zero);
      using Real = MathOf<Evaluator, Force>;
      const auto* table = coefficients_.data<Real, Evaluator<Real>>();
      const auto* rows = rows_.data<Real, RowOf<Evaluator<Real>>>();
      Vec4<Force>* force = system_.atoms.template force<Force>();
      if (outputs.request.any()) {
        launch(stream, blocks, BondedForces<Evaluator, Force, true>{views, table, rows, force});
      } else {
        launch(stream, blocks, BondedForces<Evaluator, Force, false>{views, table, rows, force});
      }
    });
  });
}

template class BondedTerm<HarmonicBond>;
template class BondedTerm<QuarticBond>;
template class BondedTerm<MorseBond>;
template class BondedTerm<NonlinearBond>;
template class BondedTerm<FeneBond>;
template class BondedTerm<ShiftedFeneBond>;
template class BondedTerm<MieFeneBond>;
template class BondedTerm<CutBond>;
template class BondedTerm<QuarticExpBond>;
template class BondedTerm<GaussianBond>;
template class BondedTerm<RestrainedBond>;
template class BondedTerm<TableBond>;
template class BondedTerm<CharmmEndPair>;
template class BondedTerm<HarmonicAngle>;
template class BondedTerm<CharmmAngle>;
template class BondedTerm<CosineAngle>;
template class BondedTerm<PeriodicAngle>;
template class BondedTerm<Class2Angle>;
template class BondedTerm<Class2P6Angle>;
template class BondedTerm<Class2xeAngle>;
template class BondedTerm<PolynomialAngle>;
template class BondedTerm<CosineDeltaAngle>;
template class BondedTerm<ShiftedCosineAngle>;
template class BondedTerm<RestrictedAngle>;
template class BondedTerm<WaveAngle>;
template class BondedTerm<GaussianAngle>;
template class BondedTerm<MeltableAngle>;
template class BondedTerm<SpicaAngle>;
template class BondedTerm<TableAngle>;
template class BondedTerm<DipoleAngle>;
template class BondedTerm<PeriodicTorsion>;
template class BondedTerm<FourierTorsion>;
template class BondedTerm<PolynomialTorsion>;
template class BondedTerm<CosineSeries>;
template class BondedTerm<Class2Torsion>;
template class BondedTerm<Class2xeTorsion>;
template class BondedTerm<ShiftedCosineTorsion>;
template class BondedTerm<RestrictedTorsion>;
template class BondedTerm<HelixTorsion>;
template class BondedTerm<QuadraticTorsion>;
template class BondedTerm<SphericalTorsion>;
template class BondedTerm<TableTorsion>;
template class BondedTerm<FadedTableTorsion>;
template class BondedTerm<CosineImproper>;
template class BondedTerm<HarmonicImproper>;
template class BondedTerm<Class2Improper>;
template class BondedTerm<Inversion>;
template class BondedTerm<HarmonicInversion>;
template class BondedTerm<HeightImproper>;
template class BondedTerm<RingImproper>;
template class BondedTerm<SkewImproper>;
template class BondedTerm<TorsionMap>;

}  // namespace tessera
