// Fix bond/create and fix bond/break. The device finds the candidates, and the host changes the
// topology of the few atoms that react, and of those near them along the bonds.
#include <unordered_map>

#include "atom.h"
#include "bond.h"
#include "comm.h"
#include "error.h"
#include "force.h"
#include "lib/analysis/reactive_pairs.h"
#include "random_mars.h"
#include "src/core/neighbor_settings.h"
#include "src/lammps/reaction_fixes.h"
#include "src/lammps/version.h"
#include "src/run/edits/editor.h"

namespace tessera {
namespace {

using LAMMPS_NS::Atom, LAMMPS_NS::Fix, LAMMPS_NS::LAMMPS, LAMMPS_NS::tagint;

// An atom's special partners: the 1-2 ones, then the 1-3 and the 1-4 ones.
struct SpecialList {
  SpecialList(const Atom& atom, int index) : ids(atom.special[index]), ends(atom.nspecial[index]) {}

  const tagint* begin() const { return ids; }
  const tagint* end(int bonds) const { return ids + ends[bonds - 1]; }
  bool has_within(int bonds, tagint id) const {
    return std::find(begin(), end(bonds), id) != end(bonds);
  }

  void remove(tagint id) const {
    const auto place = std::find(begin(), end(3), id) - begin();
    if (place == ends[2]) return;
    std::copy(ids + place + 1, ids + ends[2], ids + place);
    for (int level = 0; level < 3; ++level) ends[level] -= place < ends[level] ? 1 : 0;
  }
  void add_bonded(tagint id) const {
    std::copy_backward(ids + ends[0], ids + ends[2], ids + ends[2] + 1);
    ids[ends[0]] = id;
    for (int level = 0; level < 3; ++level) ++ends[level];
  }

  tagint* ids;
  int* ends;
};

class Reaction : public Editor {
 public:
  Reaction(LAMMPS* lmp, Context& context, Fix& fix)
      : Editor(lmp, context, fix), atom_(*lmp->atom), search_(context.system) {}

  // Several ranks would need the special lists of their ghosts. The fixes and pair styles below
  // keep data that follows from bonds or types.
  static bool covers(const LAMMPS& lmp, const Fix& /*fix*/) {
    return lmp.comm->nprocs == 1 && lmp.modify->get_fix_by_style("^BOND_HISTORY").empty() &&
           lmp.modify->get_fix_by_style("^SRP").empty() &&
           lmp.force->pair_match("tip4p", 0, 1) == nullptr &&
           lmp.force->pair_match("lambda", 0, 1) == nullptr &&
           lmp.force->pair_match("^gb/", 0, 1) == nullptr;
  }

 protected:
  struct Match {
    int atom, partner;
  };
  enum class Prefers { nearest, furthest };

  // Each atom picks one of its candidates. Two that pick each other react, with the fix's
  // probability. Returns each such pair from both sides, by rising atom.
  std::vector<Match> match(const std::vector<ReactivePair>& pairs, Prefers prefers) {
    const ReactionMembers members = members_of_reaction(fix_);
    choices_.resize(atom_.nlocal);
    std::vector<int> choosers;
    const auto offer = [&](int atom, int partner, double cost) {
      Choice& choice = choices_[atom];
      if (choice.partner < 0) choosers.push_back(atom);
      // The pairs come in any order, so a tie goes by ID.
      if (choice.partner < 0 || cost < choice.cost ||
          (cost == choice.cost && atom_.tag[partner] < atom_.tag[choice.partner]))
        choice = {partner, cost};
    };
    for (const auto& [first, second, distance_sq] : pairs) {
      const double cost = prefers == Prefers::nearest ? distance_sq : -distance_sq;
      offer(first, second, cost);
      offer(second, first, cost);
    }
    std::sort(choosers.begin(), choosers.end());
    for (const int atom : choosers)
      choices_[atom].draw = members.probability < 1 ? members.random->uniform() : 0;

    std::vector<Match> matches;
    for (const int atom : choosers) {
      const int partner = choices_[atom].partner;
      if (choices_[partner].partner != atom) continue;
      const int drawer = atom_.tag[atom] < atom_.tag[partner] ? atom : partner;
      if (choices_[drawer].draw < members.probability) matches.push_back({atom, partner});
    }
    for (const int atom : choosers) choices_[atom] = {};
    members.last_count = static_cast<int>(matches.size() / 2);
    members.total_count += members.last_count;
    return matches;
  }

