#pragma once

#include "atoms/atom_store.h"
#include "atoms/directory.h"
#include "atoms/halo.h"
#include "atoms/halt.h"
#include "atoms/journal.h"
#include "atoms/migration.h"
#include "atoms/pair_atoms.h"
#include "atoms/sites.h"
#include "runtime/stage_timer.h"

namespace tessera {

// One simulation's device state, which every force term and integrator shares.
struct System {
  System(int device_index, Precision first_precision, const Ranks::Settings& rank_settings = {})
      : precision(first_precision),
        device(device_index),
        ranks(device, rank_settings),
        halt(device, "step status"),
        journal(device, "step status"),
        stream(device, reinterpret_cast<const int*>(halt.data())),
        publisher(stream),
        timer(device),
        atoms(device, ranks, precision),
        halo(device, ranks, atoms),
        migration(device, atoms),
        directory(device),
        sites(device, halo),
        pair_atoms(device, precision) {
    halt.upload(stream, {});
    journal.upload(stream, {});
  }

  // The forces keep their bytes, not their values. The terms must size their buffers again.
  void set_precision(Precision wanted) {
    precision = wanted;
    atoms.reserve_forces(stream);
  }

  Precision precision;
  Device device;
  Ranks ranks;
  Mirrored<Halt> halt;
  Mirrored<Journal> journal;
  Stream stream;
  Publisher publisher;
  StageTimer timer;
  AtomStore atoms;
  Halo halo;
  Migration migration;
  Directory directory;
  Sites sites;
  PairAtoms pair_atoms;
  double density = 0;  // of the occupied parts of the box; the same on all ranks
};

}  // namespace tessera
