// Pair style pace has no CPU parent, so it is checked against the stored results of a LAMMPS with
// ML-PACE.

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <regex>

#include "library.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Reference {
  std::string name, setup, run;
  double energy;
  std::vector<double> virial, forces, atom_energies, atom_stresses;
};

#include "unittest/ace/reference.inc"

void write_files() {
  for (const auto& [name, text] : kFiles) write_shared_file(name, text);
}

Snapshot result_of(Simulation& simulation, const std::string& setup,
                   const std::string& run = "run 0 post no") {
  simulation.execute(kStart + setup);
  observe(simulation);
  simulation.execute(run);
  return take_snapshot(simulation);
}

std::string replaced(const std::string& text, const std::string& pattern, const std::string& by) {
  std::string result = std::regex_replace(text, std::regex(pattern), by);
  EXPECT_NE(result, text) << pattern;
  return result;
}

std::string copper() { return read_file(lammps_source() / "potentials/Cu-PBE-core-rep.ace"); }

std::string style_of(const std::string& file, const std::string& text) {
  write_shared_file(file, text);
  const bool is_copper = file.find(".ace") != std::string::npos;
  return "pair_style pace\npair_coeff * * " + file +
         (is_copper ? " Cu Cu Cu Cu\n" : " W Al Ni W\n");
}

class Ace : public DeviceTest, public testing::WithParamInterface<Precision> {
 protected:
  Ace() { write_files(); }
};

INSTANTIATE_TEST_SUITE_P(, Ace, both_precisions(), [](const auto& info) {
  return "In_" + testing::PrintToString(info.param);
});

TEST_P(Ace, MatchesMlPace) {
  const Tolerance after_steps =
      GetParam() == Precision::kMixed ? Tolerance{5e-4, 2e-4} : Tolerance{1e-8, 1e-8};
  for (const Reference& reference : kReferences) {
    SCOPED_TRACE(reference.name);
    const bool moves = reference.run.rfind("run 0", 0) != 0;
    for (const Variant& variant : usual_variants(GetParam())) {
      SCOPED_TRACE(variant);
      GpuSimulation simulation(variant);
      const Snapshot actual = result_of(simulation, reference.setup, reference.run);
      if (moves) simulation.expect_step_mode();
      Snapshot expected;
      const auto expect = [&](const std::string& name, const std::vector<double>& values) {
        expected[name] = actual.at(name);
        expected[name].values = values;
      };
      expect("energy", {reference.energy, reference.energy, 0, 0, 0});
      expect("virial", reference.virial);
      expect("force", reference.forces);
      expect("atom energy", reference.atom_energies);
      expect("atom stress", reference.atom_stresses);
      expect_close(actual, expected, moves ? after_steps : single_point_tolerance(GetParam()));
    }
  }
}

// On the host back end, these atoms take several chunks.
TEST_P(Ace, CopiesOfACellHaveItsResults) {
  constexpr int copies = 5 * 4 * 4;
  const Reference& alloy = kReferences.front();
  Simulation simulation(gpu_arguments(GetParam()));
  const Snapshot actual = result_of(simulation, "replicate 5 4 4\n" + alloy.setup);
  Snapshot expected;
  for (const auto& [name, cell] :
       {std::pair("force", alloy.forces), std::pair("atom energy", alloy.atom_energies)}) {
    expected[name] = actual.at(name);
    std::vector<double>& values = expected[name].values = {};
    for (int k = 0; k < copies; ++k) values.insert(values.end(), cell.begin(), cell.end());
  }
  expect_close(actual, expected, single_point_tolerance(GetParam()));
}

TEST_P(Ace, LoneAtomHasItsOwnEnergy) {
  Simulation simulation(gpu_arguments(GetParam()));
  simulation.execute(
      "units metal\nregion all block 0 20 0 20 0 20\ncreate_box 4 all\nmass * 1\n"
      "create_atoms 1 single 1 1 1\n" +
      style_of("lone.yace", replaced(kFiles.at("alloy.yace"), "E0: .*", "E0: [1, 2, -7000.123]")) +
      "run 0 post no");
  EXPECT_NEAR(lammps_get_thermo(simulation.lammps(), "pe"), -7000.123, 1e-6);
}

class AceFiles : public DeviceTest {
 protected:
  AceFiles() { write_files(); }
};

