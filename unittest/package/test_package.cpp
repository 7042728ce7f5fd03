// The `package gpu` command, the ways to choose a /gpu style, and what the log says.

#include <gmock/gmock.h>

#include "force.h"
#include "lammps.h"
#include "library.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/styles.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;

const Style kLjCut = {"pair", "lj/cut"};
const Style kLjCutCoulLong = {"pair", "lj/cut/coul/long"};
const Style kPppm = {"kspace", "pppm"};

Snapshot result_of(Simulation& simulation, const std::string& script) {
  simulation.execute(script);
  observe(simulation);
  simulation.execute("run 0");
  return take_snapshot(simulation);
}

void expect_cpu_result(Simulation& gpu, const std::string& script, Precision precision) {
  Simulation cpu;
  expect_close(result_of(gpu, script), result_of(cpu, script), single_point_tolerance(precision));
}

using Package = DeviceTest;

TEST_F(Package, SuffixAloneChoosesThePrecision) {
  Simulation gpu({"-sf", "gpu"});
  expect_cpu_result(gpu, salt(2, 2, 2), Precision::kDouble);
  EXPECT_THAT(styles_on_device(gpu), ElementsAre(kPppm, kLjCutCoulLong));
  EXPECT_THAT(gpu.log_lines("Tessera device:"),
              testing::Contains(AllOf(StartsWith("Tessera device:"), HasSubstr("auto"))));
}

TEST_F(Package, OwnKeywordsOutlastALaterCommand) {
  Simulation gpu({"-sf", "gpu", "-pk", "gpu", "1", "precision", "mixed", "step", "offload"});
  gpu.execute("package gpu 1 precision double verify 1\npackage gpu 1 split 1\n" + melt(3, 3, 3) +
              "run 1");
  EXPECT_THAT(gpu.log_lines("Tessera device:").back(), HasSubstr("double"));
  EXPECT_THAT(gpu.log_lines("Tessera step:"), ElementsAre(HasSubstr("step offload")));
  EXPECT_THAT(gpu.log_lines("Tessera verify"), SizeIs(1));
  gpu.execute("clear\npackage gpu 1");
  EXPECT_THAT(gpu.log_lines("Tessera device:").back(), HasSubstr("mixed"));
}

TEST_F(Package, HasEveryNameOfTheStockPackage) {
  Simulation gpu({"-sf", "gpu"});
  for (const std::string& name : stock_pair_styles_on_cpu()) {
    EXPECT_EQ(lammps_has_style(gpu.lammps(), "pair", (name + "/gpu").c_str()), 1) << name;
  }
  gpu.execute("atom_style amoeba\npair_style amoeba");
  EXPECT_STREQ(gpu.lammps()->force->pair_style, "amoeba");
  EXPECT_THAT(gpu.log_lines("runs on the CPU"), SizeIs(1));
}

TEST_F(Package, CommandInScriptOverridesCommandLine) {
  Simulation gpu(gpu_arguments(Precision::kMixed));
  gpu.execute("package gpu 1 precision double");
  expect_cpu_result(gpu, melt(3, 3, 3), Precision::kDouble);
  const std::vector<std::string> lines = gpu.log_lines("Tessera device:");
  ASSERT_THAT(lines, Not(IsEmpty()));
  EXPECT_THAT(lines.back(), HasSubstr("double"));
}

TEST_F(Package, SuffixCommandWorksLikeTheFlag) {
  Simulation gpu;
  gpu.execute("package gpu 1\nsuffix gpu");
  expect_cpu_result(gpu, melt(3, 3, 3), Precision::kMixed);
  EXPECT_THAT(styles_on_device(gpu), ElementsAre(kLjCut));
}

TEST_F(Package, ExplicitNamesChooseSingleStyles) {
  Simulation cpu;
  Simulation gpu;
  const Snapshot expected = result_of(cpu, salt(2, 2, 2));
  const Tolerance tolerance = single_point_tolerance(Precision::kDouble);
  gpu.execute("package gpu 1 precision double\n" + salt(2, 2, 2));

  expect_close(result_of(gpu, "kspace_style pppm/gpu 1e-4"), expected, tolerance);
  EXPECT_THAT(styles_on_device(gpu), ElementsAre(kPppm));

  const char* const pair_alone = R"(
      kspace_style pppm 1e-4
      pair_style lj/cut/coul/long/gpu 7.0
      pair_modify table 0
      pair_coeff 1 1 0.13 2.35
      pair_coeff 2 2 0.10 4.40)";
  expect_close(result_of(gpu, pair_alone), expected, tolerance);
  EXPECT_THAT(styles_on_device(gpu), ElementsAre(kLjCutCoulLong));
}

