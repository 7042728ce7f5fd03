// One thread packs one slot's dipole. In the pair kernel each atom has 1 to 32 lanes, which share
// its neighbours. Every pair is computed from both sides, so a lane sums only the force and the
// field at its own atom, and the torque is one product at the end. A pair with a large atom has one
// thread, which finds the field at both ends.
#include "lib/dipole/dipoles.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/particle_fields.h"
#include "lib/pair/large_sums.h"
#include "lib/pair/list_lane.h"
#include "lib/pair/remote_values.h"

namespace tessera {
namespace {

template <class Real>
struct PackDipoles {
  Slots::View slots;
  const Vec4<double>* dipoles;
  SlotDipole<Real>* packed;

  TESSERA_DEVICE void operator()(int slot) const {
    if (slot >= slots.owned + load(&slots.state->ghosts)) return;
    const SlotInfo info = load(slots.info + slot);
    packed[slot] = {load(dipoles + info.source).xyz.as<Real>(), info.type};
  }
};

template <class Real, class Screen, bool tallies>
struct DipolePairs {
  static constexpr int block_size = 128;
  static constexpr int batch = NeighborBatch::size;

  int types;
  Real coulomb_constant;
  Screen screen;
  const DipoleCoefficients<Real>* coefficients;
  SpecialWeights<Real> weights;
  AtomList::View list;
  PairAtoms::View<Real> slots;
  const SlotDipole<Real>* dipoles;
  MovingAtoms<Real> atoms;
  Outputs outputs;

  struct Multipole {
    Real charge;
    Vec3<Real> moment;
  };

  struct Totals : LaneTotals<Real> {
    Vec3<Real> field;  // over the Coulomb constant
  };

  // Returns the force. `own` includes the Coulomb constant.
  static TESSERA_DEVICE Vec3<Real> add_electric(const Multipole& own, const Multipole& other,
                                                Vec3<Real> d, Distance<Real> r,
                                                const Screening<Real>& s, Totals& total) {
    const Vec3<Real> n = d * r.inverse;
    const Vec3<Real> a = own.moment * r.inverse;
    const Vec3<Real> b = other.moment * r.inverse;
    const Real a_along = dot(a, n);
    const Real b_along = dot(b, n);
    const auto sum_terms = [&](const Real* factors) {
      return factors[0] * own.charge * other.charge +
             factors[1] * (own.charge * b_along - other.charge * a_along) + factors[2] * dot(a, b) -
             factors[3] * a_along * b_along;
    };
    if constexpr (tallies) total.sums.coulomb_energy += sum_terms(s.energy) * r.inverse;
    const Real radial_field = s.energy[1] * other.charge + s.energy[3] * b_along;
    total.field += (n * radial_field - b * s.energy[2]) * r.inverse_squared;
    return (n * sum_terms(s.force) + a * radial_field +
            b * (s.energy[3] * a_along - s.energy[1] * own.charge)) *
           r.inverse_squared;
  }

  TESSERA_DEVICE void add_pair(const Multipole& own, const Multipole& other, Vec3<Real> d,
                               const DipoleCoefficients<Real>& c, PairKind kind,
                               Totals& total) const {
    const auto special = static_cast<unsigned>(kind) % 4;
    const auto r = Distance<Real>::from_squared(norm_sq(d));
    const Interaction<Real> plain = LennardJones<Real>{}(r, c.vdw);
    const Interaction<Real> shifted{plain.force_over_r - c.vdw_shift,
                                    plain.energy + c.vdw_shift * r.squared / 2};
    const Real weight = weights.vdw[special];
    const Interaction<Real> vdw =
        (shifted * weight).only_if(r.squared < c.vdw.cutoff_sq && weight != 0);
    Vec3<Real> force = d * vdw.force_over_r;
    if (r.squared < c.coulomb_cutoff_sq) {
      const Screening<Real> s = screen(r.value(), c, weights.coulomb[special] * c.coulomb_scale);
      force += add_electric(own, other, d, r, s, total);
    }
    total.force += force;
    if constexpr (tallies) {
      total.sums.energy += vdw.energy;
      total.sums.virial += outer(d, force);
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const ListLane lane(thread, block_size, list);
    const bool active = lane.atom < atoms.count;
    Totals total{};
    Multipole own{};
    if (active) {
      const PairAtom<Real> centre = load(slots.atoms + lane.atom);
      const SlotDipole<Real> dipole = load(dipoles + lane.atom);
      own = {centre.charge * coulomb_constant, dipole.moment * coulomb_constant};
      const DipoleCoefficients<Real>* row = coefficients + dipole.type * types;
      lane.for_each_batch(list, lane.batches(list), [&](const NeighborBatch& neighbors) {
        PairAtom<Real> atom[batch];
        SlotDipole<Real> other[batch];
#pragma unroll
        for (int k = 0; k < batch; ++k) {
          atom[k] = load(slots.atoms + neighbors.entry[k].slot());
          other[k] = load(dipoles + neighbors.entry[k].slot());
        }
#pragma unroll
        for (int k = 0; k < batch; ++k) {
          const Neighbor neighbor = neighbors.entry[k];
          // The list is padded with the atom itself.
          if (neighbor.bits == static_cast<std::uint32_t>(lane.atom)) continue;
          add_pair(own, {atom[k].charge, other[k].moment},
                   centre.relative_to(atom[k], slots.resolution), load(row + other[k].type),
                   neighbor.kind(), total);
        }
      });
    }
    lane.add_results<tallies>(thread, active, total.force, total.sums, atoms.force, outputs);
    const Vec3<Real> torque = cross(own.moment, lane.sum_over_atom(thread, total.field));
    if (!active || lane.share != 0) return;
    atomic_add(atoms.rotors.torque + load(atoms.host_index + lane.atom),
               torque.template as<double>() * outputs.scale);
  }
};

template <class Real, class Screen>
struct LargeDipolePairs {
  using Pairs = DipolePairs<Real, Screen, true>;
  static constexpr int block_size = 128;

