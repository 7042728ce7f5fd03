// Fix gcmc and fix widom, for single atoms. They draw the same numbers as the CPU classes.
#include "atom.h"
#include "atom_vec.h"
#include "comm.h"
#include "domain.h"
#include "error.h"
#include "force.h"
#include "pair.h"
#include "random_park.h"
#include "region.h"
#include "src/lammps/exchange_fixes.h"
#include "src/run/edits/editor.h"
#include "src/run/edits/local_energy.h"
#include "update.h"

namespace tessera {
namespace {

using LAMMPS_NS::Fix, LAMMPS_NS::LAMMPS, LAMMPS_NS::RanPark;

// A move that costs this much is refused without a draw.
constexpr double prohibitive_energy = 1e50;

class Insertion : public Editor {
 public:
  Insertion(LAMMPS* lmp, Context& context, Fix& fix)
      : Editor(lmp, context, fix),
        atom_(*lmp->atom),
        domain_(*lmp->domain),
        members_(insertion_members(fix)),
        energy_(lmp, context) {}

  // Without full_energy, the pair style's single() defines the energy. With it, a tail correction
  // is part of that.
  static bool covers(const LAMMPS& lmp, const Fix& fix) {
    const InsertionMembers members = insertion_members(fix);
    if (members.inserts_molecules || members.moves_molecules || lmp.comm->nprocs > 1 ||
        lmp.domain->dimension != 3)
      return false;
    if (members.full_energy)
      return LocalEnergy::covers_total(lmp) && lmp.force->pair->tail_flag == 0;
    // The new atom has a type and a charge, but no radius, dipole or velocity.
    const LAMMPS_NS::Atom& atom = *lmp.atom;
    return on_device(lmp.force->pair) != nullptr && lmp.force->pair->cutforce > 0 &&
           atom.rmass == nullptr && lmp.comm->ghost_velocity == 0 &&
           lmp.force->pair_match("lambda", 0) == nullptr;
  }

 protected:
  void start(double overlap_sq) {
    context_.atoms.drop_stale_ghosts();
    energy_.start(overlap_sq);
    members_.volume = members_.region != nullptr ? members_.region_volume
                                                 : domain_.xprd * domain_.yprd * domain_.zprd;
    fix_.next_reneighbor = lmp_->update->ntimestep + *exchange_interval(fix_);
  }

  bool in_region(Vec3d at) const {
    return members_.region == nullptr || members_.region->match(at.x, at.y, at.z) != 0;
  }

  // Nothing if too many tries have missed the region.
  std::optional<Vec3d> draw_position() const {
    RanPark& random = *members_.shared_random;
    const auto draw = [&] { return Vec3d{random.uniform(), random.uniform(), random.uniform()}; };
    if (members_.region == nullptr) {
      const Box box = read_box(*lmp_);
      return box.lo + box.cell * draw();
    }
    for (int attempt = 0; attempt <= members_.region_attempts; ++attempt) {
      const Vec3d at = members_.region_lo + draw() * (members_.region_hi - members_.region_lo);
      if (attempt < members_.region_attempts && in_region(at)) return at;
    }
    return std::nullopt;
  }

  void require_inside(Vec3d at, const char* what) const {
    if (domain_.inside_nonperiodic(&at.x) != 0) return;
    lmp_->error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                     fmt::format("Fix {} {} atom outside box. Give it a region that keeps clear of "
                                 "the faces that are not periodic",
                                 fix_.style, what));
  }

  // Returns the energy of an atom in the place behind the last.
  double try_insertion(Vec3d at) {
    require_inside(at, "put");
    const int atom = atom_.nlocal;
    if (atom == atom_.nmax) atom_.avec->grow(0);
    atom_.type[atom] = members_.type;
    if (atom_.q != nullptr) atom_.q[atom] = members_.charge;
    return energy_.insert(atom, at);
  }

  LAMMPS_NS::Atom& atom_;
  LAMMPS_NS::Domain& domain_;
  InsertionMembers members_;
  LocalEnergy energy_;
};

class TestInsertions final : public Insertion {
 public:
  using Insertion::Insertion;

  Edit act() override {
    start(0);
    const auto [insertions, mean] = members_of_widom(fix_);
    mean = 0;
    for (int done = 1; done <= insertions; ++done) {
      const std::optional<Vec3d> at = draw_position();
      if (!at) break;
      mean += (std::exp(-members_.beta * try_insertion(*at)) - mean) / done;
      energy_.undo();
    }
    return {};
  }
};

// Deleted atoms keep their places in LAMMPS's arrays until the last trial.
class GrandCanonical final : public Insertion {
 public:
  GrandCanonical(LAMMPS* lmp, Context& context, Fix& fix)
      : Insertion(lmp, context, fix), gcmc_(members_of_gcmc(fix)) {}

  // With full_energy, an overlap of any two atoms would stop all moves.
  static bool covers(const LAMMPS& lmp, const Fix& fix) {
    return Insertion::covers(lmp, fix) && can_follow_atom_count(lmp) && lmp.atom->tag_enable != 0 &&
           lmp.atom->rmass == nullptr &&
           !(insertion_members(fix).full_energy && members_of_gcmc(fix).overlap_sq > 0);
  }

  Edit act() override {
    start(gcmc_.overlap_sq);
    const int old_count = atom_.nlocal;
    list_gas();
    RanPark& random = *members_.shared_random;
    for (int trial = 0; trial < gcmc_.trials; ++trial) {
      const auto kind = static_cast<int>(random.uniform() * gcmc_.trials);
      const bool deletes = random.uniform() < 0.5;
      if (kind < gcmc_.translations_among_them) {
        attempt(gcmc_.translations, [&] { return translate(); });
      } else if (deletes) {
        attempt(gcmc_.deletions, [&] { return delete_atom(); });
      } else {
        attempt(gcmc_.insertions, [&] { return insert_atom(); });
      }
    }
    return {send(old_count), {}};
  }

