#pragma once

#include "lib/step/stepper.h"

namespace tessera {

// Resident steps on several ranks. MPI needs the host on every step, so the ranks also agree there
// on whether the lists still hold, and nothing is queued that an interrupt would undo.
class SynchronizedStepper final : public Stepper {
 public:
  using Stepper::Stepper;

  void start(std::int64_t step, int age, Host host) override;
  void step(Request request, Reports reports, Rebuild wanted, HostCalls calls) override;
  void wait() override;
  void settle() override;

 private:
  struct Reason {
    Rebuild wanted = Rebuild::as_scheduled;
    bool counted = false;  // among LAMMPS's neighbor list builds
  };
  // Before a rebuild: gives the atoms to their owners, or all of them to the host. Returns whether
  // it went through the host.
  bool rearrange_atoms(Reason reason);
  void migrate(double slack);

  bool settled_ = false;
  // The lists went stale on a step where the user's schedule does not check them.
  bool overdue_ = false;
};

}  // namespace tessera
