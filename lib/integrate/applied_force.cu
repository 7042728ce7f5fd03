// One thread takes one atom.
#include "integrate/applied_force.h"

#include "force/add_sums.h"
#include "integrate/moving_atoms.h"

namespace tessera {
namespace {

TESSERA_DEVICE Sums<double> summary_of(double energy, Vec3d force) {
  return {energy, 0, {force.x, force.y, force.z, 0, 0, 0}};
}

template <class Real>
struct SetForces {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  SetForce::Settings settings;
  Account* summary;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool member = atoms.in_group(atom, settings.group);
    if (thread.ballot(member) == 0) return;
    Vec3d before{};
    if (member) {
      before = atoms.force_on(atom);
      Vec3d after = before;
      for (int axis = 0; axis < 3; ++axis) {
        if (settings.axes[axis] != 0) after.set(axis, settings.value[axis]);
      }
      atoms.set_force(atom, after);
    }
    add_sums(thread, summary, summary_of(0, before));
  }
};

struct ClearIfDue {
  const Journal* journal;
  int every;
  Account* summary;

  TESSERA_DEVICE void operator()(int copy) const {
    if (journal->step % every == 0) summary->copy[copy] = {};
  }
};

template <class Real>
struct AddForces {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AddForce::Settings settings;
  const Journal* journal;
  Account* summary;
  Outputs outputs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool member = atoms.in_group(atom, settings.group);
    if (thread.ballot(member) == 0 || journal->step % settings.every != 0) return;
    Vec3d before{};
    Tensor<double> virial{};
    if (member) {
      const int host = atoms.host_index[atom];
      const Vec3d unwrapped = atoms.position[atom] + atoms.box->translation(atoms.images[host]);
      before = atoms.force_on(atom);
      atoms.set_force(atom, before + settings.value);
      virial = outer(settings.value, unwrapped);
      if (outputs.request.atom_virial) outputs.atom_sums[atom].virial = virial;
    }
    add_sums(thread, summary, summary_of(-virial.trace(), before));
    if (outputs.request.virial) add_sums(thread, outputs.account, Sums<double>{0, 0, virial});
  }
};

template <class Real>
struct Flatten {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  int group;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, group)) return;
    atoms.velocity[atom].z = 0;
    atoms.force[atom].xyz.z = 0;
    if (atoms.rotors == nullptr) return;
    Rotor& rotor = atoms.rotors[atoms.host_index[atom]];
    rotor.angular_momentum.x = rotor.angular_momentum.y = rotor.torque.x = rotor.torque.y = 0;
  }
};

}  // namespace

void SetForce::compute(Stream& stream, const Outputs& /*outputs*/) {
  clear_account(stream, summary_.data());
  for_each_atom<SetForces>(stream, system_, settings_, summary_.data());
}

void AddForce::compute(Stream& stream, const Outputs& outputs) {
  const Journal* journal = system_.journal.data();
  for_each(stream, Account::copies, ClearIfDue{journal, settings_.every, summary_.data()});
  for_each_atom<AddForces>(stream, system_, settings_, journal, summary_.data(), outputs);
}

void EnforcePlane::compute(Stream& stream, const Outputs& /*outputs*/) {
  for_each_atom<Flatten>(stream, system_, group_);
}

}  // namespace tessera
