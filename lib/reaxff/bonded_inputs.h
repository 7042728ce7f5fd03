#pragma once

#include "lib/manybody/term_sink.h"
#include "lib/reaxff/reaxff.h"
#include "lib/reaxff/team.h"

namespace tessera::reaxff {

// A vector from the apex of an angle.
struct Arm {
  Vec3d direction;
  double per_length;

  TESSERA_DEVICE explicit Arm(Vec3d vector) : per_length(inverse_sqrt(norm_sq(vector))) {
    direction = vector * per_length;
  }

  // The gradient, by this arm's vector, of the cosine of its angle with the other.
  TESSERA_DEVICE Vec3d cosine_gradient(const Arm& other, double cosine) const {
    return (other.direction - direction * cosine) * per_length;
  }
};

struct TermEnergy {
  Term term;
  double value = 0;
};

// What the kernels of the bonded terms share. They add to the network's slopes, and push atoms only
// where the energy depends on positions directly.
struct BondedInputs {
  static constexpr int block_size = 128;

  BondNetwork::View net;
  ForceArray forces;
  Outputs outputs;
  TermEnergies* energies;

  TESSERA_DEVICE const General& general() const { return net.tables.general; }
  TESSERA_DEVICE TermSink sink() const { return {net.slots.info, forces, outputs}; }
  TESSERA_DEVICE double order(int bond) const { return load(&net.orders[bond].total); }
  TESSERA_DEVICE int strong_bond(const Site& site, int k) const {
    return load(net.strong_bonds + site.bonds.first + k);
  }
  TESSERA_DEVICE static void add(double* slope, double value) {
    if (value != 0) atomic_add(slope, value);
  }

  // Adds a thread's tallies to the global ones. All lanes call it.
  template <class... Energies>
  TESSERA_DEVICE void finish(Thread thread, const TermSink& sink, Energies... parts) const {
    if (!outputs.request.any()) return;
    Sums<double> sums{0, 0, sink.virial};
    if (outputs.request.energy) (add_term(thread, parts, sums), ...);
    add_sums(thread, outputs.accumulator, sums, outputs.scale);
  }

 private:
  TESSERA_DEVICE void add_term(Thread thread, TermEnergy part, Sums<double>& sums) const {
    (part.term == Term::polarization ? sums.coulomb_energy : sums.energy) += part.value;
    const double total = warp_sum(thread, part.value);
    TermEnergies& copy = energies[thread.block() % Accumulator::copies];
    if (thread.lane() == 0) add(copy.of + static_cast<int>(part.term), total);
  }
};

}  // namespace tessera::reaxff
