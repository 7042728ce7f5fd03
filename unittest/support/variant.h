// The ways in which the device can run one script.
#pragma once

#include <array>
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

// Two variants, kAuto first, that hold both step modes, layouts and FFTs, gpu/aware off and
// unset, and both checks of the lists. Which goes with which changes with the precision and from
// case to case, so two runs do the work of many.
std::array<Variant, 2> variants_of(const std::string& case_name, Precision precision);

// The layout, the check and the FFT hold for the whole process, so only one of these may live at a
// time.
class GpuSimulation : public Simulation {
 public:
  explicit GpuSimulation(const Variant& variant);
  ~GpuSimulation();

  // Checks the log's word on every run so far. Under kAuto all must have been resident, unless an
  // obstacle is named; then at least one was offloaded, and none for another cause.
  void expect_step_mode(const std::string& obstacle = "") const;

 private:
  Step step_;
};

}  // namespace tessera::test
