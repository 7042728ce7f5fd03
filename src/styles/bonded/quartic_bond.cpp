#include "src/styles/bonded/quartic_bond.h"

#include <numeric>

#include "neighbor.h"
#include "src/core/force_styles.h"
#include "src/core/moved_ghosts.h"
#include "src/styles/bonded/tallied_to_pair.h"
#include "src/styles/pair/lennard_jones_styles.h"

namespace tessera {
namespace {

using LAMMPS_NS::LAMMPS;

// Null unless the pair style is lj/cut, and on the device.
const LjCut* device_lennard_jones(const LAMMPS& lmp) {
  return dynamic_cast<const LjCut*>(on_device(lmp.force->pair));
}

// Whether the pair of any two bonded types is much stronger than the bond's own core, and so than
// the net forces. Up to this ratio their error stays within that of mixed precision.
bool has_strong_pairs(const LAMMPS& lmp, const LjCut& pair) {
  constexpr double most_over_core = 4;
  const LAMMPS_NS::Atom& atom = *lmp.atom;
  std::vector<int> bonded(atom.ntypes + 1);
  for (int i = 0; i < atom.nlocal; ++i)
    bonded[atom.type[i]] |= atom.num_bond[i] + atom.nspecial[i][0] > 0 ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, bonded.data(), atom.ntypes + 1, MPI_INT, MPI_MAX, lmp.world);
  for (int i = 1; i <= atom.ntypes; ++i) {
    for (int j = i; bonded[i] != 0 && j <= atom.ntypes; ++j) {
      const BreakableBondTerm::Pair of = pair.vdw_coefficients(i, j);
      const double sigma_6 = square(of.sigma_sq) * of.sigma_sq;
      const double strength = std::fabs(of.four_epsilon) / 4 * max(sigma_6, square(sigma_6));
      if (bonded[j] != 0 && strength > most_over_core) return true;
    }
  }
  return false;
}

std::vector<BrokenBond> of_all_ranks(Communicator& ranks, const std::vector<BrokenBond>& mine,
                                     MPI_Comm world) {
  constexpr int words = sizeof(BrokenBond) / sizeof(int);
  const std::vector<int> counts = ranks.gather(words * static_cast<int>(mine.size()));
  std::vector<int> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<BrokenBond> all(starts.back() / words);
  if (all.empty()) return all;
  MPI_Allgatherv(mine.data(), counts[ranks.me()], MPI_INT, all.data(), counts.data(), starts.data(),
                 MPI_INT, world);
  return all;
}

// Sets the type to zero in this atom's copy of a bond, and in its rows of LAMMPS's list, which is
// in the order of the atoms.
void mark_broken(const LAMMPS& lmp, int id, int partner_id, int type) {
  LAMMPS_NS::Atom& atom = *lmp.atom;
  const int i = atom.map(id);
  if (i < 0 || i >= atom.nlocal) return;
  for (int k = 0; k < atom.num_bond[i]; ++k) {
    if (atom.bond_atom[i][k] == partner_id && atom.bond_type[i][k] == type)
      atom.bond_type[i][k] = 0;
  }
  int** const first = lmp.neighbor->bondlist;
  int** const end = first + lmp.neighbor->nbondlist;
  const auto is_earlier = [i](const int* row) { return row[0] < i; };
  for (int** row = std::partition_point(first, end, is_earlier); row != end && **row == i; ++row) {
    if (atom.tag[(*row)[1]] == partner_id && (*row)[2] == type) (*row)[2] = 0;
  }
}

}  // namespace

// Sends the pair style's coefficients whenever its own kernels get new ones, and takes the tallies.
class BondQuartic::SubtractedPairs final : public TalliedToPair {
 public:
  SubtractedPairs(LAMMPS* lmp, BreakableBondTerm& bonds) : TalliedToPair(lmp), bonds_(bonds) {}

  ForceTerm& term() override { return bonds_.pair_tallies(); }

  bool update_term() override {
    const LjCut* source = device_lennard_jones(*lammps_);
    const int revision = source != nullptr ? source->revision() : 0;
    if (std::exchange(revision_, revision) == revision) return false;
    const int types = lammps_->atom->ntypes;
    std::vector<BreakableBondTerm::Pair> pairs;
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        pairs.push_back(source != nullptr ? source->vdw_coefficients(min(i, j), max(i, j))
                                          : BreakableBondTerm::Pair{});
      }
    }
    bonds_.set_pairs(pairs, types);
    return false;
  }

 private:
  BreakableBondTerm& bonds_;
  int revision_ = -1;
};

BondQuartic::BondQuartic(LAMMPS* lmp) : BondedGPU(lmp) {}
BondQuartic::~BondQuartic() = default;

// The CPU class would break bonds at a ghost mover's strains, unknown to the device.
std::string BondQuartic::own_cpu_reason() {
  if (force->bond != this) return "a hybrid";
  if (device_lennard_jones(*lmp) == nullptr && !is_placeholder(force->pair_style))
    return "a pair style other than lj/cut on the device";
  if (force->pair->compute_flag == 0) return "pair_modify compute no";
  return find_ghost_mover(*lmp);
}

void BondQuartic::init_style() {
  pairs_.reset();
  BondedGPU::init_style();
  if (cpu_reason().empty()) pairs_ = std::make_unique<SubtractedPairs>(lmp, *term_);
  const LjCut* known = device_lennard_jones(*lmp);
  cancels_large_forces_ =
      known != nullptr ? has_strong_pairs(*lmp, *known) : !is_placeholder(force->pair_style);
  if (cancels_large_forces_) {
    context().report.note(
        "the precision is double, since bond style quartic cancels pair forces that may be large");
  }
}

void BondQuartic::compute(int eflag, int vflag) {
  BondedGPU::compute(eflag, vflag);
  if (!needs_cpu_class() && (eflag != 0 || vflag != 0)) pairs_->evaluate(eflag, vflag);
}

BondQuartic::Coefficients BondQuartic::coefficients(int type) const {
  return {{rc[type], k[type] * b1[type] * b2[type], -k[type] * (b1[type] + b2[type]), k[type]},
          u0[type]};
}

// Only an evaluation that has ended in an error leaves breaks behind, and it does not count.
void BondQuartic::update_topology() {
  if (!term_->topology().current()) term_->take_broken();
  BondedGPU::update_topology();
}

// Without newton for bonds the partner has a copy, perhaps on another rank.
void BondQuartic::fetch_breaks() {
  if (!pairs_) return;
  std::vector<BrokenBond> broken = term_->take_broken();
  Communicator& ranks = context().system.ranks;
  if (force->newton_bond == 0 && ranks.several()) broken = of_all_ranks(ranks, broken, world);
  if (!broken.empty()) context().atoms.restore_map();
  for (const auto& [holder, partner, type] : broken) {
    mark_broken(*lmp, holder, partner, type + 1);
    mark_broken(*lmp, partner, holder, type + 1);
  }
}

}  // namespace tessera
