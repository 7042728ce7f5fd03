// The files of snap and mliap: other spacing gives the same forces, and a bad one is an ERROR that
// names it. Also the two cases in which the CPU is no oracle.

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <regex>

#include "unittest/support/lammps_versions.h"
#include "unittest/support/paths.h"
#include "unittest/support/snapshot.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const OnlyWithPackage kMliap("ML-IAP", "SnapFiles.*");

const char* const kCrystal = R"(
    units metal
    atom_modify map array
    lattice bcc 3.3
    region cells block 0 1 0 1 0 2
    create_box 2 cells
    create_atoms 1 box basis 2 2
    displace_atoms all random 0.2 0.2 0.2 4001 units box
    mass * 180
)";

// A style that reads two files, here as `first` and `second`.
struct Style {
  std::string commands;
  std::string first, second;
};

std::string mliap(const std::string& model) {
  return "pair_style mliap model " + model + " first descriptor sna second\npair_coeff * * Ta Ta\n";
}

const Style kSnap{"pair_style snap\npair_coeff * * first second Ta Ta\n", "Ta06A.snapcoeff",
                  "Ta06A.snapparam"};
const Style kLinear{mliap("linear"), "Ta06A.mliap.model", "Ta06A.mliap.descriptor"};
const Style kNetwork{mliap("nn"), "Ta06A.nn.mliap.model", "Ta06A.mliap.descriptor"};

std::string published(const std::string& name) {
  return read_file(lammps_source() / "potentials" / name);
}

std::string replaced(const std::string& text, const char* pattern, const char* by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

class SnapFiles : public DeviceTest {
 protected:
  static void write(const std::string& first, const std::string& second) {
    std::ofstream("first") << first;
    std::ofstream("second") << second;
  }

  static Snapshot evaluate(Simulation&& simulation, const std::string& commands) {
    simulation.execute(kCrystal + commands);
    observe(simulation);
    simulation.execute("run 0 post no");
    return take_snapshot(simulation);
  }

  static Simulation gpu() { return Simulation(gpu_arguments(Precision::kDouble)); }

  static void expect_error(const std::string& commands, const std::string& file,
                           const std::string& cause) {
    EXPECT_THAT(gpu().error_from(kCrystal + commands + "run 0"),
                AllOf(HasSubstr(file), HasSubstr(cause)));
  }

  const Tolerance exact_ = single_point_tolerance(Precision::kDouble);
};

TEST_F(SnapFiles, OtherLineEndsAndSpacing) {
  for (const Style& style : {kSnap, kLinear, kNetwork}) {
    SCOPED_TRACE(style.first);
    write(published(style.first), published(style.second));
    const Snapshot expected = evaluate(Simulation(), style.commands);
    for (const char* line_end : {"\r\n", " \t\n\n  "}) {
      const auto respaced = [&](const std::string& name) {
        return replaced(replaced(published(name), " +", "\t "), "\n", line_end);
      };
      write(respaced(style.first), respaced(style.second));
      expect_close(evaluate(gpu(), style.commands), expected, exact_);
    }
  }
}

TEST_F(SnapFiles, Truncated) {
  for (const Style& style : {kSnap, kLinear, kNetwork}) {
    SCOPED_TRACE(style.first);
    const std::string first = published(style.first);
    const std::string second = published(style.second);
    write(first.substr(0, first.size() - 60), second);
    expect_error(style.commands, "file first", "truncated");
    write("", second);
    expect_error(style.commands, "file first", "truncated");
    write(first, second.substr(0, second.rfind("twojmax")));
    expect_error(style.commands, "file second", "no value for twojmax");
  }
}

TEST_F(SnapFiles, MissingElement) {
  write(published(kSnap.first), published(kSnap.second));
  expect_error(replaced(kSnap.commands, "Ta Ta", "Ta W"), "file first", "no element W");
  write(published(kLinear.first), published(kLinear.second));
  expect_error(replaced(kLinear.commands, "Ta Ta", "Ta W"), "file second", "no element W");
}

TEST_F(SnapFiles, CoefficientsOfAnotherBasis) {
  for (const Style& style : {kSnap, kLinear, kNetwork}) {
    SCOPED_TRACE(style.first);
    write(published(style.first), replaced(published(style.second), "twojmax +6", "twojmax 8"));
    expect_error(style.commands, "file first", "file second");
  }
}

TEST_F(SnapFiles, UnknownKeyword) {
  for (const Style& style : {kSnap, kLinear}) {
    write(published(style.first), published(style.second) + "\ndiagonalstyle 3\n");
    expect_error(style.commands, "file second", "diagonalstyle");
  }
}

TEST_F(SnapFiles, LayersThatNeedMoreWeights) {
  write(replaced(published(kNetwork.first), "linear 1", "linear 2"), published(kNetwork.second));
  expect_error(kNetwork.commands, "file first", "its layers need 62");
}

// The CPU's force is then not the gradient of its energy.
TEST_F(SnapFiles, EqualDescriptorsWithUnequalCoefficients) {
  constexpr int descriptors = 2 * 8;
  for (const bool quadratic : {false, true}) {
    const int count = quadratic ? (descriptors + 1) * (descriptors + 2) / 2 : descriptors + 1;
    std::string coefficients = "2 " + std::to_string(count) + "\n";
    for (const char* element : {"A 0.5 1\n", "B 0.5 0.8\n"}) {
      coefficients += element;
      for (int k = 0; k < count; ++k) coefficients += std::to_string(k * k % 17 * 1e-3) + "\n";
    }
    write(coefficients, "rcutfac 4.4\ntwojmax 1\nchemflag 1\nbnormflag 1\nquadraticflag " +
                            std::to_string(quadratic ? 1 : 0));
    const std::string style = "pair_style snap\npair_coeff * * first second A B\n";
    const auto energy_at = [&](const std::string& shift) {
      return evaluate(Simulation(),
                      style + ("group one id 1\ndisplace_atoms one move " + std::string(shift))
                                  .append(" 0 0 units box"))
          .at("energy")
          .values.at(0);
    };
    const double force = (energy_at("-1e-5") - energy_at("1e-5")) / 2e-5;
    const Snapshot cpu = evaluate(Simulation(), style);
    const Snapshot device = evaluate(gpu(), style);
    EXPECT_NEAR(device.at("force").values.at(0), force, 1e-8);
    EXPECT_GT(std::fabs(cpu.at("force").values.at(0) - force), 1e-5);
    expect_close(device, {{"energy", cpu.at("energy")}}, exact_);
  }
}

// The CPU leaves the factor out of its per-atom virial.
TEST_F(SnapFiles, AdaptedScale) {
  write(published(kSnap.first), published(kSnap.second));
  const Snapshot expected = evaluate(
      Simulation(), "pair_style hybrid/scaled 0.7 snap\npair_coeff * * snap first second Ta Ta");
  expect_close(
      evaluate(gpu(), kSnap.commands + "variable factor equal 0.7\n"
                                       "fix fade all adapt 1 pair snap scale * * v_factor"),
      expected, exact_);
}

}  // namespace
}  // namespace tessera::test
