// The terms of all pairs within the cutoff, bonded or not. These alone have a float form.
#pragma once

#include "lib/pair/list_lane.h"
#include "lib/reaxff/bonded_inputs.h"

namespace tessera::reaxff {

// With the slope over the distance.
template <class Real>
struct PairEnergies {
  Real vdw, coulomb, slope;
};

// What a potential may ask about a pair.
template <class Real>
struct ListedPair {
  int atom, slot;
  int own_element, element;
  Real charges;
  Real r_sq, r, per_r;
};

// Bonded atoms repel each other with hundreds of kcal/mol/A, which their bond all but cancels. So
// in mixed precision a kernel in double takes them, and this share is left to the one in float. It
// rises gradually, so the two need not agree on which side of a distance a pair is.
template <class Real>
TESSERA_DEVICE Real float_share(const NonbondedType<Real>& type, Real r) {
  constexpr Real per_width = 2.5;
  return saturate(1 + (r - load(&type.always_bonded)) * per_width);
}

template <class Real>
struct ShieldedPairs {
  const NonbondedType<Real>* types;
  int elements;
  Real taper_start, per_taper_width;
  Real shield_power, per_shield_power;
  bool has_core;

  // In this form a float keeps its digits up to the cutoff.
  TESSERA_DEVICE Sloped<Real> taper(Real r) const {
    const Real x = (r - taper_start) * per_taper_width;
    const Real rest = 1 - x;
    const Real cube = rest * square(rest);
    return {cube * rest * (1 + x * (4 + x * (10 + 20 * x))),
            -140 * per_taper_width * cube * x * square(x)};
  }

  TESSERA_DEVICE Sloped<Real> vdw(const NonbondedType<Real>& type,
                                  const ListedPair<Real>& pair) const {
    const MorseWell<Real> well = load(&type.well);
    Sloped<Real> distance{pair.r, 1};
    if (shield_power != 0) {
      const Real power = std::exp2(shield_power * std::log2(pair.r));
      const Real sum = power + well.shield;
      distance.value = std::exp2(per_shield_power * std::log2(sum));
      distance.slope = distance.value * power * pair.per_r * reciprocal(sum);
    }
    const Real decay = std::exp(well.offset - well.rate * distance.value);
    const Real height = well.depth * decay;
    Sloped<Real> energy{height * (decay - 2),
                        2 * well.rate * height * (1 - decay) * distance.slope};
    if (!has_core) return energy;

    const NonbondedType<Real> all = load(&type);
    const Real core = all.core_height * std::exp(all.core_offset - all.core_rate * pair.r);
    const Real fifth = square(pair.r_sq) * pair.r;
    const Real per_sum = reciprocal(fifth * pair.r + all.dispersion_shield);
    const Real dispersion = all.dispersion * per_sum;
    return energy +
           Sloped<Real>{core - dispersion, 6 * fifth * per_sum * dispersion - all.core_rate * core};
  }

  TESSERA_DEVICE PairEnergies<Real> operator()(const ListedPair<Real>& pair) const {
    const NonbondedType<Real>& type = types[pair.own_element * elements + pair.element];
    const Real per_distance =
        reciprocal(std::cbrt(pair.r_sq * pair.r + load(&type.coulomb_shield)));
    const Real plain = static_cast<Real>(coulomb_constant) * pair.charges * per_distance;
    const Sloped<Real> coulomb{plain, -plain * pair.r_sq * per_distance * square(per_distance)};
    const Sloped<Real> well = vdw(type, pair);
    const Sloped<Real> fade = taper(pair.r);
    return {well.value * fade.value, plain * fade.value,
            ((well + coulomb) * fade).slope * pair.per_r};
  }
};

template <class Real>
struct TabulatedPairs {
  const NonbondedRow<Real>* table;
  int intervals;
  Real interval, per_interval;

  TESSERA_DEVICE PairEnergies<Real> operator()(const ListedPair<Real>& pair) const {
    const int high = max(pair.own_element, pair.element);
    const int part = high * (high + 1) / 2 + min(pair.own_element, pair.element);
    const int index = clamp(static_cast<int>(pair.r * per_interval), 1, intervals);
    const NonbondedRow<Real>& row = table[std::int64_t{part} * (intervals + 1) + index];
    const Real offset = pair.r - static_cast<Real>(index + 1) * interval;
    const auto at = [&](const Cubic<Real>& cubic) { return load(&cubic).at(offset).value; };
    return {at(row.vdw), at(row.coulomb) * pair.charges,
            at(row.vdw_slope) + at(row.coulomb_slope) * pair.charges};
  }
};

// ACKS2's kinetic energy, from the softness of each bond and the two effective potentials.
template <class Real>
struct SoftBonds {
  const NonbondedType<Real>* types;
  int elements;
  Real softness;
  const SlotInfo* info;
  const double* potentials;  // in store order

