// SNAP and mliap: published potentials, and every keyword that changes what the kernel does.

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "unittest/runs/materials.h"
#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

const OnlyWithPackage kSnap("ML-SNAP", "Snap*");
const OnlyWithPackage kMliap("ML-IAP", "Mliap*");

// Of the made-up potentials, which have a low band limit to be cheap.
const Material kAlloy{"Snap", "snap", "test.snapcoeff test.snapparam", "A", "B", "bcc", 3.3};
const char* const kTiny = "0 2 0 2 0 2";
const char* const kSnapStyle =
    "pair_style snap\npair_coeff * * test.snapcoeff test.snapparam A B A\n";

int descriptor_count(int limit) {
  int count = 0;
  for (int j1 = 0; j1 <= limit; ++j1) {
    for (int j2 = 0; j2 <= j1; ++j2) {
      for (int j = j1 - j2; j <= std::min(limit, j1 + j2); j += 2) count += j >= j1 ? 1 : 0;
    }
  }
  return count;
}

// One a line. They repeat with the period.
std::string numbers(int count, double size, int seed, int period = 0) {
  std::ostringstream lines;
  for (int k = 0; k < count; ++k) {
    const int place = period > 0 ? k % period : k;
    lines << size * std::sin(seed + 1.7 * place * (place + seed)) << "\n";
  }
  return lines.str();
}

struct Potential {
  int limit = 3;
  std::string keywords = {};
  int channels = 1;
  bool quadratic = false;
  double length = 1, energy = 1;  // units

  // With several channels, the CPU needs equal descriptors to have equal coefficients.
  std::string coefficients(int seed) const {
    const int period = descriptor_count(limit);
    const int count = period * channels * channels * channels;
    const double size = energy * 0.3 / count;
    return numbers(1, 3 * energy, seed) + numbers(count, size, seed, period) +
           numbers(quadratic ? count * (count + 1) / 2 : 0, size / 100, seed + 2);
  }

  std::string files() const {
    const std::string first = coefficients(1);
    std::ostringstream parameters;
    parameters << "rcutfac " << 4.4 * length << "\ntwojmax " << limit << "\nchemflag "
               << (channels > 1) << "\nquadraticflag " << quadratic << "\n";
    return file_of("test.snapcoeff", "2 " + std::to_string(script_lines(first).size()) +
                                         "\nA 0.5 1\n" + first + "B 0.46 -0.7\n" +
                                         coefficients(2)) +
           file_of("test.snapparam", parameters.str() + keywords);
  }
};

std::vector<RunCase> common_cases() {
  std::vector<RunCase> all;
  for (const auto make : {formula_cases, kernel_cases, exclusion_cases}) {
    for (RunCase& run_case : make(kAlloy)) {
      auto& script = run_case.script;
      const auto style = std::find_if(script.begin(), script.end(), [](const std::string& piece) {
        return piece.rfind("pair_style", 0) == 0;
      });
      script.insert(style, Potential{2}.files());
      all.push_back(run_case);
    }
  }
  return all;
}

std::vector<RunCase> keyword_cases() {
  const auto with = [](const std::string& name, const Potential& potential,
                       const char* cells = kTiny, const std::string& obstacle = "") {
    return RunCase{
        name, {crystal(kAlloy, cells), potential.files(), kSnapStyle, "run 0"}, obstacle};
  };
  const char* const one_cell = "0 1 0 1 0 1";
  return {
      with("NoBands", {0}),
      with("OneBand", {1}),
      with("OddLimit", {5, "bzeroflag 0"}),
      with("LongChains", {11}, one_cell),
      with("HighestLimit", {14}, one_cell),
      with("AboveTheLimit", {15}, one_cell, "twojmax above 14"),
      with("NoSwitch", {3, "switchflag 0"}),
      with("InnerSwitch", {3, "switchinnerflag 1\nsinner 3.0 3.2\ndinner 0.3 0.4"}),
      with("InsideThePole", {3, "rmin0 2.9\nrfac0 0.8"}),
      with("PastTheAntipode", {3, "rfac0 1.4"}),
      with("Normalized", {4, "bnormflag 1"}),
      with("Quadratic", {3, "", 1, true}),
      with("QuadraticWithoutOffsets", {3, "bzeroflag 0\nbnormflag 1", 1, true}),
      with("Channels", {3, "bnormflag 1", 2}),
      with("ChannelsWithAllSelves", {3, "wselfallflag 1", 2}),
  };
}

std::string in_si() {
  return R"(
      units si
      lattice bcc 3.3e-10
      region cells block 0 2 0 2 0 2
      create_box 3 cells
      create_atoms 1 box basis 2 2
      mass * 1e-25
      displace_atoms all random 2e-11 2e-11 2e-11 4007 units box
      neighbor 1e-10 bin
      timestep 1e-15
      fix md all nve
      )" +
         Potential{4, "", 1, true, 1e-10, 1.6e-19}.files();
}

