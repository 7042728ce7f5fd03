#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lib/runtime/stream.h"

namespace tessera {

// Collects device time by stage, for the report after a run. Every call of a stage is counted.
// Those made while measuring() are also timed, by events that are read without waiting, and their
// mean stands for the rest.
class StageTimer {
 public:
  using Counts = std::map<std::string, std::int64_t>;

  explicit StageTimer(Device& device) : device_(device) {}

  template <class Enqueue>
  void time(Stream& stream, const char* stage, Enqueue&& enqueue) {
    ++calls_[stage];
    if (!measuring_) {
      enqueue();
      return;
    }
    std::unique_ptr<Interval> interval = take_interval(stage);
    stream.record(interval->start);
    enqueue();
    stream.record(interval->stop);
    pending_.push_back(std::move(interval));
  }

  bool measuring() const { return measuring_; }
  void set_measuring(bool measuring) { measuring_ = measuring; }

  // Runs `enqueue` unmeasured and uncounted, and returns what to count() at each replay of it.
  Counts record(const std::function<void()>& enqueue);
  void count(const Counts& calls);

  struct Stage {
    std::string name;
    std::int64_t calls;
    double seconds;
  };
  // Waits for the work in flight.
  std::vector<Stage> stages();
  void reset();
  int resets() const { return resets_; }

 private:
  struct Interval {
    explicit Interval(Device& device)
        : start(device, Event::Timing::on), stop(device, Event::Timing::on) {}
    const char* stage = nullptr;
    Event start, stop;
  };
  struct Samples {
    std::int64_t count = 0;
    double seconds = 0;
  };

  std::unique_ptr<Interval> take_interval(const char* stage);
  void read_oldest();

  Device& device_;
  bool measuring_ = true;
  int resets_ = 0;
  Counts calls_;
  std::map<std::string, Samples> samples_;
  std::deque<std::unique_ptr<Interval>> pending_;
  std::vector<std::unique_ptr<Interval>> spare_;
};

}  // namespace tessera
