// A thread takes one bond at a time, in double. One kernel breaks it, or adds its force less that
// of its pair. The other runs only for tallies, since the pair's belong to the pair style.
#include "lib/bonded/breakable_bond_term.h"

#include "lib/bonded/group_loop.h"
#include "lib/bonded/member_positions.h"

namespace tessera {
namespace {

struct Bond {
  int member[2];
  Vec3d at[2];
  BreakableBond<double> coefficients;

  TESSERA_DEVICE bool is_overstretched() const {
    return norm_sq(at[1]) > square(coefficients.well.centre);
  }
  TESSERA_DEVICE Distance<double> length() const {
    return Distance<double>::from_squared(norm_sq(at[1]));
  }

  // The core has the same size in all unit systems, as on the CPU.
  TESSERA_DEVICE Interaction<double> own_interaction() const {
    constexpr double cube_root_of_two = 1.25992104989487316477;
    const Distance<double> r = length();
    const Interaction<double> core = LennardJones<double>{}(r, {4, 1, cube_root_of_two, -1});
    const CurvePoint<double> well = coefficients.well(r.value());
    return {core.force_over_r - well.slope * r.inverse,
            core.energy + well.energy + coefficients.offset};
  }
};

struct BondViews {
  static constexpr int block_size = bonded_block_size;

  AtomStore::View atoms;
  Topology::View topology;
  int atom_types;
  Outputs outputs;
  const BreakableBond<double>* coefficients;
  const BreakableBondTerm::Pair* pairs;

  // Returns false if this rank does not compute it.
  TESSERA_DEVICE bool find(int index, Bond& bond) const {
    const Placement placement = locate_group(atoms, topology, index, bond.member, bond.at);
    if (placement.is_skipped()) return false;
    bond.coefficients = load(coefficients + placement.type());
    return true;
  }

  TESSERA_DEVICE Interaction<double> subtracted_pair(const Bond& bond) const {
    const int types =
        load(atoms.type + bond.member[0]) * atom_types + load(atoms.type + bond.member[1]);
    return LennardJones<double>{}(bond.length(), load(pairs + types)) * -1.0;
  }

  TESSERA_DEVICE Sums<double> tally(const Bond& bond, Interaction<double> part) const {
    const Sums<double> sums{part.energy, 0, outer(bond.at[1], bond.at[1] * part.force_over_r)};
    if (outputs.request.per_atom()) {
      for (const int atom : bond.member)
        add_atom_sums(outputs.atom_sums + atom, sums.energy, sums.virial, 0.5);
    }
    return sums;
  }
};

struct Breaks {
  Topology::Remover topology;
  BrokenBond* list;
  int* count;
  int* any;  // on the host

  TESSERA_DEVICE void add(int index, int holder_id, int partner_id) const {
    list[atomic_add(count, 1)] = {holder_id, partner_id, topology.holdings[index].type};
    topology.remove(index);
    *any = 1;
  }
};

template <class Force, bool tallies>
struct BondForces : BondViews {
  Breaks breaks;
  Vec4<Force>* force;

  TESSERA_DEVICE Sums<double> compute(int index) const {
    Bond bond;
    if (!find(index, bond)) return {};
    if (bond.is_overstretched()) {
      breaks.add(index, atoms.id[bond.member[0]], atoms.id[bond.member[1]]);
      return {};
    }
    const Interaction<double> own = bond.own_interaction();
    const Vec3d push = bond.at[1] * (own.force_over_r + subtracted_pair(bond).force_over_r);
    atomic_add(force + bond.member[0], -push.as<Force>());
    atomic_add(force + bond.member[1], push.as<Force>());
    if constexpr (tallies) return tally(bond, own);
    return {};
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    compute_groups<tallies>(thread, *this, topology.count);
  }
};

// It may run before the kernel that breaks the bonds.
struct TallyPairs : BondViews {
  TESSERA_DEVICE Sums<double> compute(int index) const {
    Bond bond;
    if (!find(index, bond) || bond.is_overstretched()) return {};
    return tally(bond, subtracted_pair(bond));
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    compute_groups</*tallies=*/true>(thread, *this, topology.count);
  }
};

}  // namespace

BreakableBondTerm::BreakableBondTerm(System& system, const char* name)
    : ForceTerm(system),
      name_(name),
      topology_(system, name, TopologyKind::forces),
      coefficients_(system.device, name),
      pairs_(system.device, name),
      broken_(system.device, name),
      broken_count_(system.device, name, 1),
      any_broken_(system.device, 1),
      pair_tallies_(*this) {
  broken_count_.zero(system.stream, 1);
  any_broken_[0] = 0;
}

void BreakableBondTerm::set_coefficients(const std::vector<BreakableBond<double>>& coefficients) {
  coefficients_.set<BreakableBond<double>>(system_.stream, coefficients);
}

void BreakableBondTerm::set_pairs(const std::vector<Pair>& pairs, int atom_types) {
  atom_types_ = atom_types;
  pairs_.set<Pair>(system_.stream, pairs);
}

std::vector<BrokenBond> BreakableBondTerm::take_broken() {
  if (std::exchange(any_broken_[0], 0) == 0) return {};
  Stream& stream = system_.stream;
  const int count = broken_count_.download(stream, 1)[0];
  broken_count_.zero(stream, 1);
  return broken_.download(stream, count);
}

// The list has room for all bonds, so it cannot overflow.
void BreakableBondTerm::reserve() {
  topology_.reserve();
  broken_.grow(system_.stream, topology_.view().count);
}

template <class Kernel, class... Extras>
void BreakableBondTerm::launch_bonds(Stream& stream, const Outputs& outputs, Extras... extras) {
  const BondViews views{system_.atoms.view(),
                        topology_.view(),
                        atom_types_,
                        outputs,
                        coefficients_.data<double, BreakableBond<double>>(),
                        pairs_.data<double, Pair>()};
  const int count = views.topology.count;
  if (count == 0) return;
  system_.timer.time(stream, name_, [&] {
    launch(stream, blocks_for_groups(system_, stream, count), Kernel{views, extras...});
  });
}

void BreakableBondTerm::compute(Stream& stream, const Outputs& outputs) {
  const Breaks breaks{topology_.remover(), broken_.data(), broken_count_.data(),
                      any_broken_.data()};
  with_real(system_.precision, [&](auto zero) {
    using Force = decltype(zero);
    Vec4<Force>* force = system_.atoms.force<Force>();
    outputs.request.any() ? launch_bonds<BondForces<Force, true>>(stream, outputs, breaks, force)
                          : launch_bonds<BondForces<Force, false>>(stream, outputs, breaks, force);
  });
}

void BreakableBondTerm::PairTallies::compute(Stream& stream, const Outputs& outputs) {
  if (outputs.request.any()) bonds_.launch_bonds<TallyPairs>(stream, outputs);
}

}  // namespace tessera