  Pairs pairs;
  typename LargeSums<Real>::View large;

  // Returns the torque on `slot`.
  TESSERA_DEVICE Vec3<Real> add_side(int slot, int other_slot, PairKind kind,
                                     typename Pairs::Totals& total) const {
    const PairAtom<Real> own = load(pairs.slots.atoms + slot);
    const PairAtom<Real> other = load(pairs.slots.atoms + other_slot);
    const SlotDipole<Real> own_dipole = load(pairs.dipoles + slot);
    const SlotDipole<Real> other_dipole = load(pairs.dipoles + other_slot);
    const Vec3<Real> moment = own_dipole.moment * pairs.coulomb_constant;
    pairs.add_pair(
        {own.charge * pairs.coulomb_constant, moment}, {other.charge, other_dipole.moment},
        own.relative_to(other, pairs.slots.resolution),
        load(pairs.coefficients + own_dipole.type * pairs.types + other_dipole.type), kind, total);
    return cross(moment, total.field);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    large.template add_pair<true>(thread, pairs.outputs, [&](SlotPair pair) {
      typename Pairs::Totals first{};
      typename Pairs::Totals second{};
      const Vec3<Real> on_first =
          add_side(pair.first, pair.second.slot(), pair.second.kind(), first);
      const Vec3<Real> on_second =
          add_side(pair.second.slot(), pair.first, pair.second.kind(), second);
      return LargePairResult<Real>{{first.force, first.sums}, on_first, on_second};
    });
  }
};

template <class Real>
struct AddTorques {
  AtomStore::View atoms;
  const Vec4<Real>* torques;
  double scale;

  TESSERA_DEVICE void operator()(int atom) const {
    const Vec4<Real> torque = load(torques + atom);
    atomic_add(atoms.rotors.torque + load(atoms.host_index + atom),
               torque.xyz.template as<double>() * scale);
  }
};

// Runs a dipole style: gives each slot its dipole, then computes the pairs.
template <class Real, class Screen>
class DipoleKernels final : public PairKernels {
 public:
  DipoleKernels(System& system, const DipoleParameters& parameters, Screen screen,
                RealBuffer<SlotDipole>& dipoles)
      : system_(system),
        types_(parameters.types),
        coulomb_constant_(static_cast<Real>(parameters.coulomb_constant)),
        screen_(screen),
        coefficients_(system, parameters.pairs),
        dipoles_(dipoles),
        large_sums_(system) {}

  void reserve(const AtomList& /*list*/) override {
    dipoles_.reserve(system_.slots.capacity());
    large_sums_.reserve();
  }

  // All pairs wait for the dipoles of the remote atoms.
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    if (outputs.part == Part::interior) return;
    const AtomStore& atoms = system_.atoms;
    SlotDipole<Real>* packed = dipoles_.data<Real>();
    send_to_remotes(stream, system_, system_.halo.position_route(), atoms.data(field::dipole));
    for_each(stream, system_.slots.capacity(),
             PackDipoles<Real>{system_.slots.view(), atoms.data(field::dipole), packed});
    with_tallies<Real>(outputs.request, [&](auto tallies) {
      launch_threads(stream, std::int64_t{atoms.count()} * list.view().lanes(),
                     pairs<decltype(tallies)::value>(list.view(), weights, outputs));
    });
  }

  bool takes_large_pairs() const override { return true; }

  void compute_large(Stream& stream, const LargePairs& list, const SpecialWeights<double>& weights,
                     const Outputs& outputs) const override {
    const Vec4<Real>* torques = large_sums_.template sum<LargeDipolePairs<Real, Screen>>(
        stream, list, pairs<true>({}, weights, outputs));
    const AtomStore::View atoms = system_.atoms.view();
    for_each(stream, atoms.count, AddTorques<Real>{atoms, torques, outputs.scale});
  }

 private:
  template <bool tallies>
  DipolePairs<Real, Screen, tallies> pairs(const AtomList::View& list,
                                           const SpecialWeights<double>& weights,
                                           const Outputs& outputs) const {
    return {types_,
            coulomb_constant_,
            screen_,
            coefficients_.data(),
            narrow<SpecialWeights<Real>>(weights),
            list,
            system_.pair_atoms.view<Real>(system_.slots),
            dipoles_.data<Real>(),
            {system_.atoms.view(), system_.atoms.force<Real>()},
            outputs};
  }

  System& system_;
  int types_;
  Real coulomb_constant_;
  Screen screen_;
  CoefficientBuffer<DipoleCoefficients<Real>> coefficients_;
  RealBuffer<SlotDipole>& dipoles_;
  LargeSums<Real> large_sums_;
};

template <template <class> class Screen>
std::unique_ptr<PairKernels> make_kernels(System& system, const DipoleParameters& parameters,
                                          const Screen<double>& screen,
                                          RealBuffer<SlotDipole>& dipoles) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    using Real = decltype(zero);
    return std::make_unique<DipoleKernels<Real, Screen<Real>>>(
        system, parameters, narrow<Screen<Real>>(screen), dipoles);
  });
}

}  // namespace

std::unique_ptr<PairKernels> make_dipole_kernels(System& system, const DipoleParameters& parameters,
                                                 RealBuffer<SlotDipole>& dipoles) {
  return std::visit(
      [&](const auto& screen) { return make_kernels(system, parameters, screen, dipoles); },
      parameters.screening);
}

}  // namespace tessera
