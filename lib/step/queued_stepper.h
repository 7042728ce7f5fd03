#pragma once

#include <array>
#include <deque>

#include "lib/step/step_launcher.h"
#include "lib/step/stepper.h"

namespace tessera {

// Resident steps on one rank. The host queues ahead and learns of an interrupt late; it then mends
// the cause and queues again from the step that was interrupted.
class QueuedStepper final : public Stepper {
 public:
  explicit QueuedStepper(ForcePipeline& pipeline);

  void configure(const Setup& setup) override;
  void start(std::int64_t step, int age, Host host) override;
  void step(Request request, Reports reports, Rebuild wanted, HostCalls calls) override;
  void rebuild_now(Request request) override;
  void follow_edit() override;
  void wait() override;
  void hold() override { holding_ = true; }
  void release() override;

 private:
  struct Step {
    std::int64_t number;
    Request request;
    Reports reports;
    Rebuild wanted;
    HostCalls calls;
    // Set each time it is queued, so that an interrupt can wind the counts back.
    bool due = false;  // a rebuild that the schedule counts
    int age_before = 0;
    int rebuilds_before = 0;
  };

  // A copy of the device's status. The host reads it one poll later, so the queue never runs dry.
  struct Poll {
    struct Seen {
      Interrupt interrupt;
      std::int64_t step;
      SlotState slots;
    };
    explicit Poll(Device& device) : seen(device, 1), arrived(device) {}
    PinnedBuffer<Seen> seen;
    Event arrived;
    int age = -1;  // of the list that was about to be replaced; 0 if none, -1 if nothing to read
  };

  enum class Until { queued, done };
  void drain(Until until);
  void retune(std::int64_t step);
  bool launch_next();
  bool poll(int replaced_age);
  void resume(InterruptCause cause);
  void rebuild_with_host(std::int64_t step);
  void note_box(const Box& box);
  void reserve();
  void choose_check();
  void follow_new_buffers();

  StepLauncher launcher_;
  std::deque<Step> steps_;  // not yet known to be done
  std::size_t launched_ = 0;
  bool holding_ = false;
  bool checks_fast_atoms_ = false;
  bool rebuild_owed_ = false;  // by reserve(), whatever the schedule says
  int rebuilds_since_reserve_ = 0;
  Vec3d size_at_reserve_{};  // of the box
  bool grid_outgrown_ = false;
  int steps_since_poll_ = 0;
  std::array<Poll, 2> polls_;
  int next_poll_ = 0;
};

}  // namespace tessera
