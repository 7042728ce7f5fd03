#pragma once

#include <vector>

#include "lib/atoms/system.h"
#include "src/core/host_threads.h"

namespace tessera {

// What LAMMPS's array holds when the device's forces arrive.
enum class HostForces { partial_sums, outdated };

// Carries whole arrays of positions, velocities and forces for AtomOwner. The host's pass over an
// array takes as long as its trip over the bus, so velocities have a staging area of their own,
// and one array travels while the next is copied.
class VectorTransfers {
 public:
  VectorTransfers(LAMMPS_NS::LAMMPS* lmp, System& system, const HostThreads& threads)
      : lmp_(lmp),
        system_(system),
        threads_(threads),
        spare_(system.device),
        spare_copied_(system.device),
        main_copied_(system.device) {}

  // Starts an upload into the store's scratch space, in host order. Positions wait for the stream.
  void stage(const FieldInfo& vectors);
  // Through the same area as positions.
  void send_images(const LAMMPS_NS::imageint* images);
  // Whichever of the three the set has. Blocks.
  void fetch(FieldSet fields, HostForces host_forces = HostForces::outdated);
  // From a download that has been queued in pieces.
  void take_staged_forces(int begin, int end, HostForces host_forces) const;

 private:
  static bool uses_spare(const FieldInfo& vectors) {
    return vectors.number == field::velocity.number;
  }
  Vec3d* area_of(const FieldInfo& vectors);
  Event& last_copy_of(const FieldInfo& vectors) {
    return uses_spare(vectors) ? spare_copied_ : main_copied_;
  }

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  const HostThreads& threads_;
  PinnedBuffer<Vec3d> spare_;
  Event spare_copied_, main_copied_;
};

}  // namespace tessera
