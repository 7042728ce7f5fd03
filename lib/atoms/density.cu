// One thread counts one atom into a hash table of cubes. The counts that the threads find there add
// up to the number of pairs that share a cube.
#include "lib/atoms/density.h"

#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct CountCubeMates {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  double cubes_per_length;
  int* table;
  unsigned table_size;
  double* pairs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    double mates = 0;
    if (atom < atoms.count) {
      const Vec3d at = (atoms.position[atom] - atoms.box->lo) * cubes_per_length;
      std::uint64_t hash = 0;
      for (int axis = 0; axis < atoms.box->dimension; ++axis) {
        hash = (hash + static_cast<std::uint64_t>(round_to_int64(at[axis] - 0.5))) *
               0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
      }
      mates = atomic_add(table + hash % table_size, 1);
    }
    mates = warp_sum(thread, mates);
    if (thread.lane() == 0) atomic_add(pairs, mates);
  }
};

// Below this the measure differs from the mean only by the noise of partly filled cubes.
constexpr double inhomogeneous_ratio = 1.3;

}  // namespace

double measure_occupied_density(Stream& stream, Communicator& ranks, const AtomStore& atoms,
                                double range) {
  const Box& box = atoms.host_box();
  const double count = max(atoms.global_count(), 1.0);
  const double side = 2 * range;
  // A shrink-wrapped sheet has next to no volume, but its atoms have no more neighbours for that.
  double volume = 1;
  for (int axis = 0; axis < box.dimension; ++axis) {
    volume *= max(box.cell.diagonal()[axis], box.periodic[axis] != 0 ? 0 : side);
  }
  const double mean = count / volume;
  constexpr unsigned places_per_atom = sizeof(Vec3d) / sizeof(int);  // in the scratch vectors
  const unsigned table_size = places_per_atom * atoms.count();
  Buffer<double> pairs(stream.device(), "density", 1);
  pairs.zero(stream, 1);
  stream.zero(atoms.scratch(), table_size * sizeof(int));
  launch_threads(stream, atoms.count(),
                 CountCubeMates{atoms.view(), 1 / side, reinterpret_cast<int*>(atoms.scratch()),
                                table_size, pairs.data()});
  const double chance_mates = 1.0 / places_per_atom;
  const double mates = 2 * ranks.sum(pairs.download(stream, 1)[0]) / count - chance_mates;
  const double measured = mates / std::pow(side, box.dimension);
  return mates > 1 && measured > inhomogeneous_ratio * mean ? measured : mean;
}

}  // namespace tessera
