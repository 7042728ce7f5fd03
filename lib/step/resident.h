#pragma once

#include <array>
#include <deque>

#include "step/rebuild_schedule.h"
#include "step/status.h"
#include "step/step_launcher.h"

namespace tessera {

// Runs steps with the atoms on the device. The host queues ahead and learns of a halt late; it then
// mends the cause and queues again from the step that halted.
class Resident {
 public:
  struct Setup {
    std::vector<ForceTerm*> forces;
    std::vector<StepAction*> actions;
    Ranges ranges;
    NeighborRules rules;
  };

  struct Host {
    Warn warn;
    // Called between a step's move and its forces, with all reports current. It takes the atoms,
    // rearranges them, reloads the store, and calls configure().
    std::function<void(std::int64_t step)> rebuild;
  };

  Resident(System& system, ForceSet& forces);

  void configure(const Setup& setup);
  // `age` counts the steps since the last rebuild. Blocks.
  void start(std::int64_t step, int age, Host host);
  RebuildSchedule& schedule() { return schedule_; }

  // Queues the next step. With `report`, wait() must follow.
  void step(Request request, bool report, bool force_rebuild);
  // Returns once every queued step is done and the reports are current.
  void wait();

  // Of the last step waited for. The first call for a group blocks; later reports include it.
  Tensor<double> kinetic_sum(int group);
  int age() const { return age_; }
  // Since start().
  int rebuilds() const { return rebuilds_; }

 private:
  struct Step {
    std::int64_t number;
    Request request;
    bool report;
    bool force_rebuild;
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
  bool launch_next();
  bool look(int replaced_age);
  void resume(HaltCause cause);
  void reserve();
  void rebuild_before_first_step();

  System& system_;
  ForceSet& forces_;
  StepLauncher launcher_;
  RebuildSchedule schedule_;
  Host host_;
  bool needs_virial_ = false;

  std::deque<Step> steps_;  // not yet known to be done
  std::size_t launched_ = 0;
  bool reported_ = false;      // whether the last thing queued was a report
  bool rebuild_owed_ = false;  // by reserve(), whatever the schedule says
  std::int64_t last_step_ = 0;
  int age_ = 0;
  int rebuilds_ = 0;
  int rebuilds_since_reserve_ = 0;
  int steps_since_look_ = 0;
  std::array<Look, 2> looks_;
  int next_look_ = 0;
};

}  // namespace tessera