std::vector<RunCase> system_cases() {
  const std::string alloy = crystal(kAlloy, "0 3 0 3 0 3") + Potential{2}.files();
  const std::string tantalum = crystal("bcc", 3.3, kTiny, 1) + R"(
      pair_style hybrid/overlay zbl 4 4.8 snap
      pair_coeff 1 1 zbl 73 73
      pair_coeff * * snap Ta06A.snapcoeff Ta06A.snapparam Ta)";
  return {
      {"TantalumAtConstantPressure",
       {tantalum, "unfix md\nfix md all npt temp 2000 2000 0.1 aniso 0 0 1", "run 5"}},
      {"TantalumMinimized", {tantalum, "minimize 0 0 3 5"}},
      {"TungstenBeryllium",
       {crystal("bcc", 3.1, kTiny, 2), "pair_style snap",
        "pair_coeff * * WBe_Wood_PRB2019.snapcoeff WBe_Wood_PRB2019.snapparam Be W", "run 0"}},
      {"QuadraticCarbon",
       {crystal("diamond", 3.3, "0 1 0 1 0 2", 1), "pair_style snap",
        "pair_coeff * * C_SNAP_2021.10.15.quadratic.snapcoeff "
        "C_SNAP_2021.10.15.quadratic.snapparam C",
        "run 0"}},
      {"LoneAtoms",
       {crystal("sc", 5.5, kTiny), Potential{2, "bzeroflag 0"}.files(), kSnapStyle, "run 2"}},
      {"AtomsInOnePlace",
       {crystal(kAlloy, kTiny), "create_atoms 1 single 1 2 1.5 units box",
        "create_atoms 2 single 1 2 1.5 units box", Potential{2}.files(), kSnapStyle, "run 0"}},
      {"NewtonOff", {"if $(is_active(package,gpu)) then 'newton off'", alloy, kSnapStyle, "run 2"}},
      {"NewBasis",
       {alloy, kSnapStyle, "run 0", Potential{1}.files(),
        "pair_coeff * * test.snapcoeff test.snapparam B A A", "run 0"}},
      {"TypeOfAnotherStyle",
       {alloy, "pair_style hybrid snap lj/cut 4",
        "pair_coeff * * snap test.snapcoeff test.snapparam A B A",
        "pair_coeff 1*3 3 lj/cut 0.02 1.8", "run 2"}},
      // LAMMPS never clears the forces outside the group, so a first run must define them.
      {"IncludedGroup",
       {alloy, kSnapStyle, "group some type 1 2\natom_modify first some", "run 0",
        "neigh_modify include some\ngroup rest type 3\nfix hold rest setforce 0 0 0", "run 0"}},
      {"InSi", {in_si(), kSnapStyle, "run 2"}},
  };
}

// Of a network with these layers, on the 8 descriptors of two elements.
std::string network(const std::vector<std::pair<std::string, int>>& layers) {
  const int descriptors = descriptor_count(3);
  std::string header = "NET " + std::to_string(descriptors) + " " + std::to_string(layers.size());
  int parameters = 0;
  int inputs = descriptors;
  for (const auto& [activation, nodes] : layers) {
    header += " " + activation + " " + std::to_string(nodes);
    parameters += (1 + std::exchange(inputs, nodes)) * nodes;
  }
  std::string lines = "2 " + std::to_string(parameters) + "\n" + header + "\n";
  for (const int seed : {1, 2}) {
    lines += numbers(descriptors, 2, seed);
    for (int k = 0; k < descriptors; ++k) lines += std::to_string(5 + 2 * k + seed) + "\n";
    lines += numbers(parameters, 0.6, seed);
  }
  return file_of("test.model", lines) +
         file_of("test.descriptor",
                 "rcutfac 4.4\ntwojmax 3\nnelems 2\nelems A B\nradelems 0.5 0.46\nwelems 1 0.7\n"
                 "switchinnerflag 1\nsinnerelems 2.6 2.8\ndinnerelems 0.3 0.4") +
         "pair_style mliap model nn test.model descriptor sna test.descriptor\n"
         "pair_coeff * * B A B\n";
}

std::vector<RunCase> mliap_cases() {
  const std::string alloy = crystal(kAlloy, "0 3 0 3 0 3");
  return {
      {"DeepNetwork",
       {alloy, network({{"tanh", 19}, {"relu", 7}, {"linear", 3}, {"sigmoid", 1}}), "run 3"}},
      {"SeveralOutputs", {alloy, network({{"tanh", 2}}), "run 0"}, "several outputs"},
      {"CopperNetwork",
       {crystal("fcc", 3.6, "0 2 0 2 0 1", 1),
        "pair_style mliap model nn Cu.nn.mliap.model descriptor sna Cu.snap.mliap.descriptor",
        "pair_coeff * * Cu", "run 2"}},
      {"SecondElementAlone",
       {crystal("bcc", 2.9, "0 1 0 2 0 2", 1),
        "pair_style mliap model linear WBe_Wood_PRB2019.mliap.model descriptor sna "
        "WBe_Wood_PRB2019.mliap.descriptor",
        "pair_coeff * * Be", "run 0"}},
  };
}

INSTANTIATE_TEST_SUITE_P(SnapKernels, WholeRun, in_both_precisions(common_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(SnapKeywords, WholeRun, in_both_precisions(keyword_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(SnapSystems, WholeRun, in_both_precisions(system_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(MliapModels, WholeRun, in_both_precisions(mliap_cases()), run_name);

}  // namespace
}  // namespace tessera::test
