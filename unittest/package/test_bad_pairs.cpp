// What the distance-only pair styles refuse.

#include <gmock/gmock.h>

#include "unittest/support/simulation.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const char* const kDimer = R"(
    atom_style sphere 1
    region space block 0 20 0 20 0 20
    create_box 2 space
    create_atoms 1 single 5 5 5
    create_atoms 2 single 7 5 5
    fix md all nve
)";

class BadPairs : public DeviceTest {
 protected:
  static void expect_refused(const std::string& script, const std::string& cause) {
    EXPECT_EQ(Simulation().error_from(script), "no error");
    EXPECT_THAT(Simulation({"-sf", "gpu"}).error_from(script),
                AllOf(HasSubstr(cause), HasSubstr("suffix off")));
  }
};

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

TEST_F(BadPairs, YukawaColloidsThatGrow) {
  expect_refused(kDimer + std::string(R"(
      pair_style yukawa/colloid 2.0 4.0
      pair_coeff * * 1.0
      variable size equal ramp(1.0,1.2)
      fix grow all adapt 1 atom diameter v_size
      run 3)"),
                 "radii that change");
}

TEST_F(BadPairs, UnscreenedYukawaColloids) {
  expect_refused(kDimer + std::string("pair_style yukawa/colloid 0 4\npair_coeff * * 1\nrun 0"),
                 "kappa of zero");
}

TEST_F(BadPairs, CountOfGaussianWells) {
  expect_refused(
      melt(3, 3, 3) + "pair_style gauss 2.0\npair_coeff * * 1 1\ncompute n all pair gauss\nrun 0",
      "compute pair");
}

TEST_F(BadPairs, RespaSplitsThePairs) {
  expect_refused(melt(3, 3, 3) + R"(
      pair_style lj/class2 2.5
      pair_coeff * * 1 1
      run_style respa 2 2 inner 1 1.2 1.5 outer 2
      run 1)",
                 "rRESPA inner/middle/outer");
}

}  // namespace
}  // namespace tessera::test
