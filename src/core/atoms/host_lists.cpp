#include "src/core/atoms/host_lists.h"

#include "atom.h"
#include "atom_vec.h"
#include "comm.h"
#include "domain.h"
#include "modify.h"
#include "neigh_list.h"
#include "neighbor.h"
#include "npair.h"
#include "nstencil.h"
#include "src/core/atom_sort.h"
#include "src/core/fix_hooks.h"
#include "src/lammps/lists.h"
#include "src/lammps/topology_lists.h"
#include "timer.h"
#include "update.h"

namespace tessera {
namespace {

using LAMMPS_NS::Timer;

void follow_box(LAMMPS_NS::LAMMPS* lmp) {
  lmp->comm->setup();
  if (lmp->neighbor->style != LAMMPS_NS::Neighbor::NSQ) lmp->neighbor->setup_bins();
  expire_stencils(*lmp->neighbor);
}

// In a minimization, LAMMPS leaves fix cmap with its list of the old ghosts.
void before_lists(LAMMPS_NS::LAMMPS& lmp) {
  using namespace LAMMPS_NS::FixConst;
  if (!minimizes(lmp)) return lmp.modify->pre_neighbor();
  lmp.modify->min_pre_neighbor();
  for (LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    const int hooks = lmp.modify->get_fix_mask(fix);
    if ((hooks & (PRE_NEIGHBOR | MIN_PRE_NEIGHBOR | MIN_POST_FORCE)) ==
        (PRE_NEIGHBOR | MIN_POST_FORCE))
      fix->pre_neighbor();
  }
}

// Takes fractional coordinates if the box is tilted.
void build_ghosts_and_lists(LAMMPS_NS::LAMMPS* lmp, const HostThreads& threads) {
  lmp->comm->borders();
  if (lmp->domain->triclinic != 0) lmp->domain->lamda2x(lmp->atom->nlocal + lmp->atom->nghost);
  lmp->timer->stamp(Timer::COMM);
  before_lists(*lmp);
  lmp->neighbor->build(0);
  build_topology_lists(*lmp,
                       [&](const auto& work) { threads.for_each_piece(lmp->atom->nlocal, work); });
  minimizes(*lmp) ? lmp->modify->min_post_neighbor() : lmp->modify->post_neighbor();
  lmp->timer->stamp(Timer::NEIGH);
}

}  // namespace

void expire_stencils(const LAMMPS_NS::Neighbor& neighbor) {
  for (int k = 0; k < neighbor.nlist; ++k) {
    const LAMMPS_NS::NPair* builder = neighbor.lists[k]->np;
    if (builder != nullptr && builder->ns != nullptr) builder->ns->last_stencil = -1;
  }
}

void reneighbor_on_host(LAMMPS_NS::LAMMPS* lmp, const HostThreads& threads) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  LAMMPS_NS::Domain& domain = *lmp->domain;
  lmp->timer->stamp();
  minimizes(*lmp) ? lmp->modify->min_pre_exchange() : lmp->modify->pre_exchange();
  lmp->timer->stamp(Timer::MODIFY);
  if (domain.triclinic != 0) domain.x2lamda(atom.nlocal);
  domain.pbc();
  if (domain.box_change != 0) {
    domain.reset_box();
    follow_box(lmp);
  }
  lmp->comm->exchange();
  if (atom.sortfreq > 0 && lmp->update->ntimestep >= atom.nextsort) sort_atoms(*lmp, threads);
  build_ghosts_and_lists(lmp, threads);
}

void refresh_host_lists(LAMMPS_NS::LAMMPS* lmp, const HostThreads& threads) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  const int age = neighbor.ago;
  const LAMMPS_NS::bigint builds = neighbor.ncalls;
  lmp->timer->stamp();
  if (lmp->domain->box_change != 0) follow_box(lmp);
  // What Comm::exchange would have done before the new ghosts come.
  if (atom.map_style != LAMMPS_NS::Atom::MAP_NONE) atom.map_clear();
  atom.nghost = 0;
  atom.avec->clear_bonus();
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(atom.nlocal);
  build_ghosts_and_lists(lmp, threads);
  neighbor.ago = age;
  neighbor.ncalls = builds;
}

}  // namespace tessera