 private:
  template <class Move>
  void attempt(const GcmcMembers::Counts& counts, Move move) {
    const bool accepted = move();
    accepted ? energy_.keep() : energy_.undo();
    counts.attempts += 1;
    counts.successes += accepted ? 1 : 0;
  }

  bool accepts(double change, double prefactor) const {
    RanPark& random = members_.full_energy ? *members_.shared_random : *gcmc_.own_random;
    return change < prohibitive_energy &&
           random.uniform() < prefactor * std::exp(-members_.beta * change);
  }

  void list_gas() {
    gas_.clear();
    moved_.clear();
    deleted_.clear();
    last_other_id_ = 0;
    for (int atom = 0; atom < atom_.nlocal; ++atom) {
      if ((atom_.mask[atom] & fix_.groupbit) != 0 && in_region(energy_.position(atom))) {
        gas_.push_back(atom);
      } else {
        last_other_id_ = max(last_other_id_, atom_.tag[atom]);
      }
    }
    std::sort(gas_.begin(), gas_.end(), [&](int a, int b) { return atom_.tag[a] < atom_.tag[b]; });
  }

  int gas_count() const { return static_cast<int>(gas_.size()); }
  std::vector<int>::iterator pick() {
    return gas_.begin() + static_cast<int>(gas_count() * members_.shared_random->uniform());
  }

  Vec3d draw_move() const {
    RanPark& random = *gcmc_.own_random;
    while (true) {
      const Vec3d move =
          Vec3d{random.uniform(), random.uniform(), random.uniform()} * 2.0 - Vec3d{1, 1, 1};
      if (norm_sq(move) <= 1) return move * gcmc_.largest_move;
    }
  }

  bool translate() {
    if (gas_.empty()) return false;
    const int atom = *pick();
    const Vec3d from = energy_.position(atom);
    Vec3d move = draw_move();
    for (int attempt = 0; !in_region(from + move); ++attempt) {
      if (attempt == members_.region_attempts) {
        lmp_->error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                         std::string("Fix gcmc translation put atom outside region. Make the "
                                     "largest move shorter than the region is wide"));
      }
      move = draw_move();
    }
    require_inside(from + move, "translation put");
    const double out = energy_.remove(atom);
    if (!accepts(out + energy_.insert(atom, from + move), 1)) return false;
    as_vectors(atom_.x)[atom] += move;
    moved_.push_back(atom);
    return true;
  }

  bool delete_atom() {
    if (gas_.empty() || gas_count() <= gcmc_.fewest) return false;
    const auto chosen = pick();
    if (!accepts(energy_.remove(*chosen), gas_count() / (gcmc_.activity * members_.volume)))
      return false;
    deleted_.push_back(*chosen);
    gas_.erase(chosen);
    return true;
  }

  Vec3d draw_velocity() const {
    RanPark& random = *gcmc_.own_random;
    const Vec3d velocity{random.gaussian(), random.gaussian(), random.gaussian()};
    // They are made in pairs, and a restart file could not hold the one left over.
    random.gaussian();
    return velocity * gcmc_.thermal_speed;
  }

  bool insert_atom() {
    if (gas_count() >= gcmc_.most) return false;
    const std::optional<Vec3d> at = draw_position();
    if (!at) return false;
    Vec3d velocity = members_.full_energy ? draw_velocity() : Vec3d{};
    if (!accepts(try_insertion(*at), gcmc_.activity * members_.volume / (gas_count() + 1)))
      return false;
    if (!members_.full_energy) velocity = draw_velocity();

    const int atom = atom_.nlocal;
    Vec3d position = energy_.position(atom);
    atom_.avec->create_atom(members_.type, &position.x);
    atom_.tag[atom] = max(last_other_id_, gas_.empty() ? 0 : atom_.tag[gas_.back()]) + 1;
    atom_.mask[atom] = gcmc_.groups;
    if (atom_.q != nullptr) atom_.q[atom] = members_.charge;
    as_vectors(atom_.v)[atom] = velocity;
    lmp_->modify->create_attribute(atom);
    gas_.push_back(atom);
    return true;
  }

  // Returns whether there are other atoms than before.
  bool send(int old_count) {
    AtomOwner& atoms = context_.atoms;
    const int added = atom_.nlocal - old_count;
    if (added > 0) {
      atoms.add_atoms(old_count);
      update_topologies(*lmp_, context_.styles);
    }
    sort_uniquely(moved_);
    atoms.send_positions(moved_);
    if (added == 0 && deleted_.empty()) return false;

    std::sort(deleted_.rbegin(), deleted_.rend());
    for (const int atom : deleted_) atom_.avec->copy(--atom_.nlocal, atom, 1);
    atom_.natoms += added - static_cast<int>(deleted_.size());
    if (atom_.map_style != LAMMPS_NS::Atom::MAP_NONE) {
      atom_.map_init();
      atom_.map_set();
    }
    atoms.remove_atoms(deleted_);
    update_topologies(*lmp_, context_.styles);
    return true;
  }

  GcmcMembers gcmc_;
  std::vector<int> gas_;  // by rising ID
  std::vector<int> moved_, deleted_;
  LAMMPS_NS::tagint last_other_id_ = 0;
};

}  // namespace

const EditorKind test_insertions = EditorKind::of<TestInsertions>();
const EditorKind grand_canonical = EditorKind::of<GrandCanonical>();

}  // namespace tessera
