#include "step/verlet_gpu.h"

#include "angle.h"
#include "atom.h"
#include "bond.h"
#include "comm.h"
#include "dihedral.h"
#include "domain.h"
#include "force.h"
#include "improper.h"
#include "kspace.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "pair.h"
#include "timer.h"
#include "update.h"

namespace tessera {

using LAMMPS_NS::Timer;

void VerletGPU::init() {
  Verlet::init();
  context_ = Context::of(lmp);
}

void VerletGPU::run(int steps) {
  for (int done = 0; done < steps; ++done) {
    if (timer->check_timeout(done)) {
      update->nsteps = done;
      return;
    }
    offload_step();
  }
}

// LAMMPS's hooks, in the order that its fixes expect.
void VerletGPU::offload_step() {
  ev_set(++update->ntimestep);
  timer->stamp();
  modify->initial_integrate(vflag);
  modify->post_integrate();
  timer->stamp(Timer::MODIFY);

  if (neighbor->decide() != 0) {
    reneighbor_on_host();
  } else {
    comm->forward_comm();
    timer->stamp(Timer::COMM);
  }

  force_clear();
  modify->pre_force(vflag);
  timer->stamp(Timer::MODIFY);
  compute_offloaded_forces();
  modify->pre_reverse(eflag, vflag);
  if (force->newton != 0) comm->reverse_comm();
  timer->stamp(Timer::COMM);

  modify->post_force(vflag);
  modify->final_integrate();
  modify->end_of_step();
  timer->stamp(Timer::MODIFY);
  if (update->ntimestep == output->next) {
    output->write(update->ntimestep);
    timer->stamp(Timer::OUTPUT);
  }
}

void VerletGPU::reneighbor_on_host() {
  modify->pre_exchange();
  timer->stamp(Timer::MODIFY);
  if (triclinic != 0) domain->x2lamda(atom->nlocal);
  domain->pbc();
  if (domain->box_change != 0) {
    domain->reset_box();
    comm->setup();
    if (neighbor->style != LAMMPS_NS::Neighbor::NSQ) neighbor->setup_bins();
  }
  comm->exchange();
  if (atom->sortfreq > 0 && update->ntimestep >= atom->nextsort) atom->sort();
  comm->borders();
  if (triclinic != 0) domain->lamda2x(atom->nlocal + atom->nghost);
  timer->stamp(Timer::COMM);
  modify->pre_neighbor();
  neighbor->build(1);
  modify->post_neighbor();
  timer->stamp(Timer::NEIGH);
}

// The device's forces are launched first and collected last, so that the host's run beside them.
void VerletGPU::compute_offloaded_forces() {
  // A hybrid reads each sub-style's results as soon as it returns, so it cannot join the batch.
  const bool pair_on_device = dynamic_cast<ForceStyle*>(force->pair) != nullptr;
  if (pair_compute_flag != 0 && !pair_on_device) force->pair->compute(eflag, vflag);
  OffloadForces::Batch batch(context_->offload);
  if (pair_compute_flag != 0 && pair_on_device) force->pair->compute(eflag, vflag);
  timer->stamp(Timer::PAIR);
  if (kspace_compute_flag != 0) force->kspace->compute(eflag, vflag);
  timer->stamp(Timer::KSPACE);

  if (atom->molecular != LAMMPS_NS::Atom::ATOMIC) {
    if (force->bond != nullptr) force->bond->compute(eflag, vflag);
    if (force->angle != nullptr) force->angle->compute(eflag, vflag);
    if (force->dihedral != nullptr) force->dihedral->compute(eflag, vflag);
    if (force->improper != nullptr) force->improper->compute(eflag, vflag);
    timer->stamp(Timer::BOND);
  }
  batch.collect();
  timer->stamp(Timer::PAIR);
}

}  // namespace tessera
