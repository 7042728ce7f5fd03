// Text that Tessera formats on several threads has LAMMPS's bytes.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

struct TextDump {
  const char* name;
  const char* style_and_columns;
  const char* options;
};

std::ostream& operator<<(std::ostream& out, const TextDump& dump) { return out << dump.name; }

const TextDump kDumps[] = {
    {"Atom", "atom 1 FILE", ""},
    {"AtomWithImages", "atom 1 FILE", "image yes scale no"},
    {"AtomLine", "atom 1 FILE", "format line '%5d|%-3d %+.3e %12.5f %G;'"},
    {"Xyz", "xyz 1 FILE", "element Ar Kr"},
    {"Custom", "custom 1 FILE id type x vy f_wide f_odd", ""},
    {"AllDigits", "custom 1 FILE id x f_wide f_odd", "format float %.17g format int %8d"},
    {"Columns", "custom 1 FILE element id f_wide f_wide f_wide f_odd",
     "element Ar Kr format 1 %4s format 2 %06d format 3 %.0f format 4 %22.9le format 5 %#.0g"},
    {"PercentSign", "custom 1 FILE id x", "format 2 %g%%"},
    {"NoRows", "custom 1 FILE id x", "thresh id < 0"},
};

class TextDumps : public DeviceTest, public testing::WithParamInterface<TextDump> {
 protected:
  // Nothing moves, and the host takes the powers, so both runs have the same numbers.
  static std::string text_of(Simulation& simulation, const std::string& file) {
    std::string dump = GetParam().style_and_columns;
    dump.replace(dump.find("FILE"), 4, file);
    simulation.execute(melt(9, 9, 8) + R"(
        unfix md
        pair_style zero 1.0
        pair_coeff * *
        variable wide atom (x-7)*10^(id%41-20.5)
        variable odd atom ternary(id%3,-0.0*id,exp(700)*id^9)
        fix wide all store/state 0 v_wide
        fix odd all store/state 0 v_odd
        dump text all )" +
                       dump + "\ndump_modify text sort id " + GetParam().options +
                       "\nrun 2\nundump text");
    return this_rank() == 0 ? read_file(file) : "none";
  }
};

TEST_P(TextDumps, HaveTheCpusBytes) {
  Simulation cpu;
  Simulation gpu({"-sf", "gpu"});
  const std::string expected = text_of(cpu, "cpu.dump");
  EXPECT_FALSE(expected.empty());
  EXPECT_TRUE(text_of(gpu, "gpu.dump") == expected);
}

INSTANTIATE_TEST_SUITE_P(Output, TextDumps, testing::ValuesIn(kDumps),
                         [](const auto& info) { return std::string(info.param.name); });

}  // namespace
}  // namespace tessera::test
