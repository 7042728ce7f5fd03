#include "unittest/support/variant.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const char* const kLayoutVariable = "TESSERA_LIST_LAYOUT";
const char* const kFastAtomsVariable = "TESSERA_FAST_ATOMS";
const char* const kMeshVariable = "TESSERA_MESH_POINTS_PER_RANK";

const char* name_of(Step step) { return step == Step::kAuto ? "auto" : "offload"; }
const char* name_of(Layout layout) { return layout == Layout::kTiles ? "tiles" : "atoms"; }
const char* name_of(GpuAware aware) { return aware == GpuAware::kOn ? "on" : "off"; }

std::vector<std::string> arguments_of(const Variant& variant) {
  std::vector<std::string> arguments = gpu_arguments(variant.precision);
  arguments.insert(arguments.end(), {"step", name_of(variant.step)});
  if (rank_count() > 1 && variant.gpu_aware != GpuAware::kDefault) {
    arguments.insert(arguments.end(), {"gpu/aware", name_of(variant.gpu_aware)});
  }
  return arguments;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Variant& variant) {
  out << variant.precision << ", step " << name_of(variant.step) << ", list of "
      << name_of(variant.layout);
  if (rank_count() == 1) {
    return out << (variant.fast_atoms == FastAtoms::kChecked ? ", fast atoms checked" : "");
  }
  if (variant.gpu_aware != GpuAware::kDefault) out << ", gpu/aware " << name_of(variant.gpu_aware);
  return out << (variant.fft == Fft::kGathered ? ", gathered FFT" : ", distributed FFT");
}

std::array<Variant, 2> variants_of(const std::string& case_name, Precision precision) {
  const auto variant = [&](Step step) {
    const auto choice = [&](size_t period) {
      const bool swapped = (case_name.size() / period % 2 == 0) == (precision == Precision::kMixed);
      return swapped == (step == Step::kAuto);
    };
    return Variant{precision,
                   step,
                   choice(1) ? Layout::kAtoms : Layout::kTiles,
                   choice(8) ? FastAtoms::kChecked : FastAtoms::kDefault,
                   choice(2) ? Fft::kGathered : Fft::kDistributed,
                   choice(4) ? GpuAware::kOff : GpuAware::kDefault};
  };
  return {variant(Step::kAuto), variant(Step::kOffload)};
}

GpuSimulation::GpuSimulation(const Variant& variant)
    : Simulation(arguments_of(variant)), step_(variant.step) {
  setenv(kLayoutVariable, name_of(variant.layout), 1);
  if (variant.fast_atoms == FastAtoms::kChecked) setenv(kFastAtomsVariable, "on", 1);
  if (variant.fft == Fft::kDistributed) setenv(kMeshVariable, "1", 1);
}

GpuSimulation::~GpuSimulation() {
  unsetenv(kLayoutVariable);
  unsetenv(kFastAtomsVariable);
  unsetenv(kMeshVariable);
}

void GpuSimulation::expect_step_mode(const std::string& obstacle) const {
  using namespace testing;
  const std::vector<std::string> modes = log_lines("Tessera step:");
  if (step_ == Step::kOffload) {
    EXPECT_THAT(modes, AllOf(Not(IsEmpty()), Each(HasSubstr("offload"))));
    return;
  }
  const std::string resident = "Tessera step: resident";
  const auto expected = HasSubstr(obstacle.empty() ? resident : obstacle);
  const auto takes_no_steps = AnyOf(HasSubstr("(minimize"), HasSubstr("(single evaluations)"));
  EXPECT_THAT(modes, AllOf(Contains(expected), Each(AnyOf(expected, resident, takes_no_steps))));
}

}  // namespace tessera::test