  // All atoms within so many bonds of one that has reacted, by rising index.
  std::vector<int> surroundings(const std::vector<Match>& matches, int bonds) const {
    context_.atoms.restore_map();
    std::vector<int> atoms;
    atoms.reserve(matches.size());
    for (const Match& match : matches) atoms.push_back(match.atom);
    for (int hop = 0; hop < bonds; ++hop) {
      for (const int atom : std::vector<int>(atoms)) {
        const SpecialList specials(atom_, atom);
        for (const tagint* id = specials.begin(); id != specials.end(1); ++id) {
          if (const int next = atom_.map(*id); next >= 0) atoms.push_back(next);
        }
      }
      sort_uniquely(atoms);
    }
    return atoms;
  }

  // By the ID of each atom that has reacted.
  std::unordered_map<tagint, tagint> partner_ids(const std::vector<Match>& matches) const {
    std::unordered_map<tagint, tagint> ids;
    for (const auto& [atom, partner] : matches) ids[atom_.tag[atom]] = atom_.tag[partner];
    return ids;
  }

  Atom& atom_;
  ReactivePairs search_;

 private:
  struct Choice {
    int partner = -1;
    double cost = 0;
    double draw = 0;
  };
  std::vector<Choice> choices_;
};

class BondCreation final : public Reaction {
 public:
  using Reaction::Reaction;

  Edit act() override {
    const std::vector<Match> matches = match(candidates(), Prefers::nearest);
    if (matches.empty()) return {};
    std::vector<BondIds> bonds;
    std::vector<int> retyped;
    for (const auto& [atom, partner] : matches) {
      const int old_type = atom_.type[atom];
      bond(atom, atom_.tag[partner]);
      if (atom_.type[atom] != old_type) retyped.push_back(atom);
      if (atom_.tag[atom] < atom_.tag[partner])
        bonds.push_back({atom_.tag[atom], atom_.tag[partner]});
    }
    atom_.nbonds += static_cast<int>(bonds.size());
    context_.atoms.send_types(retyped);

    // As on the CPU, an atom goes by its own list, which may end at its 1-2 partners.
    const auto reacted = partner_ids(matches);
    std::vector<int> changed;
    for (const int atom : surroundings(matches, 2)) {
      const SpecialList specials(atom_, atom);
      if (std::any_of(specials.begin(), specials.end(2),
                      [&](tagint id) { return reacted.count(id) != 0; }))
        changed.push_back(atom);
    }
    follow_created_bonds(fix_, bonds, changed);
    return {false, changed};
  }

 private:
  std::vector<ReactivePair> candidates() {
    const double cutoff_sq = members_of_reaction(fix_).cutoff_sq;
    const std::array<BondingSite, 2> sites = bonding_sites(fix_);
    if (cutoff_sq == 0 || atom_.nlocal == 0) return {};
    std::vector<ReactivePair> pairs = search_.closer_than(
        cutoff_sq, context_.find_neighbors(query_of_usual_list(*lmp_, std::sqrt(cutoff_sq))),
        {fix_.groupbit, sites[0].type - 1, sites[1].type - 1,
         static_cast<ReactivePairs::Molecules>(molecule_rule(fix_))});
    const int* counts = bond_counts(fix_);
    const auto is_full = [&](int atom, const BondingSite& site) {
      return site.most_bonds != 0 && counts[atom] >= site.most_bonds;
    };
    const auto cannot_bond = [&](const ReactivePair& pair) {
      return is_full(pair.first, sites[0]) || is_full(pair.second, sites[1]) ||
             SpecialList(atom_, pair.first).has_within(1, atom_.tag[pair.second]);
    };
    pairs.erase(std::remove_if(pairs.begin(), pairs.end(), cannot_bond), pairs.end());
    return pairs;
  }

  void stop(const char* cause, const char* keyword) const {
    lmp_->error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                     fmt::format("New bond from fix bond/create {}. Raise {} in read_data or "
                                 "create_box",
                                 cause, keyword));
  }

