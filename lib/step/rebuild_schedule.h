#pragma once

namespace tessera {

// The user's `neigh_modify every, delay, check` and `once`.
struct NeighborRules {
  int every = 1;
  int delay = 0;
  bool check = true;
  bool once = false;
  // Every rebuild goes through the host, on the very steps that the CPU would choose.
  bool on_host = false;
};

// Chooses the steps that rebuild the lists. The host is ahead of the device, so with `check yes` it
// predicts them from how much of the skin earlier lists used up; the device halts if that was late.
class RebuildSchedule {
 public:
  void set_rules(const NeighborRules& rules) { rules_ = rules; }
  const NeighborRules& rules() const { return rules_; }
  void guess_interval(int steps);

  // `age` is the number of steps since the last rebuild, counting this one.
  bool rebuild_due(int age) const;
  bool checks_displacement(int age) const;
  // Whether a rebuild that a halt forced starts the count anew.
  bool restarts_after_halt() const { return rules_.check && !rules_.once; }
  // Whether the steps that rebuild are free to choose.
  bool predicts() const { return restarts_after_halt() && !rules_.on_host; }

  // A list of this age was replaced in time, having used this share of the skin on its last step.
  void note_rebuild(int age, double skin_used);
  void note_halt(int age);
  // Instead of those two, for a host that sees every step.
  void note_step(int age, double skin_used);

 private:
  bool eligible(int age) const {
    return !rules_.once && age >= rules_.delay && age % rules_.every == 0;
  }

  NeighborRules rules_;
  int interval_ = 10;
  int samples_ = 0;
  double worst_use_ = 0;
};

}  // namespace tessera
