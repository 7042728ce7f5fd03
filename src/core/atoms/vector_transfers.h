#pragma once

#include <array>

#include "lib/atoms/system.h"
#include "lmptype.h"
#include "src/core/host_threads.h"

namespace tessera {

// What LAMMPS's array holds when the device's forces arrive.
enum class HostForces { partial_sums, outdated };

// Carries whole arrays of positions, velocities and forces for AtomOwner. The host's pass over an
// array takes as long as its trip over the bus, so each has a staging area of its own, and one
// travels while the next is copied.
class VectorTransfers {
 public:
  VectorTransfers(LAMMPS_NS::LAMMPS* lmp, System& system, const HostThreads& threads)
      : lmp_(lmp),
        system_(system),
        threads_(threads),
        areas_{Area(system.device), Area(system.device), Area(system.device)} {}

  // Starts an upload into the store's scratch space, in host order. Positions wait for the stream.
  void stage(const FieldInfo& vectors);
  // Through the same area as positions.
  void send_images(const LAMMPS_NS::imageint* images);
  // Whichever of the three the set has. Blocks.
  void fetch(FieldSet fields, HostForces host_forces = HostForces::outdated);
  // From a download that has been queued in pieces.
  void take_staged_forces(int begin, int end, HostForces host_forces) const;

  // Whether LAMMPS's positions or velocities are still those of the last fetch(). Most code that
  // may change anything changes little, and a comparison is cheaper than an upload.
  bool is_as_downloaded(const FieldInfo& vectors);
  // Call it when the device's copies change.
  void forget_downloads() { downloaded_ = {}; }

 private:
  struct Area {
    explicit Area(Device& device) : values(device), copied(device) {}
    PinnedBuffer<Vec3d> values;  // positions use the store's
    Event copied;
  };

  Vec3d* area_of(const FieldInfo& vectors);
  Event& last_copy_of(const FieldInfo& vectors) { return areas_.at(vectors.number).copied; }

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  const HostThreads& threads_;
  std::array<Area, 3> areas_;  // by the field's number
  FieldSet downloaded_;
  int downloaded_count_ = 0;
};

}  // namespace tessera
