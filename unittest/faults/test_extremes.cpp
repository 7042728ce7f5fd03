// Systems at the far ends of what LAMMPS allows: many types, large IDs, and SI units.

#include <gmock/gmock.h>

#include <set>

#include "library.h"
#include "unittest/faults/kinds.h"
#include "unittest/runs/whole_run.h"
#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

constexpr int kTypes = 300;
// The largest that LAMMPS takes. All IDs agree in their low 24 bits, so they collide in any table.
constexpr Butanes kSparse{kRealUnits, 2, 2147483646, 1 << 24};
constexpr Butanes kInSi{kSiUnits};

std::string many_elements(const std::string& lattice, const std::string& style,
                          const std::string& file, const std::string& first,
                          const std::string& second) {
  std::string script = metal(lattice, kTypes) + "pair_style " + style + "\npair_coeff * * " + file;
  for (int type = 0; type < kTypes; ++type) script += " " + (type % 7 < 3 ? first : second);
  return script;
}

std::vector<RunCase> many_types() {
  const Butanes butanes{kRealUnits, kTypes};
  std::string drags = "fix drag all langevin 0 0 20 71";
  for (int type = 250; type <= kTypes; ++type) drags += " scale " + std::to_string(type) + " 0.3";
  return {
      {"Molecules",
       {butanes.script(), kShakeButanes, drags, "neigh_modify exclude type 263 300", "run 3"}},
      {"Eam", {many_elements("fcc 3.6", "eam/fs", "AlFe_mm.eam.fs", "Al", "Fe"), "run 2"}},
      {"Tersoff", {many_elements("diamond 4.6", "tersoff", "SiC.tersoff", "Si", "C"), "run 2"}},
      {"GayBerne", {ellipsoids(kTypes), "run 2"}},
  };
}

INSTANTIATE_TEST_SUITE_P(ManyTypes, WholeRun, in_both_precisions(many_types()), run_name);

std::vector<RunCase> large_ids() {
  const std::string drift = "velocity all set 0.15 -0.1 0.1 sum yes units box";
  return {
      {"Shake", {kSparse.script(), kShakeButanes, drift, "run 15"}},
      {"RigidBodies",
       {kSparse.script(), "unfix md\nfix md all rigid/small molecule", drift,
        "neigh_modify exclude molecule/intra all check no", "run 15"}},
      {"HostLists", {"package gpu ... neigh no", kSparse.script(), "run 2"}, "package gpu neigh"},
  };
}

INSTANTIATE_TEST_SUITE_P(LargeIds, WholeRun, in_double(on_both_layouts(large_ids())), run_name);

// Products of a few SI lengths or masses leave the range of a float.
std::vector<RunCase> si_units() {
  const std::string butanes = kInSi.script();
  const auto bonded = [&](const std::string& name, const std::vector<std::string>& styles) {
    RunCase run_case{name,
                     {butanes, "kspace_style none\npair_style zero $(5*v_A)\npair_coeff * *"}};
    for (const std::string& style : styles) {
      const std::vector<std::string> parts = words(style);
      run_case.script.insert(
          run_case.script.end(),
          {parts[0] + "_style " + parts[1],
           parts[0] + "_coeff *" + style.substr(style.find(' ', parts[0].size() + 1)), "run 0"});
    }
    return run_case;
  };
  return {
      {"ShakeUnderBarostat",
       {butanes, "unfix md", kShakeButanes,
        "fix md all npt temp 400 400 $(50*v_fs) aniso ${atm} ${atm} $(500*v_fs)", "run 10"}},
      {"BathsAndSprings",
       {butanes, "kspace_style ewald 1e-3\nkspace_modify gewald $(0.5/v_A) kmax/ewald 4 4 4",
        "fix hold all spring/self $(20*v_kcal/v_A^2)\nfix_modify hold energy yes",
        "fix drag all langevin 0 0 $(100*v_fs) 72\nfix bath all temp/csvr 400 400 $(20*v_fs) 73",
        "run 5"}},
      bonded("BondsAndAngles",
             {"bond morse $(80*v_kcal) $(2/v_A) $(1.4*v_A)",
              "bond fene $(30*v_kcal/v_A^2) $(2.5*v_A) ${kcal} $(1.1*v_A)",
              "bond class2 $(1.4*v_A) $(90*v_kcal/v_A^2) $(-50*v_kcal/v_A^3) $(70*v_kcal/v_A^4)",
              "angle charmm $(40*v_kcal) 109 $(5*v_kcal/v_A^2) $(2.1*v_A)",
              "angle cosine/periodic $(40*v_kcal) 1 3", "angle cosine/squared $(40*v_kcal) 100",
              "angle fourier $(40*v_kcal) 1 2 3"}),
      bonded("Torsions",
             {"dihedral harmonic $(9*v_kcal) -1 3", "dihedral fourier 1 $(9*v_kcal) 3 20",
              "dihedral multi/harmonic ${kcal} $(9*v_kcal) ${kcal} ${kcal} ${kcal}",
              "dihedral charmm $(9*v_kcal) 2 30 0", "improper cvff $(9*v_kcal) -1 2",
              "improper umbrella $(9*v_kcal) 20", "improper fourier $(9*v_kcal) 1 2 3"}),
  };
}

INSTANTIATE_TEST_SUITE_P(SiUnits, WholeRun,
                         testing::Combine(testing::ValuesIn(si_units()),
                                          testing::Values(Precision::kMixed)),
                         run_name);

class Noise : public DeviceTest {
 protected:
  // In A/fs, after the bath has acted for a while on free atoms at rest.
  static std::vector<double> velocities(const Butanes& butanes, Precision precision) {
    Simulation gpu(resident_arguments(precision));
    gpu.execute(butanes.script() + R"(
        kspace_style none
        pair_style lj/cut $(2*v_A)
        pair_coeff * * 0 ${A}
        delete_bonds all multi
        velocity all set 0 0 0
        run 0
        fix bath all langevin 300 300 $(5*v_fs) 74)");
    observe(gpu);
    gpu.execute("run 40");
    EXPECT_NEAR(lammps_get_thermo(gpu.lammps(), "temp"), 300, 90);
    std::vector<double> speeds = take_snapshot(gpu).at("velocity").values;
    for (double& speed : speeds) speed *= butanes.units.time / butanes.units.length;
    return speeds;
  }
};

TEST_F(Noise, DiffersBetweenIdsThatShareTheirLowBits) {
  std::set<float> distinct;
  const std::vector<double> speeds = velocities(kSparse, Precision::kMixed);
  for (const double speed : speeds) distinct.insert(static_cast<float>(speed));
  EXPECT_EQ(distinct.size(), speeds.size());
}

// What is left of the CPU's noise in the set-up has decayed to 2e-4 of it.
TEST_F(Noise, IsTheSameInSiUnits) {
  EXPECT_THAT(velocities(kInSi, Precision::kMixed),
              testing::Pointwise(testing::DoubleNear(1e-6), velocities({}, Precision::kDouble)));
}

}  // namespace
}  // namespace tessera::test
