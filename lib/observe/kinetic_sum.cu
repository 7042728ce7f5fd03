// One thread takes one atom.
#include "lib/observe/kinetic_sum.h"

#include "lib/atoms/spheres.h"
#include "lib/force/add_sums.h"

namespace tessera {
namespace {

struct SumKinetic {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  int group;
  Accumulator* sum;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count && (atoms.groups[atom] & group) != 0) {
      sums.virial = outer(atoms.velocity[atom], atoms.velocity[atom] * atoms.mass[atom]);
    }
    add_sums(thread, sum, sums);
  }
};

// Where the rotation of an atom in these groups counts, if at all.
struct RotationalSums {
  KineticGroups groups;
  int inner_group;
  Accumulator* accumulators;

  TESSERA_DEVICE void add(Thread thread, int member_of, const Sums<double>& sums) const {
    const bool counted = (member_of & groups.turning) != 0;
    const bool inside = (member_of & inner_group) != 0;
    add_sums(thread, accumulators, select(counted && inside, sums, {}));
    if (thread.ballot(counted && !inside) != 0)
      add_sums(thread, accumulators + 1, select(counted && !inside, sums, {}));
  }
};

// Threads go in the host's order, as the rotors do.
struct SumRotation {
  static constexpr int block_size = 128;

  AtomStore::View atoms;
  RotationalSums counts;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int host = thread.global_index();
    int member_of = 0;
    Sums<double> sums{};
    if (host < atoms.count) {
      // No load waits for the groups, which only the store's index leads to.
      const int atom = load(atoms.store_index + host);
      const Rotor rotor = atoms.rotors.get(host);
      member_of = load(atoms.groups + atom);
      sums.energy = counts.groups.moving == 0 ? 1 : 0;
      const Vec3d inertia = rotor.inertia(load(atoms.mass + atom));
      const Vec3d w = rotor.body_spin(rotor.orientation.frame(), inertia);
      // As on the CPU: in the body's frame, with this choice of moments for the shear terms.
      sums.virial = {inertia.x * w.x * w.x, inertia.y * w.y * w.y, inertia.z * w.z * w.z,
                     inertia.x * w.x * w.y, inertia.y * w.x * w.z, inertia.z * w.y * w.z};
    }
    counts.add(thread, member_of, sums);
  }
};

struct SumSpins {
  static constexpr int block_size = 128;

  AtomStore::View atoms;
  Spheres spheres;
  RotationalSums counts;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    int member_of = 0;
    Sums<double> sums{};
    if (atom < atoms.count) {
      member_of = load(atoms.groups + atom);
      const double radius = load(spheres.radius + atom);
      const Vec3d spin = spheres.angular_velocity[atom];
      if (radius > 0) sums.energy = atoms.box->dimension == 3 ? 1 : 0.5;
      const double inertia = Spheres::ball_inertia * load(atoms.mass + atom) * square(radius);
      sums.virial = outer(spin, spin * inertia);
    }
    counts.add(thread, member_of, sums);
  }
};

}  // namespace

void add_rotational_sums(Stream& stream, const System& system, KineticGroups groups,
                         int inner_group, Accumulator* sums) {
  if (groups.turning == 0) return;
  const AtomStore::View atoms = system.atoms.view();
  const RotationalSums counts{groups, inner_group, sums};
  if (groups.particles == Particles::spheres) {
    launch_threads(stream, atoms.count, SumSpins{atoms, Spheres::of(system.atoms), counts});
  } else {
    launch_threads(stream, atoms.count, SumRotation{atoms, counts});
  }
}

void KineticSum::measure(Stream& stream) {
  clear_accumulator(stream, sum_.data());
  launch_threads(stream, groups_.moving != 0 ? system_.atoms.count() : 0,
                 SumKinetic{system_.atoms.view(), groups_.moving, sum_.data()});
  add_rotational_sums(stream, system_, groups_, groups_.turning, sum_.data());
}

}  // namespace tessera
