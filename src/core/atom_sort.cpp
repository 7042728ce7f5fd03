#include "src/core/atom_sort.h"

#include <utility>

#include "atom.h"
#include "atom_vec.h"
#include "comm.h"
#include "domain.h"
#include "fix.h"
#include "src/core/ghost_room.h"
#include "src/lammps/atom_order.h"
#include "src/lammps/lists.h"

namespace tessera {
namespace {

// Fewer atoms than this fit in the caches, where LAMMPS's own sort takes milliseconds.
constexpr int least_atoms = 100000;

bool sorts_by_arrays(const LAMMPS_NS::LAMMPS& lmp) {
  return lmp.atom->natoms >= least_atoms && can_sort_by_arrays(lmp);
}

void sort_on_threads(LAMMPS_NS::LAMMPS& lmp, const HostThreads& threads) {
  sort_by_arrays(lmp, [&](const auto& work) { threads.for_each_piece(lmp.atom->nlocal, work); });
}

// Null if another fix would see the atoms before they are sorted.
SetupSort* first_after_ghosts(const LAMMPS_NS::LAMMPS& lmp) {
  using namespace LAMMPS_NS::FixConst;
  for (LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    if ((lmp.modify->get_fix_mask(fix) & (PRE_NEIGHBOR | MIN_PRE_NEIGHBOR)) != 0)
      return dynamic_cast<SetupSort*>(fix);
  }
  return nullptr;
}

}  // namespace

void sort_atoms(LAMMPS_NS::LAMMPS& lmp, const HostThreads& threads) {
  if (!sorts_by_arrays(lmp)) return lmp.atom->sort();
  if (lmp.domain->triclinic != 0) lmp.domain->lamda2x(lmp.atom->nlocal);
  sort_on_threads(lmp, threads);
}

void SetupSort::around(LAMMPS_NS::LAMMPS& lmp, const std::function<void()>& set_up) {
  if (lmp.atom->natoms >= least_atoms) make_room_for_ghosts(lmp);
  SetupSort* sort = sorts_by_arrays(lmp) ? first_after_ghosts(lmp) : nullptr;
  if (sort == nullptr) return set_up();
  // It lays out the bins, or turns sorting off for good.
  lmp.atom->setup();
  sort->interval_ = std::exchange(lmp.atom->sortfreq, 0);
  try {
    set_up();
  } catch (...) {
    if (sort->interval_ > 0) lmp.atom->sortfreq = std::exchange(sort->interval_, 0);
    throw;
  }
}

// A tilted box's coordinates are converted as often as on the CPU, so their round-off is the same.
void SetupSort::catch_up(LAMMPS_NS::LAMMPS& lmp, const HostThreads& threads) {
  if (interval_ == 0) return;
  LAMMPS_NS::Atom& atom = *lmp.atom;
  atom.sortfreq = std::exchange(interval_, 0);
  if (atom.map_style != LAMMPS_NS::Atom::MAP_NONE) atom.map_clear();
  atom.nghost = 0;
  atom.avec->clear_bonus();
  sort_on_threads(lmp, threads);
  lmp.comm->borders();
  if (lmp.domain->triclinic != 0) lmp.domain->lamda2x(atom.nlocal + atom.nghost);
}

}  // namespace tessera
