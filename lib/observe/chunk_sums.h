#pragma once

#include <cstdint>
#include <vector>

#include "lib/atoms/system.h"
#include "lib/observe/atom_value.h"
#include "lib/observe/bins.h"

namespace tessera {

// How an atom's chunk follows from one number, its key. Keys count from 1.
struct ChunkKeys {
  enum class Kind { type, molecule, listed };

  Kind kind = Kind::listed;
  int count = 0;  // of chunks
  int group = ~0;
  int other_group = ~0;     // an atom must be in both
  bool discards = true;     // or else a key without a chunk goes to the last one
  bool compressed = false;  // only the keys of set_present_keys() have chunks
};

// Sums over the atoms of each chunk between two resident steps, for any number of chunks. Its owner
// assigns the atoms, and then takes sums. Each of those blocks, is collective unless its name says
// otherwise, and returns a row for each chunk that holds until the next call.
class ChunkSums {
 public:
  struct Weighted {
    Vec3d sum;
    double weight;

    // Divisions, as on the CPU, mostly leave a lone atom exactly at its chunk's centre.
    TESSERA_HOST_DEVICE Vec3d mean() const {
      return weight > 0 ? Vec3d{sum.x / weight, sum.y / weight, sum.z / weight} : Vec3d{};
    }
  };
  struct SquaredRadius {
    double sum, mass;
  };
  struct WeightedTensor {
    Tensor<double> sum;
    double weight;
  };
  struct Rotation {
    Tensor<double> second_moment;
    Vec3d angular_momentum;
  };
  enum class Centre { of_mass, of_geometry };
  enum class Extreme { least, greatest };

  explicit ChunkSums(System& system);

  // The key of each atom, in host order; and the keys that exist, in ascending order. Both block.
  void set_listed_keys(const std::vector<int>& keys);
  void set_present_keys(const int* keys, int count);

  void assign(const ChunkKeys& keys);
  void assign(const Bins& bins);
  // Returns an array in store order, in which the caller's kernel puts a chunk from 0, or no_bin.
  int* assign_by_caller(int count);

  // Of unwrapped positions, and of velocities, by mass.
  const Weighted* mass_moments();
  const Weighted* momenta();
  // These are about each chunk's own centre.
  const SquaredRadius* squared_radii();
  const WeightedTensor* second_moments();
  const Rotation* rotations();
  const Vec3d* angular_momenta();
  const Vec3d* torques();
  const Vec3d* dipoles(Centre centre);

  // Of m v v over all chunks together, with the number of atoms as its weight.
  WeightedTensor kinetic_total();

  const double* sums(const AtomValue& value);
  const double* sums_on_this_rank(const AtomValue& value);
  // An empty chunk has an infinity.
  const double* extremes(const AtomValue& value, Extreme extreme);

 private:
  enum class Over { this_rank, all_ranks };

  // Leaves this rank's sums at the start of `to`, and returns how many doubles they are.
  template <class Term>
  int add_up(const Term& term, int chunks, Buffer<double>& to);
  template <class Term>
  const typename Term::Row* total(const Term& term, Over over = Over::all_ranks);
  double* download(const double* values, int count, Over over);
  // Returns them on the device.
  const Weighted* find_centres(Centre centre);

  System& system_;
  int count_ = 0;
  std::vector<int> present_on_host_;
  Buffer<std::uint32_t> present_;
  Buffer<int> listed_, chunk_of_atom_, extreme_words_;
  Buffer<double> centres_, sums_;
  PinnedBuffer<double> on_host_;
};

}  // namespace tessera
