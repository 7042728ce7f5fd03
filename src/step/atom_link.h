#pragma once

#include <vector>

#include "atoms/system.h"
#include "lammps.h"
#include "lmptype.h"
#include "step/host_properties.h"

namespace tessera {

class Offload;

// What LAMMPS's array holds when the device's forces arrive.
enum class HostForces { partial_sums, outdated };

// Moves atoms and the box between LAMMPS's arrays and the device's store.
class AtomLink {
 public:
  using Field = AtomStore::Field;

  AtomLink(LAMMPS_NS::LAMMPS* lmp, System& system) : lmp_(lmp), system_(system) {}

  // The next send_atoms() reads everything again.
  void atoms_rearranged() { reload_ = true; }
  // Builds that left the atoms where they were.
  void accept_host_builds();

  // Sends what has changed in the atoms of any rank, then the box and the positions. Does not wait
  // for the positions.
  void send_atoms();
  // Only charges, masses and groups, of atoms that are in the store already. All ranks call it.
  void send_properties();
  // Waits for the stream first, since transfers share one staging area.
  void send(Field field);

  void send_images();

  // Hands these atoms to their new owners, and takes in the other ranks', on the host and on the
  // device. The other atoms stay where they are.
  void migrate(const std::vector<Leaver>& leavers);

  // After a migration, and for the owned atoms alone.
  void restore_atom_map();

  // From the last report.
  void fetch_box();
  // Positions come with their image flags. Blocks.
  void fetch(Field field);
  // All three fields, and the rotors. Blocks.
  void fetch_atoms();
  // Brings the forces of a finished evaluation into LAMMPS's, and adds its torques.
  void take_forces(const Offload& offload, HostForces host_forces);

  // What the host has spent in send_atoms(), the fetches and take_forces() since it last asked.
  double take_seconds() { return std::exchange(seconds_, 0); }

 private:
  double** host_array(Field field) const;
  void stage(Field field);
  void send_rotors();
  void fetch_rotors();
  void fetch_images();
  void drop_host_ghosts();

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  HostProperties properties_;
  LAMMPS_NS::bigint host_builds_ = -1;
  double seconds_ = 0;
  bool reload_ = true;
  bool map_cleared_ = false;
};

}  // namespace tessera
