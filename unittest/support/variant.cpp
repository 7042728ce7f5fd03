#include "unittest/support/variant.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace tessera::test {
namespace {

const char* const kLayoutVariable = "TESSERA_LIST_LAYOUT";

const char* name_of(Step step) { return step == Step::kAuto ? "auto" : "offload"; }
const char* name_of(Layout layout) { return layout == Layout::kTiles ? "tiles" : "atoms"; }

std::vector<std::string> arguments_of(const Variant& variant) {
  std::vector<std::string> arguments = gpu_arguments(variant.precision);
  arguments.insert(arguments.end(), {"step", name_of(variant.step)});
  return arguments;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Variant& variant) {
  return out << variant.precision << ", step " << name_of(variant.step) << ", list of "
             << name_of(variant.layout);
}

std::array<Variant, 2> variants_of(const std::string& case_name, Precision precision) {
  const bool swapped = (case_name.size() % 2 == 0) == (precision == Precision::kMixed);
  return {{{precision, Step::kAuto, swapped ? Layout::kAtoms : Layout::kTiles},
           {precision, Step::kOffload, swapped ? Layout::kTiles : Layout::kAtoms}}};
}

GpuSimulation::GpuSimulation(const Variant& variant)
    : Simulation(arguments_of(variant)), step_(variant.step) {
  setenv(kLayoutVariable, name_of(variant.layout), 1);
}

GpuSimulation::~GpuSimulation() { unsetenv(kLayoutVariable); }

void GpuSimulation::expect_step_mode(const std::string& obstacle) const {
  using namespace testing;
  const std::vector<std::string> modes = log_lines("Tessera step:");
  if (step_ == Step::kOffload) {
    EXPECT_THAT(modes, AllOf(Not(IsEmpty()), Each(HasSubstr("offload"))));
    return;
  }
  const std::string resident = "Tessera step: resident";
  const auto expected = HasSubstr(obstacle.empty() ? resident : obstacle);
  const auto takes_no_steps = AnyOf(HasSubstr("(minimize)"), HasSubstr("(single evaluations)"));
  EXPECT_THAT(modes, AllOf(Contains(expected), Each(AnyOf(expected, resident, takes_no_steps))));
}

}  // namespace tessera::test
