#include "lib/runtime/stage_timer.h"

#include <utility>

namespace tessera {
namespace {
constexpr std::size_t intervals_in_flight = 64;
}

StageTimer::Counts StageTimer::record(const std::function<void()>& enqueue) {
  Counts counted = std::exchange(calls_, {});
  const bool was_measuring = std::exchange(measuring_, false);
  enqueue();
  measuring_ = was_measuring;
  return std::exchange(calls_, std::move(counted));
}

void StageTimer::count(const Counts& calls) {
  for (const auto& [stage, count] : calls) calls_[stage] += count;
}

std::vector<StageTimer::Stage> StageTimer::stages() {
  while (!pending_.empty()) {
    pending_.front()->stop.synchronize();
    read_oldest();
  }
  std::vector<Stage> stages;
  for (const auto& [name, samples] : samples_) {
    const std::int64_t calls = calls_[name];
    stages.push_back(
        {name, calls,
         samples.seconds * static_cast<double>(calls) / static_cast<double>(samples.count)});
  }
  return stages;
}

void StageTimer::reset() {
  for (auto& interval : pending_) spare_.push_back(std::move(interval));
  pending_.clear();
  ++resets_;
  calls_.clear();
  samples_.clear();
}

std::unique_ptr<StageTimer::Interval> StageTimer::take_interval(const char* stage) {
  while (pending_.size() > intervals_in_flight && pending_.front()->stop.reached()) read_oldest();
  if (spare_.empty()) spare_.push_back(std::make_unique<Interval>(device_));
  std::unique_ptr<Interval> interval = std::move(spare_.back());
  spare_.pop_back();
  interval->stage = stage;
  return interval;
}

void StageTimer::read_oldest() {
  const Interval& interval = *pending_.front();
  Samples& samples = samples_[interval.stage];
  ++samples.count;
  samples.seconds += interval.stop.seconds_since(interval.start);
  spare_.push_back(std::move(pending_.front()));
  pending_.pop_front();
}

}  // namespace tessera
