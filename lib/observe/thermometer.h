#pragma once

#include <optional>

#include "lib/force/rank_sums.h"
#include "lib/observe/bias.h"
#include "lib/observe/kinetic_sum.h"

namespace tessera {

// The degrees of freedom. Only those of a region depend on the atoms that are counted.
struct Freedoms {
  double fixed;
  double per_atom;
};

// What a temperature compute measures.
struct Temperature {
  KineticGroups groups;
  Freedoms freedoms;
  std::optional<Bias> bias;
};

struct KineticReading {
  // Thermal m v v, of the atoms that a thermostat acts on and of the others.
  Tensor<double> inside, outside;
  double freedoms;

  TESSERA_HOST_DEVICE Tensor<double> total() const { return inside + outside; }
  // `boltzmann` is in units of m v v.
  TESSERA_HOST_DEVICE double temperature(double boltzmann) const {
    return freedoms > 0 ? total().trace() / (freedoms * boltzmann) : 0;
  }
};

// Measures a temperature in two stages, each of which may be part of a fix's own kernel: atoms add
// to the sums, and one warp reads and clears them. See thermometer_kernels.h.
class Thermometer {
 public:
  struct View {
    int group, inner_group;
    Freedoms freedoms;
    bool removes_drift;
    double stated_mass;
    // Inside and outside, with the count and the mass for energies. A drift does not split the
    // atoms, and has their momentum in the place of those outside.
    Accumulator* sums;
    Vec3d* drift;
  };

  explicit Thermometer(System& system);

  // `inner` are the atoms that count as inside.
  void configure(const Temperature& temperature, KineticGroups inner = {all_atoms, all_atoms});
  View view() const;
  const std::optional<Bias>& bias() const { return temperature_.bias; }

  void sum_atoms(Stream& stream) const;
  // The part of that which a kernel that adds the atoms itself leaves to do.
  void sum_rotation(Stream& stream) const;
  // Between the two stages. A virial may go along, and the result says where that then is.
  Accumulators total_over_ranks(Stream& stream, Accumulators virial = {});

  // Both stages, which bring the bias's drift up to date.
  void measure(Stream& stream);
  // The same for the host. Blocks.
  const KineticReading& read();

 private:
  System& system_;
  Temperature temperature_{};
  KineticGroups inner_{};
  Buffer<Accumulator> sums_;
  Buffer<Vec3d> drift_;
  Mirrored<KineticReading> reading_;
  RankSums rank_sums_;
};

}  // namespace tessera
