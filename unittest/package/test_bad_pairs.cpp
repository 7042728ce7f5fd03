// Bad input to the distance-only pair styles gives the CPU's errors.

#include <gmock/gmock.h>

#include "unittest/support/simulation.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

const char* const kDimer = R"(
    atom_style sphere 1
    region space block 0 20 0 20 0 20
    create_box 2 space
    create_atoms 1 single 5 5 5
    create_atoms 2 single 7 5 5
    fix md all nve
)";

using BadPairs = DeviceTest;

TEST_F(BadPairs, OverlappingColloids) {
  for (const char* diameters : {"3 2", "5 0"}) {
    const std::string script =
        kDimer + std::string("pair_style colloid 8\npair_coeff * * 1 1 0 0\npair_coeff 1 2 1 1 ") +
        diameters + "\nrun 0";
    EXPECT_THAT(Simulation().error_from(script), HasSubstr("Overlapping"));
    for (const Precision precision : {Precision::kMixed, Precision::kDouble}) {
      EXPECT_THAT(Simulation(gpu_arguments(precision)).error_from(script),
                  HasSubstr("Overlapping particles in pair colloid"));
    }
  }
}

TEST_F(BadPairs, BrokenFourSiteWater) {
  const std::string model = water(2, 2, 2) + R"(
      pair_style tip4p/long 1 2 1 1 0.15 5.0
      pair_coeff * *
      kspace_style pppm/tip4p 1e-3
  )";
  const std::pair<const char*, const char*> faults[] = {
      {"group gone id 6\ndelete_atoms group gone bond yes compress no",
       "TIP4P hydrogen is missing"},
      {"set atom 24 type 1", "has incorrect atom type"}};
  for (const auto& [fault, message] : faults) {
    const std::string script = model + fault + "\nrun 0";
    EXPECT_THAT(Simulation().error_from(script), HasSubstr("TIP4P hydrogen"));
    EXPECT_THAT(Simulation({"-sf", "gpu"}).error_from(script), HasSubstr(message));
  }
}

}  // namespace
}  // namespace tessera::test
