// The ways in which the device can run one script.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "unittest/support/simulation.h"

namespace tessera::test {

enum class Step { kAuto, kOffload };
enum class Layout { kTiles, kAtoms };
// By default only a large system's are searched around.
enum class FastAtoms { kDefault, kChecked };
// A mesh as small as the tests' is transformed on one rank, unless it is forced onto all.
enum class Fft { kGathered, kDistributed };
// The value of `package gpu ... gpu/aware`.
enum class GpuAware { kDefault, kOff, kOn };

struct Variant {
  Precision precision;
  Step step;
  Layout layout;
  // This matters only on one rank.
  FastAtoms fast_atoms;
  // These two matter only on several ranks.
  Fft fft;
  GpuAware gpu_aware;
};

std::ostream& operator<<(std::ostream& out, const Variant& variant);

// A resident variant and an offloaded one. Over the two precisions, each step mode meets each
// layout, FFT and kind of message.
std::vector<Variant> usual_variants(Precision precision);
// The same, and a resident one on the other layout.
std::vector<Variant> resident_on_both_layouts(Precision precision);

class GpuSimulation : public Simulation {
 public:
  explicit GpuSimulation(const Variant& variant);

  // Checks the log's word on every run so far. Under kAuto all must have been resident, unless an
  // obstacle is named; then at least one was offloaded, and none for another cause.
  void expect_step_mode(const std::string& obstacle = "") const;

 private:
  Step step_;
};

}  // namespace tessera::test
