#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "fix.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/context.h"

namespace tessera {

// What a fix has changed, beyond what it has sent itself.
struct Edit {
  bool adds_or_removes = false;
  std::vector<int> rebonded;  // the atoms whose groups or special partners are new, by rising index
};

// Does the work of a fix that changes a few atoms or bonds, inside a resident step. The fix keeps
// its settings, random numbers and counts, so its output and its restart data stay LAMMPS's.
class Editor {
 public:
  Editor(LAMMPS_NS::LAMMPS* lmp, Context& context, LAMMPS_NS::Fix& fix)
      : lmp_(lmp), context_(context), fix_(fix) {}
  virtual ~Editor() = default;
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  // The device is idle, and its atoms have moved. All ranks call it.
  virtual Edit act() = 0;
  // On each step with any edits, before the first. The atoms are those of the last reactions.
  virtual void begin_step(const std::vector<int>& /*rebonded*/) {}

 protected:
  LAMMPS_NS::LAMMPS* lmp_;
  Context& context_;
  LAMMPS_NS::Fix& fix_;
};

// The editor of a fix style, defined beside it.
struct EditorKind {
  // Whether it covers the fix's options, in this script.
  bool (*covers)(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix& fix);
  std::unique_ptr<Editor> (*make)(LAMMPS_NS::LAMMPS* lmp, Context& context, LAMMPS_NS::Fix& fix);

  template <class Kind>
  static constexpr EditorKind of() {
    return {&Kind::covers,
            [](LAMMPS_NS::LAMMPS* lmp, Context& context, LAMMPS_NS::Fix& fix)
                -> std::unique_ptr<Editor> { return std::make_unique<Kind>(lmp, context, fix); }};
  }
};

extern const EditorKind bond_creation, bond_breaking, deposition, type_swaps, grand_canonical,
    test_insertions;

inline void sort_uniquely(std::vector<int>& atoms) {
  std::sort(atoms.begin(), atoms.end());
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
}

// Has the styles, fixes and computes catch up with the store. They can follow only one migration,
// addition or removal at a time.
void update_topologies(const LAMMPS_NS::LAMMPS& lmp, StyleSet& styles);

// Rigid bodies and the wraps of a flow are kept in ways that only a new load brings up to date.
bool can_follow_atom_count(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
