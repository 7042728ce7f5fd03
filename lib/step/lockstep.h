#pragma once

#include "step/stepper.h"
#include "step/team_forces.h"

namespace tessera {

// Resident steps on several ranks. MPI needs the host on every step, so the ranks use that meeting
// to agree on whether the lists still hold, and nothing is queued that a halt would undo.
class Lockstep final : public Stepper {
 public:
  Lockstep(System& system, ForceSet& forces);

  void start(std::int64_t step, int age, Host host) override;
  void step(Request request, bool report, Rebuild wanted) override;
  void wait() override;
  bool settle() override;

 private:
  // Returns what is wrong with them.
  HaltCause try_old_lists(Request request, DistanceCheck check);
  // Returns whether it went through the host.
  bool rebuild(bool counted, Rebuild wanted);
  void migrate(double slack);
  void start_forces(Request request, bool check_displacement);
  void finish_forces(Request request);
  bool forces_overflow();

  TeamForces team_;
  Stream mesh_stream_, halo_stream_;
  Event fork_, join_;
  bool overlaps_ = false;  // whether this step uses the side streams
  bool settled_ = false;
  // The lists went stale on a step where the user's schedule does not look.
  bool overdue_ = false;
};

}  // namespace tessera