  TESSERA_DEVICE PairEnergies<Real> operator()(const ListedPair<Real>& pair) const {
    const Real range = load(&types[pair.own_element * elements + pair.element].softness_range);
    if (pair.r >= range || softness <= 0) return {};
    const Real x = pair.r / range;
    const Real rest = 1 - x;
    const double difference =
        load(potentials + pair.atom) - load(potentials + load(&info[pair.slot].source));
    const Real common = static_cast<Real>(-electron_volt / 2 * square(difference)) * softness * x *
                        square(x) * rest * square(square(rest));
    return {0, common * rest, 3 * common * (1 - 3 * x) * square(pair.per_r)};
  }
};

// An atom's lanes share its list, and each pair is computed from both sides.
template <class Real, template <class> class Potential, bool tallies>
struct NonbondedPairs {
  static constexpr int block_size = 128;
  static constexpr bool leaves_bonds =
      std::is_same_v<Real, float> && !std::is_same_v<Potential<Real>, SoftBonds<Real>>;

  Potential<Real> potential;
  int atoms;
  Real cutoff_sq;
  AtomList::View list;
  PairAtoms::View<Real> slots;
  const int* element_of_type;
  const NonbondedType<Real>* types;
  int elements;
  Vec4<Real>* forces;
  Outputs outputs;

  TESSERA_DEVICE int element_of(int slot) const {
    return load(element_of_type + load(&slots.info[slot].type));
  }

  TESSERA_DEVICE LaneTotals<Real> sum_pairs(const ListLane& lane) const {
    const PairAtom<Real> own = load(slots.atoms + lane.atom);
    const int own_element = element_of(lane.atom);
    LaneTotals<Real> totals{};
    lane.for_each_batch(list, lane.batches(list), [&](const NeighborBatch& neighbors) {
#pragma unroll
      for (const Neighbor neighbor : neighbors.entry) {
        const int slot = neighbor.slot();
        const PairAtom<Real> other = load(slots.atoms + slot);
        const Vec3<Real> d = other.relative_to(own, slots.resolution);
        const bool acts = slot != lane.atom && norm_sq(d) <= cutoff_sq;
        const Real r_sq = acts ? norm_sq(d) : cutoff_sq;
        const Real per_r = inverse_sqrt(r_sq);
        const int element = element_of(slot);
        const PairEnergies<Real> pair =
            potential({lane.atom, slot, own_element, element, own.charge * other.charge, r_sq,
                       r_sq * per_r, per_r});
        Real share = acts ? 1 : 0;
        if constexpr (leaves_bonds)
          share *= float_share(types[own_element * elements + element], r_sq * per_r);
        const Vec3<Real> force = d * (share * pair.slope);
        totals.force += force;
        if constexpr (tallies)
          totals.sums += {share * pair.vdw, share * pair.coulomb, outer(d, -force)};
      }
    });
    return totals;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const ListLane lane(thread, block_size, list);
    const bool active = lane.atom < atoms;
    const LaneTotals<Real> totals = active ? sum_pairs(lane) : LaneTotals<Real>{};
    lane.add_results<tallies>(thread, active, totals.force, totals.sums, forces, outputs);
  }
};

// What the kernel in float leaves. A team takes an owned atom, and half of each of its bonds.
template <class Potential>
struct BondedPairs : BondedInputs {
  Potential potential;
  const NonbondedType<double>* types;
  const double* charges;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Team team(thread, net.sites, net.slots.owned);
    TermSink sink = this->sink();
    Sums<double> sums{};
    Vec3d force{};
    team.for_each_bond([&](int index) {
      const Bond bond = load(net.bonds + index);
      const double r_sq = norm_sq(bond.vector);
      const double per_r = inverse_sqrt(r_sq);
      const double share =
          1 - float_share(types[net.tables.index(team.site.element, bond.element)], r_sq * per_r);
      const double product =
          load(charges + team.index) * load(charges + load(&net.slots.info[bond.site].source));
      const PairEnergies<double> pair =
          potential({team.index, bond.site, team.site.element, bond.element, product, r_sq,
                     r_sq * per_r, per_r});
      force += bond.vector * (share * pair.slope);
      sums += {share / 2 * pair.vdw, share / 2 * pair.coulomb,
               outer(bond.vector, bond.vector * (-share / 2 * pair.slope))};
    });
    force = warp_sum<Team::size>(thread, force);
    if (team.leads()) sink.push(team.index, force);
    if (!sink.tallies()) return;
    if (team.is_active())
      sink.tally({team.index, team.index}, sums.energy + sums.coulomb_energy, sums.virial);
    add_sums(thread, outputs.accumulator, sums, outputs.scale);
  }
};

}  // namespace tessera::reaxff
