// One thread checks one atom, or clears one copy of an accumulator.
#include "lib/step/step_kernels.h"

#include "lib/atoms/particle_fields.h"
#include "lib/atoms/raise_interrupt.h"

namespace tessera {
namespace {

struct ClearAndAdvance {
  Accumulator* accumulators;
  StepLog* step_log;
  int steps;

  TESSERA_DEVICE void operator()(int index) const {
    if (index == 0) {
      step_log->step += steps;
    } else {
      accumulators[(index - 1) / Accumulator::copies].copy[(index - 1) % Accumulator::copies] = {};
    }
  }
};

struct ClearFluidRates {
  double *density_rate, *heating;

  TESSERA_DEVICE void operator()(int atom) const {
    if (density_rate != nullptr) density_rate[atom] = 0;
    if (heating != nullptr) heating[atom] = 0;
  }
};

struct RaiseInterrupt {
  InterruptCause cause;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int /*index*/) const { raise_interrupt(interrupt, cause); }
};

struct CheckFloatRange {
  const Vec4<float>* force;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int atom) const {
    // Leaves room for the energy and the virial, which a warp also sums in float.
    constexpr float largest = 1e30F;
    const Vec3f f = load(force + atom).xyz;
    if (!(std::fabs(f.x) + std::fabs(f.y) + std::fabs(f.z) < largest))
      raise_interrupt(interrupt, InterruptCause::float_overflow);
  }
};

struct CheckDistance {
  AtomStore::View atoms;
  Slots::View slots;
  double skin;
  MovingBox kind;
  Interrupt* interrupt;

  TESSERA_DEVICE double corner_motion(int corner) const {
    const Box& now = *atoms.box;
    const Box& then = slots.state->box;
    const Vec3d at = Vec3i{corner % 2, corner / 2 % 2, corner / 4}.as<double>();
    return std::sqrt(norm_sq(now.lo - then.lo + (now.cell - then.cell) * at));
  }

  // In a triclinic box, LAMMPS forgets the largest motion so far when it meets a larger one.
  TESSERA_DEVICE double box_motion() const {
    if (kind == MovingBox::not_periodic) return 0;
    if (kind == MovingBox::orthogonal) return corner_motion(0) + corner_motion(7);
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
    if (norm_sq(atoms.position[atom] - slots.reference[atom]) > square(allowed))
      raise_interrupt(interrupt, InterruptCause::stale_lists);
  }
};

}  // namespace

void clear_and_advance(Stream& stream, const System& system, Accumulator* accumulators, int count,
                       int steps) {
  for_each(stream, 1 + count * Accumulator::copies,
           ClearAndAdvance{accumulators, system.step_log.data(), steps});
}

void clear_fluid_rates(Stream& stream, const System& system) {
  const AtomStore& atoms = system.atoms;
  const ClearFluidRates clear{atoms.data(field::density_rate), atoms.data(field::heating)};
  if (clear.density_rate != nullptr || clear.heating != nullptr)
    for_each(stream, atoms.count(), clear);
}

void interrupt_for(InterruptCause cause, Stream& stream, const System& system) {
  for_each(stream, 1, RaiseInterrupt{cause, system.interrupt.data()});
}

void check_float_range(Stream& stream, const System& system) {
  if (system.precision != Precision::mixed) return;
  for_each(stream, system.atoms.count(),
           CheckFloatRange{system.atoms.force<float>(), system.interrupt.data()});
}

void check_distance_as_cpu(Stream& stream, const System& system, MovingBox box) {
  for_each(stream, system.atoms.count(),
           CheckDistance{system.atoms.view(), system.slots.view(), system.slots.ranges().skin, box,
                         system.interrupt.data()});
}

}  // namespace tessera