TEST_F(Package, PairOnlyLeavesKspaceOnTheCpu) {
  Simulation gpu({"-sf", "gpu", "-pk", "gpu", "1", "pair/only", "on"});
  expect_cpu_result(gpu, salt(2, 2, 2), Precision::kMixed);
  EXPECT_THAT(styles_on_device(gpu), ElementsAre(kLjCutCoulLong));
}

TEST_F(Package, NewtonKeywordSetsNewtonPair) {
  for (const std::string setting : {"on", "off"}) {
    Simulation gpu({"-sf", "gpu", "-pk", "gpu", "1", "newton", setting});
    expect_cpu_result(gpu, chains(2, 2, 2), Precision::kMixed);
    EXPECT_EQ(gpu.lammps()->force->newton_pair, setting == "on");
  }
}

TEST_F(Package, NewtonKeepsItsSettingByDefault) {
  for (const std::string setting : {"on", "off"}) {
    Simulation gpu;
    gpu.execute("newton " + setting + "\npackage gpu 1");
    EXPECT_EQ(gpu.lammps()->force->newton_pair, setting == "on");
  }
}

TEST_F(Package, HonouredKeywordsAreNotNoted) {
  Simulation gpu;
  gpu.execute("package gpu 1 gpuID 0 newton on pair/only off neigh yes tpa 8\nsuffix gpu");
  expect_cpu_result(gpu, melt(3, 3, 3), Precision::kMixed);
  EXPECT_THAT(gpu.log_lines("has no effect"), IsEmpty());
}

TEST_F(Package, OtherStockKeywordsAreNotedOnce) {
  for (const std::string setting :
       {"binsize 3.0", "split 0.5", "split -1", "blocksize 128", "omp 2", "platform 0",
        "device_type nvidiagpu", "ocl_args -cl-fast-relaxed-math"}) {
    SCOPED_TRACE(setting);
    Simulation gpu({"-sf", "gpu"});
    gpu.execute("package gpu 1 " + setting);
    expect_cpu_result(gpu, melt(2, 2, 2), Precision::kMixed);
    gpu.execute("run 1");
    EXPECT_THAT(gpu.log_lines("has no effect"),
                ElementsAre(HasSubstr(setting.substr(0, setting.find(' ')))));
  }
}

TEST_F(Package, HostListsGiveWayToAResidentStep) {
  Simulation gpu({"-sf", "gpu", "-pk", "gpu", "1", "neigh", "no", "step", "resident"});
  expect_cpu_result(gpu, melt(2, 2, 2), Precision::kMixed);
  gpu.execute("run 1");
  EXPECT_THAT(gpu.log_lines("has no effect"), ElementsAre(HasSubstr("neigh")));
  EXPECT_THAT(gpu.log_lines("Tessera step:"), testing::Each(HasSubstr("resident")));
}

TEST_F(Package, HostListsGiveWayWithoutAtomIds) {
  Simulation gpu({"-sf", "gpu", "-pk", "gpu", "1", "neigh", "no"});
  gpu.execute("atom_modify id no\n" + melt(2, 2, 2) + "run 1\nrun 1");
  EXPECT_THAT(gpu.log_lines("has no effect"), ElementsAre(HasSubstr("without atom IDs")));
}

TEST_F(Package, ThreadsPerAtomAreRoundedDown) {
  for (const auto& [given, used] : {std::pair{"3", "2"}, {"31", "16"}, {"1000", "32"}}) {
    Simulation gpu({"-sf", "gpu", "-pk", "gpu", "1", "tpa", given});
    expect_cpu_result(gpu, melt(2, 2, 2), Precision::kMixed);
    EXPECT_THAT(gpu.log_lines("power of two"),
                ElementsAre(HasSubstr(std::string("using ") + used)));
  }
}

