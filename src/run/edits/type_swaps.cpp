#include "atom.h"
#include "random_park.h"
#include "region.h"
#include "src/lammps/exchange_fixes.h"
#include "src/run/edits/editor.h"
#include "src/run/edits/local_energy.h"
#include "update.h"

namespace tessera {
namespace {

// Fix atom/swap. It draws the same numbers as the CPU class, and so makes the same moves.
class TypeSwaps final : public Editor {
 public:
  TypeSwaps(LAMMPS_NS::LAMMPS* lmp, Context& context, LAMMPS_NS::Fix& fix)
      : Editor(lmp, context, fix),
        atom_(*lmp->atom),
        members_(members_of_atom_swap(fix)),
        energy_(lmp, context) {}

  static bool covers(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix& fix) {
    return LocalEnergy::covers_total(lmp) && lmp.atom->rmass == nullptr &&
           !selects_by_variables(fix);
  }

  Edit act() override {
    energy_.start();
    first_types_.clear();
    members_.semi_grand ? change_types() : swap_types();
    members_.attempts += members_.trials;
    fix_.next_reneighbor = lmp_->update->ntimestep + *exchange_interval(fix_);
    send();
    return {};
  }

 private:
  struct Identity {
    int type;
    double charge;
  };

  // By rising index.
  std::vector<int> eligible(const std::vector<int>& types) const {
    std::vector<int> atoms;
    for (int atom = 0; atom < atom_.nlocal; ++atom) {
      if ((atom_.mask[atom] & fix_.groupbit) == 0 ||
          std::find(types.begin(), types.end(), atom_.type[atom]) == types.end())
        continue;
      const Vec3d at = energy_.position(atom);
      if (members_.region == nullptr || members_.region->match(at.x, at.y, at.z) != 0)
        atoms.push_back(atom);
    }
    return atoms;
  }

  static int pick(const std::vector<int>& among, LAMMPS_NS::RanPark& random) {
    return among[static_cast<std::size_t>(static_cast<double>(among.size()) * random.uniform())];
  }

  Identity identity_of(int atom) const {
    return {atom_.type[atom], atom_.q != nullptr ? atom_.q[atom] : 0};
  }
  void assign(int atom, Identity identity) {
    atom_.type[atom] = identity.type;
    if (atom_.q != nullptr) atom_.q[atom] = identity.charge;
  }
  // Returns the change in energy.
  double turn_into(int atom, Identity identity) {
    const double out = energy_.remove(atom);
    assign(atom, identity);
    return out + energy_.insert(atom, energy_.position(atom));
  }

  bool accepts(double change, LAMMPS_NS::RanPark& random) {
    const bool accepted = random.uniform() < std::exp(-members_.beta * change);
    accepted ? energy_.keep() : energy_.undo();
    members_.successes += accepted ? 1 : 0;
    return accepted;
  }

  void change_types() {
    const std::vector<int> atoms = eligible(members_.types);
    for (int trial = 0; trial < members_.trials && !atoms.empty(); ++trial) {
      const int atom = pick(atoms, *members_.shared_random);
      const Identity old = identity_of(atom);
      int type = old.type;
      while (type == old.type) type = pick(members_.types, *members_.own_random);
      const double gain =
          members_.chemical_potentials[type] - members_.chemical_potentials[old.type];
      if (accepts(turn_into(atom, {type, old.charge}) - gain, *members_.own_random)) {
        first_types_.emplace(atom, old.type);
      } else {
        assign(atom, old);
      }
    }
  }

  void swap_types() {
    const std::vector<int>& types = members_.types;
    std::vector<int> sides[] = {eligible({types[0]}), eligible({types[1]})};
    if (sides[0].empty() || sides[1].empty() || types[0] == types[1]) return;
    const auto of_side = [&](int side) {
      return Identity{types[side], atom_.q != nullptr ? members_.charges[side] : 0};
    };
    for (int trial = 0; trial < members_.trials; ++trial) {
      int atoms[2];
      double change = 0;
      for (const int side : {0, 1}) {
        atoms[side] = pick(sides[side], *members_.shared_random);
        change += turn_into(atoms[side], of_side(1 - side));
      }
      const bool accepted = accepts(change, *members_.shared_random);
      for (const int side : {0, 1}) {
        if (!accepted) {
          assign(atoms[side], of_side(side));
          continue;
        }
        first_types_.emplace(atoms[side], types[side]);
        std::vector<int>& list = sides[side];
        list.erase(std::lower_bound(list.begin(), list.end(), atoms[side]));
        list.insert(std::lower_bound(list.begin(), list.end(), atoms[1 - side]), atoms[1 - side]);
      }
    }
  }

  void send() {
    std::vector<int> atoms;
    atoms.reserve(first_types_.size());
    for (const auto& [atom, type] : first_types_) atoms.push_back(atom);
    context_.atoms.send_types(atoms);
    if (!members_.keeps_kinetic_energy || atoms.empty()) return;
    context_.atoms.lend(atoms, {{field::velocity}, {field::velocity}}, [&] {
      for (const auto& [atom, type] : first_types_) {
        Vec3d& velocity = as_vectors(atom_.v)[atom];
        velocity = velocity * std::sqrt(atom_.mass[type] / atom_.mass[atom_.type[atom]]);
      }
    });
  }

  LAMMPS_NS::Atom& atom_;
  SwapTypesMembers members_;
  LocalEnergy energy_;
  std::map<int, int> first_types_;  // of the atoms that have changed on this step
};

}  // namespace

const EditorKind type_swaps = EditorKind::of<TypeSwaps>();

}  // namespace tessera