TEST_F(AceFiles, SpellingChangesNothing_Double) {
  for (const auto& [file, text] :
       {std::pair("a.yace", kFiles.at("alloy.yace")), std::pair("a.ace", copper())}) {
    SCOPED_TRACE(file);
    const std::string from_windows =
        "\xEF\xBB\xBF" + replaced(replaced(text, "[ =]", " $&"), "\n", " \r\n\r\n");
    Simulation plain(gpu_arguments(Precision::kDouble));
    Simulation other(gpu_arguments(Precision::kDouble));
    const Snapshot expected = result_of(plain, style_of(file, text));
    expect_close(result_of(other, style_of(file, from_windows)), expected, {1e-13, 1e-13});
  }
}

// The CPU misreads the coefficients of an element that has fewer than another.
TEST_F(AceFiles, ElementsMayDifferInTheirDensities_Double) {
  const std::string padded = kFiles.at("alloy.yace");
  const std::string text = replaced(replaced(padded, ", 0\\.0, 0\\.0(?!\\d)", ""),
                                    "(1: \\{|mu0: 1, rank: \\d, )ndensity: 3", "$1ndensity: 1");
  Simulation full(gpu_arguments(Precision::kDouble));
  Simulation fewer(gpu_arguments(Precision::kDouble));
  const Snapshot expected = result_of(full, style_of("a.yace", padded));
  expect_close(result_of(fewer, style_of("a.yace", text)), expected, {1e-13, 1e-13});
}

TEST_F(AceFiles, FaultsAreNamed_Double) {
  const std::string alloy = kFiles.at("alloy.yace");
  const std::string ace = copper();
  const struct {
    std::string file, text, cause;
  } cases[] = {
      {"bad.yace", "", "empty"},
      {"bad.yace", "Just words\n", "does not hold a potential"},
      {"bad.yace", alloy.substr(0, alloy.size() - 9), "truncated"},
      {"bad.yace", alloy.substr(0, alloy.rfind("  2:")), "'functions' has nothing for W"},
      {"bad.yace", replaced(alloy, "  \\[1, 2\\]: .*\n", ""), "'bonds' has nothing for Ni-W"},
      {"bad.yace", replaced(alloy, "SBessel", "Legendre"), "radial basis 'Legendre' is unknown"},
      {"bad.yace", replaced(alloy, "Sinclair,", ","), "embedding 'Finnis' is unknown"},
      {"bad.yace", replaced(alloy, "distance", "near"), "inner cutoff 'near' is unknown"},
      {"bad.yace", replaced(alloy, "Ni,", "Co,"), "lacks the element Ni. It has Al Co W"},
      {"bad.yace", replaced(alloy, "dcut: 0.4", "dcut: .nan"), "line 9, 'dcut' has a value"},
      {"bad.yace", replaced(alloy, "ns: \\[3\\]", "ns: [9]"), "function 3 of Al has n = 9"},
      {"bad.yace", replaced(alloy, "rank: 2", "rank: 3"), "'mus' must have 3 values"},
      {"bad.yace", replaced(alloy, "ls: \\[1, 1\\]", "ls: [0, 0]"), "has an m beyond its l"},
      {"bad.yace", replaced(alloy, "0.004", "0"), "deltaSplineBins"},
      {"bad.yaml", "species:\n  - speciesblock: Al\n", "pace_yaml2yace"},
      {"bad.ace", ace.substr(0, ace.size() / 2), "truncated"},
      {"bad.ace", ace.substr(0, ace.size() - 8), "truncated"},
      {"bad.ace", ace.substr(0, ace.rfind("ctilde_basis_func")), "truncated"},
      {"bad.ace", replaced(ace, "ChebPow", "ACE.jl.Basic"), "'ACE.jl.Basic' is unknown"},
      {"bad.ace", replaced(ace, "dcut= 0.01", "dcut= 0,01"), "line 21 has '0,01"},
      {"bad.ace", replaced(ace, ": Cu", ": Ag"), "lacks the element Cu"},
  };
  Simulation simulation(gpu_arguments(Precision::kDouble));
  simulation.execute(kStart);
  for (const auto& [file, text, cause] : cases) {
    EXPECT_THAT(simulation.error_from(style_of(file, text)),
                AllOf(HasSubstr("the file " + file), HasSubstr(cause)));
  }
  EXPECT_THAT(simulation.error_from("pair_coeff * * none.ace Cu Cu Cu Cu"),
              HasSubstr("none.ace: it is missing"));
  EXPECT_THAT(simulation.error_from("run 0"), HasSubstr("has no potential"));
  EXPECT_THAT(simulation.error_from("pair_style pace fast"), HasSubstr("no keyword fast"));
  EXPECT_THAT(simulation.error_from("pair_style pace chunksize"), HasSubstr("needs a number"));
}

}  // namespace
}  // namespace tessera::test
