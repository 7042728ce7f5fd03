// A core's thread transforms its dipole. If that is split, the Drude particle's thread on the other
// rank does the same with its copy of the core.
#include "lib/drude/drude_transform.h"

#include "lib/constraints/cluster_kernels.h"

namespace tessera {
namespace {

template <class Real>
struct PhaseField {
  struct Value {
    Vec3d position;
    typename MotionField<Real>::Value motion;
  };

  MotionField<Real> motions;

  TESSERA_DEVICE Value read(int host) const {
    return {motions.atoms.position[motions.atoms.store_index[host]], motions.read(host)};
  }
  TESSERA_DEVICE void write(int remote, const Value& value) const {
    motions.atoms.position[remote] = value.position;
    motions.write(remote, value.motion);
  }
};

// A position, a velocity or a force of both members of a dipole.
struct MemberVectors {
  Vec3d core, drude;

  // `share` is the Drude particle's part of the mass.
  TESSERA_DEVICE MemberVectors reduced(double share, Vec3d shift = {}) const {
    const Vec3d relative = (drude - core) + shift;
    return {core + relative * share, relative};
  }
  TESSERA_DEVICE MemberVectors real(double share, Vec3d shift = {}) const {
    const Vec3d of_core = core - drude * share;
    return {of_core, (of_core - shift) + drude};
  }
  TESSERA_DEVICE MemberVectors reduced_forces(double share) const {
    return {core + drude, drude - (core + drude) * share};
  }
  TESSERA_DEVICE MemberVectors real_forces(double share) const {
    const Vec3d on_drude = drude + core * share;
    return {core - on_drude, on_drude};
  }
};

template <class Real>
struct TransformDipoles {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  const DrudeLink* links;
  DipoleMasses* real_masses;
  DrudeTransform::Direction direction;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (atom >= atoms.count) return;
    const DrudeLink link = load(links + atom);
    if (link.role != DrudeRole::core && link.partner < atoms.count) return;
    const int core = link.core(atom);
    const int drude = link.drude(atom);
    const Vec3d shift = atoms.box->translation(link.shift.as<int>());
    MemberVectors positions{atoms.position[core], atoms.position[drude]};
    MemberVectors velocities{atoms.velocity[core], atoms.velocity[drude]};
    MemberVectors forces{atoms.force_on(core), atoms.force_on(drude)};
    DipoleMasses masses{};
    if (direction == DrudeTransform::Direction::direct) {
      const DipoleMasses real{atoms.mass[core], atoms.mass[drude]};
      real_masses[atom] = real;
      masses = {real.total(), real.reduced()};
      positions = positions.reduced(real.drude_share(), shift);
      velocities = velocities.reduced(real.drude_share());
      forces = forces.reduced_forces(real.drude_share());
    } else {
      masses = real_masses[atom];
      positions = positions.real(masses.drude_share(), shift);
      velocities = velocities.real(masses.drude_share());
      forces = forces.real_forces(masses.drude_share());
    }
    store(core, positions.core, velocities.core, forces.core, masses.core);
    store(drude, positions.drude, velocities.drude, forces.drude, masses.drude);
  }

  TESSERA_DEVICE void store(int atom, Vec3d position, Vec3d velocity, Vec3d force,
                            double mass) const {
    atoms.position[atom] = position;
    atoms.velocity[atom] = velocity;
    atoms.set_force(atom, force);
    atoms.mass[atom] = mass;
  }
};

}  // namespace

void DrudeTransform::transform(Stream& stream) const {
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    travel(stream, system_.halo.constraint_route(), Route::Direction::to_remotes,
           PhaseField<Real>{{{system_.atoms.view(), system_.atoms.force<Real>()}}});
  });
  for_each_atom<TransformDipoles>(stream, system_, pairs_->links(), pairs_->real_masses(),
                                  direction_);
}

}  // namespace tessera
