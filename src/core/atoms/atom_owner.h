#pragma once

#include <memory>

#include "lib/step/offload.h"
#include "src/core/atoms/access.h"
#include "src/core/atoms/host_migration.h"
#include "src/core/atoms/host_properties.h"
#include "src/core/atoms/vector_transfers.h"

namespace tessera {

// Knows where each per-atom field is current: in LAMMPS's arrays, in the device's store, or in
// both. No other code copies atoms between the two. Host code that runs during a resident run says
// what it needs with open(), and gets whatever of that is stale.
class AtomOwner {
 public:
  // While one lives, the host's copy of what it reads stays as it is. When it ends, for whatever
  // reason, the device's copy of what it writes is stale.
  using Handle = std::shared_ptr<void>;

  AtomOwner(LAMMPS_NS::LAMMPS* lmp, System& system, const HostThreads& threads)
      : lmp_(lmp),
        system_(system),
        threads_(threads),
        properties_(threads),
        transfers_(lmp, system, threads),
        lent_(system.device) {}

  // The device must be idle, and the box fetched. All ranks call it.
  Handle open(const Access& access);
  // Opens every field in the middle of a step, so that LAMMPS can reneighbor.
  Handle open_for_rebuild();

  // Runs host code that touches the positions, velocities or forces of a few atoms, given by their
  // host indices. Only those travel. The device must be idle.
  void lend(const std::vector<int>& atoms, const Access& access, const std::function<void()>& use);

  // For forces that the host computes inside a step. The first zeroes LAMMPS's, and the second adds
  // the device's to them.
  void clear_forces();
  void add_device_forces();
  // Writes the fixes' per-atom values, and nothing else, into their CPU classes.
  void fetch_fix_states();
  // Restores LAMMPS's map of the owned atoms, which a migration clears.
  void restore_map();

  // Uploads what host code has written, as far as it lies in `fields`. All ranks call it.
  void send_written(FieldSet fields = FieldSet::all());
  // Uploads these fields. Positions take along the box, the orientations, and whatever has changed
  // in the atoms' properties on any rank. Velocities are kept only if they come with them.
  void send(FieldSet fields);
  // Only charges, masses, radii and groups, of atoms already in the store. All ranks call it.
  void send_properties();
  // For a field in host order that LAMMPS keeps outside Atom. Both block.
  void fetch_into(const AtomField<Vec3d>& field, double* values);
  void send_from(const AtomField<Vec3d>& field, const double* values);
  // Fills a second store with the positions and properties that LAMMPS has. All ranks call it.
  void load_copy(AtomStore& copy) const;
  // Brings the forces of a finished evaluation into LAMMPS's, and adds its torques.
  void take_forces(const Offload& offload, HostForces host_forces);
  // Sets LAMMPS's box to the one that the device last reported.
  void fetch_box();
  // Downloads the group bits, if a dynamic group has changed them. The device must be idle.
  void fetch_groups();
  // A queued step does so.
  void groups_change() { groups_stale_ = true; }
  // Hands these atoms to their new owners, and takes in the other ranks', on the host and on the
  // device. The other atoms stay where they are.
  void migrate(const Leavers& leavers, BeyondFace fate);

  // These follow host code that has changed a few of LAMMPS's atoms, and send only those. The
  // device must be idle, and a rebuild must follow. All ranks make each call, but for
  // send_specials().
  void add_atoms(int first);
  // Each hole, from the highest down, has been filled with the last atom.
  void remove_atoms(const std::vector<int>& atoms);
  void send_positions(const std::vector<int>& atoms);
  void send_types(const std::vector<int>& atoms);  // with their charges and masses
  // Returns whether the force terms must be sized anew.
  bool send_specials(const std::vector<int>& atoms);

  // Call for each resident step: it makes all of the host's fields stale.
  void step_queued();
  // Makes LAMMPS's arrays the only current copy; their atoms may be in another order.
  void start_over();
  // Takes note of LAMMPS's count of builds, where those have not reordered its atoms.
  void accept_host_builds();
  // Whether LAMMPS's ghosts and lists last from one rebuild to the next, and only need new
  // positions in between.
  void set_ghosts_last(bool last) { ghosts_last_ = last; }
  void outdate_ghosts() { ghosts_outdated_ = true; }
  void note_new_ghosts() { ghosts_stale_ = false; }
  // Leaves LAMMPS no ghosts rather than wrong ones, until some code asks for them.
  void drop_stale_ghosts();

  // Whether the host lacks anything per atom, so that computes must sum on the device.
  bool device_leads() const { return device_leads_; }
  // Whether resident steps can go on with what the device has.
  bool device_is_current() const { return stale_on_device_.empty(); }
  // The same, in the middle of host code.
  bool store_is_current() const {
    return device_leads_ || (device_is_current() && open_for_writing_ == 0);
  }
  bool device_is_lost() const { return (FieldSet::all() - stale_on_device_).empty(); }
  // What the host has spent on transfers since it last asked.
  double take_seconds() { return std::exchange(seconds_, 0); }

  // Called after each step that leaves nothing to read on the host. The tests poison its arrays.
  std::function<void()> on_host_stale;

 private:
  void send_atoms();
  void send_images();
  void send_particles(FieldSet fields);
  void remove_ghosts();
  void fetch(FieldSet fields);
  void note_wraps(int atom, Vec3i wraps);
  AtomSelection select(const std::vector<int>& atoms);
  void read_properties(AtomSelection selection, const AtomRecords& records);
  void send_selected(FieldSet fields, AtomSelection selection);

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  const HostThreads& threads_;
  HostProperties properties_;
  VectorTransfers transfers_;
  PinnedBuffer<int> lent_;
  FieldSet stale_on_host_, stale_on_device_ = FieldSet::all();
  bool device_leads_ = false;
  bool ghosts_stale_ = false;
  bool ghosts_last_ = false;
  bool ghosts_outdated_ = false;
  bool groups_stale_ = false;
  bool ghost_groups_stale_ = false;
  bool map_cleared_ = false;
  int load_with_images_ = -1;
  int open_handles_ = 0;
  int open_for_writing_ = 0;
  LAMMPS_NS::bigint host_builds_ = -1;  // when the store was loaded; -1 if it must be again
  double seconds_ = 0;
};

}  // namespace tessera
