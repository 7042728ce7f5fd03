// One thread moves the box. In the other kernels one thread takes one atom.
#include "lib/box/deformation.h"

#include "lib/atoms/raise_interrupt.h"

namespace tessera {

namespace {

struct DeformBox {
  BoxUpdate update;
  Box* box;
  const StepLog* step_log;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    // A copy, so that all its loads cross the bus together.
    const DeformedBox plan = update.plans.at(step_log->step);
    update.apply(plan, *box);
  }
};

struct AskForFlip {
  const DeformationState* state;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    if (state->wants_flip) raise_interrupt(interrupt, InterruptCause::host_rebuild);
  }
};

struct RemapAtoms {
  AtomStore::View atoms;
  Remap remap;

  TESSERA_DEVICE void operator()(int atom) const { remap.apply(atoms, atom); }
};

// An offloaded evaluation may have wrapped atoms that the host has not.
struct NoteHostImages {
  AtomStore::View atoms;
  Vec3i* images;

  TESSERA_DEVICE void operator()(int host) const {
    images[host] = atoms.images[host] - atoms.unreported_wraps[host];
  }
};

// Compares image flags, so a rebuild that is interrupted and repeated changes no velocity twice.
struct CatchUpWithWraps {
  AtomStore::View atoms;
  int group;
  const Flow* flow;
  Vec3i* images;

  TESSERA_DEVICE void operator()(int host) const {
    const Vec3i crossed = atoms.images[host] - images[host];
    if (crossed == Vec3i{}) return;
    images[host] += crossed;
    const int atom = atoms.store_index[host];
    if ((atoms.groups[atom] & group) == 0) return;
    atoms.velocity[atom] -= flow->cell_rate * crossed.as<double>();
  }
};

}  // namespace

void remap_atoms(Stream& stream, const System& system, const Remap& remap) {
  if (remap.group == 0) return;
  for_each(stream, system.atoms.count(), RemapAtoms{system.atoms.view(), remap});
}

Deformation::Deformation(System& system)
    : ScheduledAction(system),
      plans_(system),
      state_(system.device, "fix state"),
      map_(system.device, "fix state", 1),
      images_(system.device, "image flags") {}

void Deformation::upload(const DeformationSettings& settings, const DeformationState& state) {
  settings_ = settings;
  state_.upload(system_.stream, state);
  // On several ranks the host wraps the atoms, as it migrates them.
  if (system_.ranks.several()) settings_.velocity_group = 0;
  if (settings_.velocity_group == 0) return;
  images_.reserve(system_.atoms.count());
  for_each(system_.stream, system_.atoms.count(),
           NoteHostImages{system_.atoms.view(), images_.data()});
  rebuild(system_.stream);
}

BoxUpdate Deformation::hand_over() {
  return !settings_.before_forces && std::exchange(due_, false) ? box_update() : BoxUpdate{};
}

void Deformation::rebuild(Stream& stream) {
  if (settings_.velocity_group == 0) return;
  for_each(
      stream, system_.atoms.count(),
      CatchUpWithWraps{system_.atoms.view(), settings_.velocity_group, flow(), images_.data()});
}

void Deformation::deform(Stream& stream) {
  for_each(stream, 1, DeformBox{box_update(), system_.atoms.view().box, system_.step_log.data()});
  remap_atoms(stream, system_, box_update().remap());
}

void Deformation::post_integrate(Stream& stream) {
  if (settings_.before_forces) deform(stream);
}

void Deformation::after_move(Stream& stream) {
  if (settings_.flips) for_each(stream, 1, AskForFlip{state_.data(), system_.interrupt.data()});
}

void Deformation::end_of_step(Stream& stream) {
  if (!settings_.before_forces && due_) deform(stream);
}

}  // namespace tessera
