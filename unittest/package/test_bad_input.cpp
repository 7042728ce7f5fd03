// Bad input must give a LAMMPS ERROR that names the cause, and leave the device usable.

#include <gmock/gmock.h>

#include <limits>

#include "atom.h"
#include "lammps.h"
#include "unittest/package/memory_shortage.h"
#include "unittest/support/simulation.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class BadInput : public DeviceTest {
 protected:
  // An illegal address would fail every later CUDA call of the process.
  void TearDown() override {
    if (IsSkipped()) return;
    EXPECT_EQ(Simulation({"-sf", "gpu"}).error_from(salt(2, 2, 2) + "run 1"), "no error");
  }
};

TEST_F(BadInput, UnknownKeyword) {
  EXPECT_THAT(Simulation().error_from("package gpu 1 colour blue"),
              AllOf(HasSubstr("Unknown package gpu keyword"), HasSubstr("colour")));
}

TEST_F(BadInput, UnknownPrecision) {
  EXPECT_THAT(Simulation().error_from("package gpu 1 precision half"),
              ContainsRegex("^ERROR[^\n]*precision"));
}

TEST_F(BadInput, KeywordWithoutValue) {
  EXPECT_THAT(Simulation().error_from("package gpu 1 binsize"),
              ContainsRegex("^ERROR[^\n]*binsize"));
}

TEST_F(BadInput, DeviceThatIsNotThere) {
  EXPECT_THAT(Simulation().error_from("package gpu 1 gpuID 99"), ContainsRegex("^ERROR[^\n]*99"));
}

TEST_F(BadInput, TooLittleDeviceMemory) {
  const auto shortage = cause_memory_shortage();
  EXPECT_THAT(Simulation({"-sf", "gpu"}).error_from(melt(50, 50, 50) + "run 0"),
              ContainsRegex("out of device memory: buffer '[^']+' needs [0-9]+ bytes"));
}

TEST_F(BadInput, BoxThatCollapses) {
  const std::string crush = "unfix md\nfix md all npt temp 1 1 0.5 iso 1e5 1e5 0.5\nrun 5";
  EXPECT_THAT(Simulation({"-sf", "gpu"}).error_from(melt(4, 4, 4) + crush), HasSubstr("collapsed"));
}

struct Upset {
  const char* name;
  double velocity;
  // With rebuilds the host sees the atom first; without, only the device does.
  const char* rebuilds;
  const char* message;
};

std::ostream& operator<<(std::ostream& out, const Upset& upset) { return out << upset.name; }

const char* const kNever = "neigh_modify every 1000 check no";
const char* const kWhenNeeded = "neigh_modify every 1 check yes";
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

const Upset kUpsets[] = {
    {"Nan", kNan, kWhenNeeded, "non-finite coordinate"},
    {"NanBetweenRebuilds", kNan, kNever, "non-finite coordinate"},
    {"InfinityBetweenRebuilds", kInfinity, kNever, "non-finite coordinate"},
    {"Runaway", 1e7, kWhenNeeded, "Lost atoms"},
    {"RunawayBetweenRebuilds", 1e7, kNever, "Lost atoms"},
    {"RunawayBeyondFloatRange", -1e60, kNever, "Lost atoms"},
};

class BadAtom : public BadInput, public testing::WithParamInterface<std::tuple<Upset, Precision>> {
 protected:
  static void expect_error_in(const std::string& system) {
    const auto& [upset, precision] = GetParam();
    Simulation gpu(gpu_arguments(precision));
    gpu.execute(system + upset.rebuilds + "\nrun 0");
    gpu.lammps()->atom->v[5][1] = upset.velocity;
    EXPECT_THAT(gpu.error_from("run 4"), HasSubstr(upset.message));
  }
};

TEST_P(BadAtom, UnderPairStyle) { expect_error_in(melt(3, 3, 3)); }

TEST_P(BadAtom, UnderPairStyleAndPppm) { expect_error_in(salt(2, 2, 2)); }

TEST_P(BadAtom, UnderPppmAlone) { expect_error_in(salt(2, 2, 2) + "pair_modify compute no\n"); }

INSTANTIATE_TEST_SUITE_P(Upsets, BadAtom,
                         testing::Combine(testing::ValuesIn(kUpsets), both_precisions()),
                         [](const auto& info) {
                           return std::string(std::get<Upset>(info.param).name) + "_" +
                                  testing::PrintToString(std::get<Precision>(info.param));
                         });

}  // namespace
}  // namespace tessera::test
