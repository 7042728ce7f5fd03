#pragma once

#include <memory>
#include <optional>

#include "lib/force/rank_sums.h"
#include "lib/observe/bin_velocities.h"
#include "lib/observe/kinetic_sum.h"

namespace tessera {

// The degrees of freedom. If the atoms that are counted may change, the device counts them.
struct Freedoms {
  double fixed;
  double per_atom;

  bool may_turn_negative() const { return per_atom != 0 && min(per_atom, fixed + per_atom) < 0; }
};

// What a temperature compute measures.
struct Temperature {
  KineticGroups groups;
  Freedoms freedoms;
  std::optional<Bias> bias;
  std::shared_ptr<BinVelocities> bins = {};  // only with a bias
};

struct KineticReading {
  // Thermal m v v, of the atoms that a thermostat acts on and of the others. With bins, all atoms
  // count as the others.
  Tensor<double> inside, outside;
  double freedoms;

  TESSERA_HOST_DEVICE Tensor<double> total() const { return inside + outside; }
  // `boltzmann` is in units of m v v.
  TESSERA_HOST_DEVICE double temperature(double boltzmann) const {
    return freedoms > 0 ? total().trace() / (freedoms * boltzmann) : 0;
  }
};

// Measures a temperature on the device, for the thermostat, barostat or compute that owns it. First
// the atoms add to its sums, and then one warp reads and clears them. Either stage may be part of a
// fix's own kernel; see thermometer_kernels.h.
class Thermometer {
 public:
  struct View {
    int group, inner_group;
    Freedoms freedoms;
    bool removes_drift;
    double stated_mass;
    // Two: the inner group's and the other atoms'. Their two energies hold the count and the mass.
    // With `removes_drift` the first has all atoms, and the second their momentum.
    Accumulator* sums;
    Vec3d* drift;
  };

  explicit Thermometer(System& system);

  // `inner` selects the atoms of KineticReading::inside.
  void configure(const Temperature& temperature, KineticGroups inner = {all_atoms, all_atoms});
  View view() const;
  // For the kernels that are queued before the next measurement.
  std::optional<Bias> bias() const;
  BinVelocities* bins() const { return temperature_.bins.get(); }

  // The first stage, over all ranks. `virial` shares the reduction; returns where its total is.
  Accumulators sum(Stream& stream, Accumulators virial = {});
  // The same after a fix's own kernel has called add_kinetic(): adds rotation and the other
  // ranks.
  // With bins that call does nothing, and this one sums the velocities in the store.
  Accumulators finish_sum(Stream& stream, Accumulators virial);

  // For a fix that needs no reading: measures what the bias depends on, if anything.
  void update_bias(Stream& stream);
  bool bias_needs_updates() const { return view().removes_drift || bins() != nullptr; }
  // Measures, and brings the reading to the host. Blocks.
  const KineticReading& read();

 private:
  void add_atoms(Stream& stream);
  Accumulators add_rest(Stream& stream, Accumulators virial);

  System& system_;
  Temperature temperature_{};
  KineticGroups inner_{};
  InterruptCause negative_freedoms_{};
  Buffer<Accumulator> sums_;
  Buffer<Vec3d> drift_;
  Mirrored<KineticReading> reading_;
  RankSums rank_sums_;
};

}  // namespace tessera
