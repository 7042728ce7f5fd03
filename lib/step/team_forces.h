#pragma once

#include "step/force_set.h"
#include "step/status.h"

namespace tessera {

// What a force evaluation needs besides its terms when there are several ranks. All make each call
// together.
class TeamForces {
 public:
  TeamForces(System& system, ForceSet& forces)
      : system_(system), forces_(forces), seen_(system.device, 1) {}

  bool outdated() { return system_.ranks.any(forces_.outdated()); }

  // Finds the guests, sizes everything and rebuilds the lists, around the atoms that each rank
  // owns.
  void rebuild(std::optional<std::int64_t> host_step, const Warn& warn);

  // Clears the forces, and starts the positions on their way. The interior parts may follow.
  void begin(bool check_displacement);

  struct Verdict {
    bool halted;
    double skin_used;  // the largest share on any rank
  };

  // Waits for the work of begin() alone. After a halt, review_status() must come next.
  Verdict agree();

  // The rest of the terms may follow.
  void receive_ghosts(Stream& stream);
  // Gives the guests' forces to their owners.
  void return_forces(Stream& stream);

 private:
  struct Seen {
    Halt halt;
    SiteState sites;
  };

  System& system_;
  ForceSet& forces_;
  PinnedBuffer<Seen> seen_;
};

}  // namespace tessera
