// Bad input to gayberne and resquared gives the CPU's errors.

#include <gmock/gmock.h>

#include "unittest/support/lammps_versions.h"
#include "unittest/support/simulation.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct EllipsoidStyle {
  std::string name;
  std::string settings;
  // Well depths that leave the well matrix without one of its axes.
  std::string flat_well;
};

std::ostream& operator<<(std::ostream& out, const EllipsoidStyle& style) {
  return out << style.name;
}

const char* const kShapes = "set group all shape 1 1.2 1.5\nset group all mass 1\n";

class BadEllipsoids : public DeviceTest, public testing::WithParamInterface<EllipsoidStyle> {
 protected:
  static std::string dimer(const std::string& atom_style, const std::string& well = "1 1 0.2") {
    return "atom_style " + atom_style + R"(
        region space block 0 20 0 20 0 20
        create_box 1 space
        create_atoms 1 single 5 5 5
        create_atoms 1 single 7 5.3 5.1
        pair_style )" +
           GetParam().name + " " + GetParam().settings + "\npair_coeff 1 1 1 1 " + well +
           " 0 0 0\n";
  }

  static void expect_cpu_error(const std::string& script, const std::string& message) {
    EXPECT_THAT(Simulation().error_from(script), HasSubstr(message));
    for (const Precision precision : {Precision::kMixed, Precision::kDouble}) {
      EXPECT_THAT(Simulation(gpu_arguments(precision)).error_from(script), HasSubstr(message));
    }
  }
};

TEST_P(BadEllipsoids, MissingAtomStyle) {
  expect_cpu_error(dimer("atomic") + "mass 1 1\nrun 0", "requires atom style ellipsoid");
}

TEST_P(BadEllipsoids, ShapesDifferWithinAType) {
  expect_cpu_error(dimer("ellipsoid") + kShapes + "set atom 2 shape 1 1 2\nrun 0",
                   "requires atoms with same type have same shape");
}

TEST_P(BadEllipsoids, MissingWellDepths) {
  expect_cpu_error(dimer("ellipsoid", "0 0 0") + kShapes + "run 0",
                   "epsilon a,b,c coeffs are not all set");
}

TEST_P(BadEllipsoids, SingularMatrix) {
  expect_cpu_error(dimer("ellipsoid", GetParam().flat_well) + kShapes + "run 0",
                   "Bad matrix inversion in mldivide3");
}

TEST_P(BadEllipsoids, SingularMatrixInMidRun) {
  expect_cpu_error(dimer("ellipsoid", GetParam().flat_well) + kShapes + R"(
                       set atom 2 x 9.5 vx -5
                       fix md all nve/asphere
                       run 0
                       run 100)",
                   "Bad matrix inversion in mldivide3");
}

const OnlyInLammpsOf kSuperellipsoids(2026, "*.SuperellipsoidsAreRefused/*", "superellipsoids");

TEST_P(BadEllipsoids, SuperellipsoidsAreRefused) {
  EXPECT_THAT(Simulation(gpu_arguments(Precision::kMixed))
                  .error_from(dimer("ellipsoid superellipsoid") + kShapes + "run 0"),
              AllOf(HasSubstr(GetParam().name), HasSubstr("superellipsoids")));
}

INSTANTIATE_TEST_SUITE_P(, BadEllipsoids,
                         testing::Values(EllipsoidStyle{"gayberne", "1 3 0.1 4", "1 1 1e100"},
                                         EllipsoidStyle{"resquared", "4", "1 1 0"}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace tessera::test
