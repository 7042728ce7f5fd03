// One thread updates one atom.
#include "lib/meso/fluid_actions.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/meso/fluid_atoms.h"

namespace tessera {
namespace {

enum class Half { first, second };

template <class Real>
struct SphHalfStep {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  FluidAtoms fluid;
  SphVerlet::Settings settings;
  Half half;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, settings.group)) return;
    // As on the CPU, the rates also get the factor that turns forces into accelerations.
    const double half_kick = settings.step.half_kick();
    fluid.thermal_state[atom] += half_kick * fluid.heating[atom];
    fluid.density[atom] += half_kick * fluid.density_rate[atom];
    if (!settings.moves) return;
    const Vec3d kick = atoms.kick(atom, half_kick);
    const Vec3d velocity = atoms.velocity[atom] + kick;
    atoms.velocity[atom] = velocity;
    if (half == Half::second) return;
    fluid.estimated_velocity[atom] = velocity + kick;
    atoms.position[atom] += velocity * settings.step.dt;
  }
};

template <class Real>
struct ModifiedHalfStep {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  FluidAtoms fluid;
  ModifiedVerlet::Settings settings;
  Half half;

  // `change` is that over half a step.
  template <class T>
  TESSERA_DEVICE void advance(T& value, T& at_midstep, T change) const {
    if (half == Half::first) {
      at_midstep = value + change;
      value += change * (2 * settings.lead);
    } else {
      value = at_midstep + change;
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, settings.group)) return;
    const TimeStep& step = settings.step;
    advance(atoms.velocity[atom], fluid.estimated_velocity[atom],
            atoms.kick(atom, step.half_kick()));
    if (half == Half::first) atoms.position[atom] += fluid.estimated_velocity[atom] * step.dt;
    if (!settings.heats) return;
    advance(fluid.thermal_state[atom], fluid.estimated_temperature[atom],
            0.5 * step.dt / fluid.heat_capacity[atom] * fluid.heating[atom]);
  }
};

struct AddHeat {
  AtomStore::View atoms;
  FluidAtoms fluid;
  HeatSource::Settings source;

  TESSERA_DEVICE void operator()(int atom) const {
    if ((load(atoms.groups + atom) & source.group) == 0) return;
    const Vec3d position = atoms.position[atom];
    const Vec3d offset = position - source.centre;
    if (max(max(offset, -offset), source.half_sides) == source.half_sides &&
        source.region.contains(position))
      fluid.heating[atom] += source.warming_rate * fluid.heat_capacity[atom];
  }
};

}  // namespace

void SphVerlet::initial_integrate(Stream& stream) {
  for_each_atom<SphHalfStep>(stream, system_, FluidAtoms::of(system_.atoms), settings_,
                             Half::first);
}

void SphVerlet::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  for_each_atom<SphHalfStep>(stream, system_, FluidAtoms::of(system_.atoms), settings_,
                             Half::second);
}

void ModifiedVerlet::initial_integrate(Stream& stream) {
  for_each_atom<ModifiedHalfStep>(stream, system_, FluidAtoms::of(system_.atoms), settings_,
                                  Half::first);
}

void ModifiedVerlet::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  for_each_atom<ModifiedHalfStep>(stream, system_, FluidAtoms::of(system_.atoms), settings_,
                                  Half::second);
}

void HeatSource::compute(Stream& stream, const Outputs& /*outputs*/) {
  const AtomStore& atoms = system_.atoms;
  for_each(stream, atoms.count(), AddHeat{atoms.view(), FluidAtoms::of(atoms), settings_});
}

}  // namespace tessera
