// The start of LAMMPS's own examples with ellipsoids.

#include <cmath>

#include "unittest/steps/trajectory.h"
#include "unittest/support/paths.h"

namespace tessera::test {
namespace {

struct Example {
  std::string name;
  std::string path;
  int steps = 1000;
};

// Round-off grows tenfold every 100 steps here, and passes 1e-8 after some 600.
const Example kDense{"Dense", "ASPHERE/ellipsoid/in.ellipsoid", 400};

std::ostream& operator<<(std::ostream& out, const Example& example) { return out << example.name; }

// One command a line, up to the first run.
std::string set_up_commands(const Example& example) {
  std::string commands;
  for (std::string line : script_lines(read_file(lammps_source() / "examples" / example.path))) {
    if (words(line)[0] == "run") break;
    if (line.back() == '&') {
      line.back() = ' ';
    } else {
      line += '\n';
    }
    commands += line;
  }
  return commands;
}

Snapshot transcript_of(Simulation& simulation, const Example& example) {
  start_transcript();
  simulation.execute(set_up_commands(example) + R"(
      thermo_modify format float %.17g
      dump all all custom 200 output/atoms id xu yu vx vy c_0[1] c_0[4] angmomz fx fy tqz
      dump_modify all sort id format float %.17g
      run )" + std::to_string(example.steps));
  return read_transcript(simulation);
}

class EllipsoidExample : public DeviceTest, public testing::WithParamInterface<Example> {};

TEST_P(EllipsoidExample, FollowsCpu) {
  Simulation cpu;
  const Snapshot expected = transcript_of(cpu, GetParam());
  ASSERT_EQ(expected.at("thermo Step").values.back(), GetParam().steps);
  Simulation gpu(resident_arguments(Precision::kDouble));
  expect_close(transcript_of(gpu, GetParam()), expected, kDoubleTolerance);
}

INSTANTIATE_TEST_SUITE_P(Lammps, EllipsoidExample,
                         testing::Values(Example{"GayBerne", "ellipse/in.ellipse.gayberne"},
                                         Example{"ReSquared", "ellipse/in.ellipse.resquared"},
                                         kDense),
                         testing::PrintToStringParamName());

// `newton off` changes nothing but the order of the sums.
TEST(DenseEllipsoids, CpuDoesNotFollowItselfForAThousandSteps) {
  const auto last_energy = [](const std::string& newton) {
    Simulation cpu;
    cpu.execute("newton " + newton);
    return transcript_of(cpu, {kDense.name, kDense.path}).at("thermo E_pair").values.back();
  };
  const double with_newton = last_energy("on");
  EXPECT_GT(std::abs(last_energy("off") / with_newton - 1), kDoubleTolerance.global);
}

}  // namespace
}  // namespace tessera::test
