// One thread checks one atom.
#include "step/step_checks.h"

#include "atoms/raise_halt.h"

namespace tessera {
namespace {

struct CheckFloatRange {
  const Vec4<float>* force;
  Halt* halt;

  TESSERA_DEVICE void operator()(int atom) const {
    // Leaves room for the energy and the virial, which a warp also sums in float.
    constexpr float largest = 1e30F;
    const Vec3f f = load(force + atom).xyz;
    if (!(std::fabs(f.x) + std::fabs(f.y) + std::fabs(f.z) < largest))
      raise_halt(halt, HaltCause::float_overflow);
  }
};

struct CheckDistance {
  AtomStore::View atoms;
  Sites::View sites;
  double skin;
  bool triclinic;
  Halt* halt;

  TESSERA_DEVICE double corner_motion(int corner) const {
    const Box& now = *atoms.box;
    const Box& then = sites.state->box;
    const Vec3d at = Vec3i{corner % 2, corner / 2 % 2, corner / 4}.as<double>();
    return std::sqrt(norm_sq(now.lo - then.lo + (now.cell - then.cell) * at));
  }

  // In a triclinic box, LAMMPS forgets the largest motion so far when it meets a larger one.
  TESSERA_DEVICE double box_motion() const {
    if (!triclinic) return corner_motion(0) + corner_motion(7);
    double largest = 0;
    double second = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const double motion = corner_motion(corner);
      if (motion <= largest) second = max(second, motion);
      largest = max(largest, motion);
    }
    return largest + second;
  }

  TESSERA_DEVICE void operator()(int atom) const {
    const double allowed = max(0.0, (skin - box_motion()) / 2);
    if (norm_sq(atoms.position[atom] - sites.reference[atom]) > square(allowed))
      raise_halt(halt, HaltCause::stale_lists);
  }
};

}  // namespace

void check_float_range(Stream& stream, const System& system) {
  if (system.precision != Precision::mixed) return;
  for_each(stream, system.atoms.count(),
           CheckFloatRange{system.atoms.force<float>(), system.halt.data()});
}

void check_distance_as_cpu(Stream& stream, const System& system, bool triclinic) {
  for_each(stream, system.atoms.count(),
           CheckDistance{system.atoms.view(), system.sites.view(), system.sites.ranges().skin,
                         triclinic, system.halt.data()});
}

}  // namespace tessera
