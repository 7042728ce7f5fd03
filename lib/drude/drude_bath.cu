// One thread takes one atom. Both members of a dipole work out its two forces, and add their own
// part.
#include "lib/drude/drude_bath.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/baths/atom_noise.h"
#include "lib/force/add_sums.h"

namespace tessera {
namespace {

// An atom with its partner. A plain atom is a core whose Drude particle has no mass.
struct Member {
  bool is_bathed = false;
  DrudeRole role{};
  int core = 0, drude = 0;
  DipoleMasses masses{};

  TESSERA_DEVICE Member(const AtomStore::View& atoms, const DrudeLink* links, int atom, int group) {
    if (atom >= atoms.count) return;
    const DrudeLink link = load(links + atom);
    role = link.role;
    core = link.core(atom);
    drude = link.drude(atom);
    is_bathed = (load(atoms.groups + core) & group) != 0;
    masses = {load(atoms.mass + core), role != DrudeRole::none ? load(atoms.mass + drude) : 0};
  }

  TESSERA_DEVICE double share() const {
    return role == DrudeRole::drude ? masses.drude_share() : 1 - masses.drude_share();
  }
};

template <class Real>
struct AddBathForces {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  const DrudeLink* links;
  DrudeBath::Settings settings;
  const double* planned;
  const StepLog* step_log;
  Accumulator* total;

  TESSERA_DEVICE Vec3d push(const DrudeBath::Coupling& bath, int draw, int core, double mass,
                            Vec3d velocity) const {
    const double temperature = settings.planned ? load(planned + draw) : bath.temperature;
    const Vec3d noise =
        normal_vector(atom_words(bath.noise, atoms, core, load(&step_log->step), draw));
    const double drag = mass * bath.drag;
    return within_dimensions(
        *atoms.box, noise * std::sqrt(settings.noise_sq * drag * temperature) - velocity * drag);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const Member member(atoms, links, atom, settings.group);
    Sums<double> sums{};
    if (member.is_bathed) {
      const DipoleMasses& masses = member.masses;
      const Vec3d of_core = load(atoms.velocity + member.core);
      const Vec3d relative = load(atoms.velocity + member.drude) - of_core;
      const Vec3d on_centre = push(settings.centres, 0, member.core, masses.total(),
                                   of_core + relative * masses.drude_share());
      Vec3d force = on_centre * member.share();
      if (member.role != DrudeRole::none) {
        const Vec3d apart = push(settings.relative, 1, member.core, masses.reduced(), relative);
        force += member.role == DrudeRole::drude ? apart : -apart;
      }
      atoms.set_force(atom, atoms.force_on(atom) + force);
      // The energy counts the centres.
      if (member.core == atom) sums = {1, 0, {on_centre.x, on_centre.y, on_centre.z, 0, 0, 0}};
    }
    if (settings.zero_sum) add_sums(thread, total, sums);
  }
};

// Unlike that of fix langevin, the mean includes the drag.
template <class Real>
struct RemoveMeanForce {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  const DrudeLink* links;
  int group;
  const Accumulator* total;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Sums<double>& part = total->copy[thread.lane()];
    const Vec3d mean = warp_sum(thread, Vec3d{part.virial.xx, part.virial.yy, part.virial.zz}) *
                       (1 / warp_sum(thread, part.energy));
    const int atom = thread.global_index();
    const Member member(atoms, links, atom, group);
    if (member.is_bathed) atoms.set_force(atom, atoms.force_on(atom) - mean * member.share());
  }
};

}  // namespace

void DrudeBath::compute(Stream& stream, const Outputs& /*outputs*/) {
  if (settings_.planned) temperatures_.fetch(stream);
  if (settings_.zero_sum) clear_accumulator(stream, total_.data());
  pairs_->share_velocities(stream);
  for_each_atom<AddBathForces>(stream, system_, pairs_->links(), settings_, temperatures_.current(),
                               system_.step_log.data(), total_.data());
  if (!settings_.zero_sum) return;
  rank_sums_.total(stream, total_.data());
  for_each_atom<RemoveMeanForce>(stream, system_, pairs_->links(), settings_.group, total_.data());
}

}  // namespace tessera