TEST_F(Package, ListKeywordsRefuseOtherWords) {
  EXPECT_THAT(Simulation().error_from("package gpu 1 tpa many"), HasSubstr("integer"));
  EXPECT_THAT(Simulation().error_from("package gpu 1 neigh full"), HasSubstr("boolean"));
}

TEST_F(Package, ResidentStepNamesTheCpuSubStyle) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(melt(2, 2, 2) + "pair_style hybrid lj/cut 2.5 morse/opt 2.0");
  gpu.execute("pair_coeff * * lj/cut 1 1\npair_coeff 1 2 morse/opt 1.0 4.0 1.1");
  gpu.execute("run 1");
  EXPECT_THAT(gpu.log(), HasSubstr("on the host: pair_style hybrid with morse/opt"));
}

TEST_F(Package, MissingScaleVariableGivesTheCpusError) {
  Simulation gpu({"-sf", "gpu"});
  gpu.execute(melt(2, 2, 2) + "pair_style hybrid/scaled v_gone lj/cut 2.5");
  gpu.execute("pair_coeff * * lj/cut 1 1");
  EXPECT_THAT(gpu.error_from("run 1"), HasSubstr("Variable 'gone' not found"));
}

TEST_F(Package, EachRunReportsStepModeTimeAndMemory) {
  Simulation gpu({"-sf", "gpu"});
  gpu.execute(salt(2, 2, 2) + "run 2\nrun 2");
  const auto step_line = ContainsRegex("^Tessera step: (resident|offload \\(.+\\))");
  EXPECT_THAT(gpu.log_lines("Tessera step:"), ElementsAre(step_line, step_line));
  EXPECT_THAT(gpu.log_lines("Tessera device time"), SizeIs(2));
  EXPECT_THAT(gpu.log_lines("Tessera device memory"), SizeIs(2));
}

TEST_F(Package, TwoInstancesKeepTheirOwnState) {
  Simulation mixed(gpu_arguments(Precision::kMixed));
  Simulation exact(gpu_arguments(Precision::kDouble));
  mixed.execute(melt(3, 3, 3) + "run 0");
  expect_cpu_result(exact, salt(2, 2, 2), Precision::kDouble);
  Simulation cpu;
  expect_close(result_of(mixed, ""), result_of(cpu, melt(3, 3, 3)),
               single_point_tolerance(Precision::kMixed));
}

TEST_F(Package, RepeatedRunsTakeNoMoreMemory) {
  Simulation gpu({"-sf", "gpu"});
  const auto memory_table = [&] {
    const std::string log = gpu.log();
    const size_t start = log.rfind("Tessera device memory");
    return log.substr(start, log.find("\n\n", start) - start);
  };
  gpu.execute(salt(2, 2, 2) + "unfix md\nrun 1\nrun 1");
  const std::string early = memory_table();
  for (int i = 0; i < 10; ++i) gpu.execute("run 1");
  EXPECT_EQ(memory_table(), early);
}

TEST_F(Package, ShrinkWrappedSheetTakesNoMoreMemoryThanOneInVacuum) {
  const auto megabytes = [](const std::string& boundary) {
    Simulation gpu({"-sf", "gpu"});
    gpu.execute("boundary p p " + boundary + R"(
        lattice sc 0.8
        region box block 0 50 0 50 -5 5
        create_box 1 box
        region layer block INF INF INF INF -0.1 0.1
        create_atoms 1 region layer
        mass 1 1.0
        pair_style lj/cut 2.5
        pair_coeff 1 1 1.0 1.0
        run 0)");
    return std::stod(words(gpu.log_lines("total   ").back())[1]);
  };
  EXPECT_LT(megabytes("s"), 1.5 * megabytes("f"));
}

TEST(PluginAlone, LeavesCpuRunsAlone) {
  Simulation cpu;
  cpu.execute(salt(2, 2, 2) + "run 2");
  EXPECT_THAT(styles_on_device(cpu), IsEmpty());
  EXPECT_THAT(cpu.log(), AllOf(HasSubstr("Loop time"), Not(HasSubstr("Tessera step")),
                               Not(HasSubstr("Tessera device"))));
}

}  // namespace
}  // namespace tessera::test
