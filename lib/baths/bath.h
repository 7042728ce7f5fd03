#pragma once

#include "lib/baths/langevin.h"
#include "lib/runtime/kernel.h"
#include "lib/runtime/random.h"

namespace tessera {

// Three uniform numbers for the force (draw 0), and three for the torque (draw 1).
TESSERA_DEVICE Vec3d bath_draw(const Bath& bath, const AtomStore::View& atoms, int atom,
                               std::int64_t step, int draw) {
  const int id = load(bath.ids + atom);
  // An atom without an ID is identified by its rank and its host index.
  const RandomWords words =
      philox({static_cast<std::uint32_t>(id != 0 ? id : load(atoms.host_index + atom)),
              static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(step >> 32),
              static_cast<std::uint32_t>((id != 0 ? 0 : 2 * bath.rank) + draw)},
             bath.settings.seed, bath.settings.stream);
  return {centred_uniform(words.a), centred_uniform(words.b), centred_uniform(words.c)};
}

TESSERA_DEVICE double bath_temperature(const Bath& bath, std::int64_t step) {
  const LangevinSettings& settings = bath.settings;
  return settings.planned ? load(bath.planned_temperature)
                          : settings.ramp.between(settings.start, settings.stop, step);
}

// For the kernels that also serve an atom-style variable.
TESSERA_DEVICE double bath_temperature(const Bath& bath, std::int64_t step, int atom) {
  return bath.atom_temperatures != nullptr ? load(bath.atom_temperatures + atom)
                                           : bath_temperature(bath, step);
}

// The drag and the noise of a Langevin bath on one atom, for the kernels of Langevin and FusedKick.
struct BathPush {
  Vec3d noise;
  double drag;  // force over velocity

  TESSERA_DEVICE BathPush(const Bath& bath, const AtomStore::View& atoms, int atom,
                          std::int64_t step, double temperature) {
    const double coupling = load(atoms.mass + atom) * load(bath.rates + load(atoms.type + atom));
    noise = bath_draw(bath, atoms, atom, step, 0) *
            std::sqrt(bath.settings.noise_sq * coupling * temperature);
    drag = bath.settings.drag * coupling;
  }

  TESSERA_DEVICE Vec3d force(Vec3d thermal_velocity) const {
    return noise - thermal_velocity * drag;
  }
};

}  // namespace tessera
