#pragma once

#include <map>
#include <vector>

#include "lib/atoms/shape.h"
#include "lib/atoms/system.h"
#include "lib/observe/atom_value.h"

namespace tessera {

SampledAtoms sampled_atoms(const System& system);

// Reduces over a group of this rank's atoms, for the computes that sample between two resident
// steps. Every call but total_tallies() blocks.
class Sampler {
 public:
  struct Moments {
    double sum, sum_of_squares, sum_of_magnitudes, count;
    double least, greatest;
  };

  struct Vectors {
    Vec3d first, second;
  };

  explicit Sampler(System& system) : system_(system), partials_(system.device) {}

  // Adds up the per-atom tallies of several force terms. The sum is cached under `key` until
  // forget_tallies().
  const AtomSums* total_tallies(unsigned key, const std::vector<const AtomSums*>& parts);
  void forget_tallies() { ++generation_; }

  std::vector<Moments> moments(int group, const Shape& region,
                               const std::vector<AtomValue>& values);
  // Energy times velocity; stress times velocity.
  Vectors heat_flux(int group, const AtomValue& kinetic, const AtomValue& potential,
                    const AtomValue& stress);
  // Mass times unwrapped position.
  Vec3d mass_moment(int group);
  // Mass times the outer product of the unwrapped position from `centre`: xx, yy, zz; xy, xz, yz.
  Vectors second_mass_moment(int group, Vec3d centre);
  // `origins` has three values for each atom, in host order. Both return the sums along the axes in
  // `first`, and the number of atoms in `second.x`.
  Vectors squared_displacement(int group, const double* origins, Vec3d shift);
  Vectors velocity_overlap(int group, const double* origins);

  // Stores each atom's displacement and its length in `rows`, in host order. It does not block.
  void store_displacements(int group, const double* origins, double* rows);

  // One result for each term. Defined in sampler_kernels.h.
  template <class Term>
  auto reduce(int group, const std::vector<Term>& terms);

 private:
  struct Total {
    explicit Total(Device& device) : sums(device, "per-atom tallies") {}
    Buffer<AtomSums> sums;
    std::int64_t generation = -1;
  };

  System& system_;
  PinnedBuffer<Vectors> partials_;
  std::map<unsigned, Total> totals_;
  std::int64_t generation_ = 0;
};

}  // namespace tessera
