#pragma once

#include <array>
#include <deque>

#include "step/step_launcher.h"
#include "step/stepper.h"

namespace tessera {

// Resident steps on one rank. The host queues ahead and learns of a halt late; it then mends the
// cause and queues again from the step that halted.
class Resident final : public Stepper {
 public:
  Resident(System& system, ForceSet& forces);

  void configure(const Setup& setup) override;
  void start(std::int64_t step, int age, Host host) override;
  void step(Request request, bool report, Rebuild wanted) override;
  void wait() override;
  void hold() override { holding_ = true; }
  void release() override;

 private:
  struct Step {
    std::int64_t number;
    Request request;
    bool report;
    Rebuild wanted;
    // Set each time it is queued, so that a halt can wind the counts back.
    bool due = false;  // a rebuild that the schedule counts
    int age_before = 0;
    int rebuilds_before = 0;
  };

  // A look at the device that the host reads one look later, so that the queue never runs dry.
  struct Look {
    struct Seen {
      Halt halt;
      std::int64_t step;
      SiteState sites;
    };
    explicit Look(Device& device) : seen(device, 1), arrived(device) {}
    PinnedBuffer<Seen> seen;
    Event arrived;
    int age = -1;  // of the list that was about to be replaced; 0 if none, -1 if nothing to read
  };

  void drain(bool to_end);
  void retune(std::int64_t step);
  bool launch_next();
  bool look(int replaced_age);
  void resume(HaltCause cause);
  void reserve();
  void choose_check();
  void rebuild_before_first_step();

  StepLauncher launcher_;
  std::deque<Step> steps_;  // not yet known to be done
  std::size_t launched_ = 0;
  bool holding_ = false;
  bool checks_fast_atoms_ = false;
  bool rebuild_owed_ = false;  // by reserve(), whatever the schedule says
  int rebuilds_since_reserve_ = 0;
  int steps_since_look_ = 0;
  std::array<Look, 2> looks_;
  int next_look_ = 0;
};

}  // namespace tessera
