#include "atom.h"
#include "src/lammps/exchange_fixes.h"
#include "src/lammps/style_names.h"
#include "src/run/edits/editor.h"

namespace tessera {
namespace {

// Fix deposit, pour and evaporate. The CPU class does the work, for which it needs only positions,
// and the device then adds or removes the same atoms.
class Deposition final : public Editor {
 public:
  using Editor::Editor;

  static bool covers(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix& fix) {
    return can_follow_atom_count(lmp) && !selects_by_variables(fix);
  }

  Edit act() override {
    AtomOwner& atoms = context_.atoms;
    const LAMMPS_NS::Atom& atom = *lmp_->atom;
    const int owned = atom.nlocal;
    const LAMMPS_NS::bigint total = atom.natoms;
    atoms.drop_stale_ghosts();
    atoms.restore_map();
    atoms.open(Access::reading({field::position}));
    fix_.pre_exchange();
    if (atom.natoms == total) return {};
    atom.natoms > total ? atoms.add_atoms(owned)
                        : atoms.remove_atoms(evaporated_atoms(fix_, owned));
    update_topologies(*lmp_, context_.styles);
    return {true, {}};
  }
};

}  // namespace

const EditorKind deposition = EditorKind::of<Deposition>();

}  // namespace tessera
