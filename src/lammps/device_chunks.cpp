#include "src/lammps/device_chunks.h"

#include "arg_info.h"
#include "domain.h"
#include "fix_store_atom.h"
#include "src/lammps/chunks.h"
#include "src/lammps/enums.h"
#include "src/lammps/no_atoms.h"
#include "update.h"

namespace tessera {

using namespace lammps_enum;
using LAMMPS_NS::ArgInfo;
using Chunks = LAMMPS_NS::ComputeChunkAtom;

namespace {

// After a count on this step, LAMMPS would take the atoms to be assigned already.
void outdate_assignment(Chunks& chunks) { chunks.invoked_ichunk = -1; }

}  // namespace

DeviceChunks* DeviceChunks::of(Chunks* compute) {
  auto* ours = dynamic_cast<DeviceChunks*>(compute);
  if (ours == nullptr || !ours->has_device()) return nullptr;
  return source_of_chunks(*compute) != ChunkSource::nothing ? ours : nullptr;
}

ChunkSource source_of_chunks(const Chunks& chunks) {
  if (chunks.idsflag == ids_once)
    return chunks.invoked_ichunk >= 0 ? ChunkSource::first_ids : ChunkSource::nothing;
  if (chunks.binflag != 0)
    return has_device_bins(chunks) ? ChunkSource::bins : ChunkSource::nothing;
  if ((chunks.which != ArgInfo::TYPE && chunks.which != ArgInfo::MOLECULE) ||
      chunks.regionflag != 0)
    return ChunkSource::nothing;
  const bool keeps_ids = chunks.idsflag == ids_every_output && chunks.fixstore != nullptr;
  return keeps_ids || (chunks.compress != 0 && chunks.limit != 0) ? ChunkSource::host_ids
                                                                  : ChunkSource::keys;
}

bool is_due_to_count(const Chunks& chunks) {
  return chunks.invoked_setup != chunks.update->ntimestep && chunks.lockfix == nullptr &&
         (chunks.nchunkflag != count_once || chunks.invoked_setup < 0);
}

void count_keys(Chunks& chunks) {
  chunks.setup_chunks();
  outdate_assignment(chunks);
  // The count leaves bare keys in the array by which a thermostat removes a bias. IDs that are kept
  // must wait for their reader's lock.
  if (source_of_chunks(chunks) == ChunkSource::keys) chunks.compute_ichunk();
}

void count_bins(Chunks& chunks) {
  const auto own_atoms = restore_later(chunks.atom->nlocal);
  chunks.atom->nlocal = 0;
  chunks.setup_chunks();
  outdate_assignment(chunks);
}

void keep_count(Chunks& chunks) {
  const LAMMPS_NS::Domain& box = *chunks.domain;
  chunks.chunk_volume_scalar = box.xprd * box.yprd * (box.dimension == 3 ? box.zprd : 1);
  chunks.invoked_setup = chunks.update->ntimestep;
  outdate_assignment(chunks);
}

void check_molecules_once(Chunks& chunks) {
  if (chunks.molcheck != 0) chunks.compute_ichunk();
}

ChunkKeys read_keys(const Chunks& chunks) {
  ChunkKeys keys;
  keys.kind = chunks.which == ArgInfo::TYPE ? ChunkKeys::Kind::type : ChunkKeys::Kind::molecule;
  keys.count = chunks.nchunk;
  keys.group = chunks.groupbit;
  keys.discards = chunks.discard != discard_never;
  keys.compressed = chunks.compress != 0;
  return keys;
}

std::vector<int> read_ids(Chunks& chunks) {
  const int atoms = chunks.atom->nlocal;
  if (chunks.idsflag == ids_once) {
    const double* kept = chunks.fixstore->vstore;
    return {kept, kept + atoms};
  }
  chunks.compute_ichunk();
  return {chunks.ichunk, chunks.ichunk + atoms};
}

}  // namespace tessera
