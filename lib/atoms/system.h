#pragma once

#include "lib/atoms/atom_store.h"
#include "lib/atoms/halo.h"
#include "lib/atoms/id_map.h"
#include "lib/atoms/interrupt.h"
#include "lib/atoms/kernel_errors.h"
#include "lib/atoms/migration.h"
#include "lib/atoms/pair_atoms.h"
#include "lib/atoms/slots.h"
#include "lib/atoms/step_log.h"
#include "lib/runtime/stage_timer.h"
#include "lib/runtime/tuning.h"

namespace tessera {

// Owns one simulation's state on the device: the GPU and its main stream, the communicator, and the
// atoms in all their forms. Every force term and integrator holds a reference to it.
struct System {
  System(int device_index, Precision first_precision,
         const Communicator::Settings& rank_settings = {})
      : precision(first_precision),
        device(device_index),
        ranks(device, rank_settings),
        interrupt(device, "step status"),
        step_log(device, "step status"),
        stream(device, reinterpret_cast<const int*>(interrupt.data())),
        host_copier(stream),
        timer(device),
        atoms(device, ranks, precision),
        halo(device, ranks, atoms),
        migration(device, atoms),
        id_map(device),
        slots(device, halo),
        pair_atoms(device, precision) {
    interrupt.upload(stream, {});
    step_log.upload(stream, {});
  }

  // Invalidates the forces. The force terms must then size their buffers again.
  void set_precision(Precision wanted) {
    precision = wanted;
    atoms.grow_arrays(stream);
  }

  Precision precision;
  Device device;
  Communicator ranks;
  Mirrored<Interrupt> interrupt;
  Mirrored<StepLog> step_log;
  Stream stream;
  HostCopier host_copier;
  StageTimer timer;
  AtomStore atoms;
  Halo halo;
  Migration migration;
  IdMap id_map;
  Slots slots;
  PairAtoms pair_atoms;
  KernelErrors errors;
  tuning::Choices choices;
  double density = 0;  // of the occupied parts of the box; the same on all ranks
};

}  // namespace tessera
