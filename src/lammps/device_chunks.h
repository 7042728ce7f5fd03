// Stands in for compute chunk/atom's setup_chunks() and compute_ichunk() while the atoms are on the
// device.
#pragma once

#include <vector>

#include "compute_chunk_atom.h"
#include "lib/observe/chunk_sums.h"

namespace tessera {

// A compute chunk/atom that can assign the atoms on the device. All ranks call its functions.
class DeviceChunks {
 public:
  // Null unless the compute is one, and can do so with its options.
  static DeviceChunks* of(LAMMPS_NS::ComputeChunkAtom* compute);

  // Not until a run has initialized it.
  virtual bool has_device() const = 0;
  virtual int count_chunks() = 0;
  // Call it after count_chunks(), and after evaluating anything that may use the same chunks.
  virtual ChunkSums& assign_atoms(int group) = 0;

 protected:
  ~DeviceChunks() = default;
};

// What the device finds an atom's chunk from.
enum class ChunkSource {
  nothing,    // only the host can, from the atoms' coordinates or from other computes
  bins,       // its position
  keys,       // its type or its molecule
  first_ids,  // the list that `ids once` has kept
  host_ids,   // a list that the host makes from types or molecules for each sample
};
ChunkSource source_of_chunks(const LAMMPS_NS::ComputeChunkAtom& chunks);

// Whether setup_chunks() would now go over the atoms.
bool is_due_to_count(const LAMMPS_NS::ComputeChunkAtom& chunks);
// Each does what setup_chunks() then would: for types or molecules, for bins, and for atoms that
// are as they last were.
void count_keys(LAMMPS_NS::ComputeChunkAtom& chunks);
void count_bins(LAMMPS_NS::ComputeChunkAtom& chunks);
void keep_count(LAMMPS_NS::ComputeChunkAtom& chunks);

// Gives LAMMPS's warning about split molecules, if it has not looked for them yet.
void check_molecules_once(LAMMPS_NS::ComputeChunkAtom& chunks);
// For the source `keys`.
ChunkKeys read_keys(const LAMMPS_NS::ComputeChunkAtom& chunks);
// For the two sources that are lists: each owned atom's chunk from 1, or 0.
std::vector<int> read_ids(LAMMPS_NS::ComputeChunkAtom& chunks);

}  // namespace tessera