  // This atom's side of a new bond.
  void bond(int atom, tagint partner) {
    if (lmp_->force->newton_bond == 0 || atom_.tag[atom] < partner) {
      int& held = atom_.num_bond[atom];
      if (held == atom_.bond_per_atom) stop("exceeded bonds per atom limit", "extra/bond/per/atom");
      atom_.bond_type[atom][held] = members_of_reaction(fix_).bond_type;
      atom_.bond_atom[atom][held++] = partner;
    }
    const SpecialList specials(atom_, atom);
    specials.remove(partner);
    if (specials.ends[2] == atom_.maxspecial)
      stop("exceeds special list size limit", "extra/special/per/atom");
    specials.add_bonded(partner);

    const std::array<BondingSite, 2> sites = bonding_sites(fix_);
    const BondingSite& site = sites[atom_.type[atom] == sites[0].type ? 0 : 1];
    if (++bond_counts(fix_)[atom] == site.most_bonds) atom_.type[atom] = site.final_type;
  }
};

class BondBreaking final : public Reaction {
 public:
  BondBreaking(LAMMPS* lmp, Context& context, Fix& fix)
      : Reaction(lmp, context, fix), bonds_(context.system, "bonds", TopologyKind::forces) {}

  // Its own topology would keep the bonds that a bond style breaks.
  static bool covers(const LAMMPS& lmp, const Fix& fix) {
    return Reaction::covers(lmp, fix) &&
           (lmp.force->bond == nullptr || lmp.force->bond->partial_flag == 0);
  }

  // As on the CPU, a bond cannot break on the step on which it is made.
  void begin_step(const std::vector<int>& rebonded) override {
    if (bonds_.current()) {
      bonds_.revise(rebonded, breakable_bonds(selection_of(rebonded)));
      return;
    }
    context_.atoms.restore_map();
    require_bonded_partners(fix_);
    // With stale indices there is nothing to revise, and all bonds are read again.
    if (!rebonded.empty()) bonds_.revise({}, {});
    bonds_.update(MissingPartners::ignore,
                  [&](int first) { return breakable_bonds(atoms_from(*lmp_, first)); });
  }

  Edit act() override {
    std::vector<ReactivePair> pairs =
        search_.longer_than(members_of_reaction(fix_).cutoff_sq, bonds_, fix_.groupbit);
    const auto is_broken = [&](const ReactivePair& pair) {
      return !SpecialList(atom_, pair.first).has_within(1, atom_.tag[pair.second]);
    };
    pairs.erase(std::remove_if(pairs.begin(), pairs.end(), is_broken), pairs.end());
    const std::vector<Match> matches = match(pairs, Prefers::furthest);
    if (matches.empty()) return {};
    for (const auto& [atom, partner] : matches) unbond(atom, atom_.tag[partner]);
    atom_.nbonds -= static_cast<int>(matches.size() / 2);

    // A break concerns its two atoms, and those that have both for special partners.
    const auto reacted = partner_ids(matches);
    std::vector<BreakAtAtom> breaks;
    for (const int atom : surroundings(matches, 3)) {
      if (const auto own = reacted.find(atom_.tag[atom]); own != reacted.end())
        breaks.push_back({atom, {own->first, own->second}});
      const SpecialList specials(atom_, atom);
      for (const tagint* id = specials.begin(); id != specials.end(3); ++id) {
        const auto other = reacted.find(*id);
        if (other != reacted.end() && *id < other->second && specials.has_within(3, other->second))
          breaks.push_back({atom, {*id, other->second}});
      }
    }
    std::vector<int> changed;
    changed.reserve(breaks.size());
    for (const BreakAtAtom& at : breaks) changed.push_back(at.atom);
    sort_uniquely(changed);
    follow_broken_bonds(fix_, breaks, changed);
    return {false, changed};
  }

 private:
  HostTopology breakable_bonds(AtomSelection holders) const {
    const int type = members_of_reaction(fix_).bond_type;
    HostTopology bonds;
    for (int entry = 0; entry < holders.count; ++entry) {
      const int atom = holders[entry];
      for (int k = 0; k < atom_.num_bond[atom]; ++k) {
        if (atom_.bond_type[atom][k] != type) continue;
        bonds.ids.push_back({{atom_.tag[atom], atom_.bond_atom[atom][k]}});
        bonds.holdings.push_back({atom, 0});
      }
    }
    return bonds;
  }

  void unbond(int atom, tagint partner) {
    tagint* partners = atom_.bond_atom[atom];
    int* types = atom_.bond_type[atom];
    int& held = atom_.num_bond[atom];
    if (const auto place = std::find(partners, partners + held, partner) - partners; place < held) {
      std::copy(partners + place + 1, partners + held, partners + place);
      std::copy(types + place + 1, types + held, types + place);
      --held;
    }
    SpecialList(atom_, atom).remove(partner);
  }

  Topology bonds_;
};

}  // namespace

const EditorKind bond_creation = EditorKind::of<BondCreation>();
const EditorKind bond_breaking = EditorKind::of<BondBreaking>();

}  // namespace tessera
