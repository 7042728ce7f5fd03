// Reductions over atoms and plain dumps follow the CPU, and leave the atoms on the device.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"

namespace tessera::test {
namespace {

const char* const kAtomValues =
    "compute ke all ke/atom\ncompute pe all pe/atom\ncompute stress all stress/atom NULL virial\n"
    "compute flux all heat/flux ke pe stress\n";
const char* const kBarostat = "unfix md\nfix md all npt temp 2 2 0.2 aniso 4 4 1\n";
const char* const kTilted = "change_box all triclinic xy final 1.5 yz final -1 remap units box\n";

// The log has advice if any output has brought all atoms to the host.
RunCase sampled(const std::string& name, std::vector<std::string> script,
                const std::string& columns = "") {
  script.insert(script.end(), {thermo_output(columns), "run 60"});
  return {name, script, "", [](const Simulation& simulation) {
            EXPECT_THAT(simulation.log(), testing::Not(testing::HasSubstr("came to the host")));
          }};
}

RunCase melt_with(const std::string& name, const std::string& commands,
                  const std::string& columns = "") {
  return sampled(name, {small_melt(), kTwoGroups, kAtomValues, commands}, columns);
}

std::string profile(const std::string& name, const std::string& chunks,
                    const std::string& options = "") {
  return "compute " + name + " all chunk/atom " + chunks + "\nfix " + name +
         " odd ave/chunk 2 3 10 " + name +
         " vx fy mass temp density/mass density/number c_ke c_pe c_stress[4] " + options +
         " format \" %.17g\" file output/" + name + "\n";
}

std::string dumped(const std::string& name, int every, const std::string& columns,
                   const std::string& ending = "") {
  return "dump " + name + " all custom " + std::to_string(every) + " output/" + name + ending +
         " id " + columns + "\ndump_modify " + name + " sort id time yes format float %.17g\n";
}

std::string reductions() {
  std::string commands;
  for (const std::string& mode : words("sum sumsq min max ave avesq maxabs")) {
    commands += "compute " + mode;
    commands += " odd reduce " + mode + " vx fz c_ke c_pe c_stress[5]\n";
  }
  return commands + "compute sumabs even reduce sumabs vy\ncompute aveabs even reduce aveabs c_pe";
}

RunCase molecules() {
  return sampled("TalliesOfEachKindOfTerm", {peptide(), kAtomValues, R"(
                    group solute type <= 12
                    compute mesh solute pe/atom kspace improper
                    compute bonded all pe/atom bond angle dihedral
                    compute pairs all pe/atom pair
                    compute held all stress/atom NULL fix
                    compute whole solute stress/atom thermo_temp
                    compute r all reduce sumsq c_mesh c_bonded c_pairs c_held[1] c_whole[*])"},
                 "c_flux[*] c_r[*]");
}

std::vector<RunCase> in_any_precision() {
  return {
      melt_with("HeatFlux",
                "fix acf all ave/correlate 2 3 10 c_flux[1] c_flux[2] type auto ave running\n"
                "compute part odd heat/flux ke pe stress",
                "c_flux[*] c_part[*] f_acf[2][3] f_acf[3][4]"),
      melt_with("Reductions", reductions(),
                "c_sum[*] c_sumsq[*] c_min[*] c_max[*] c_ave[*] c_avesq[*] c_maxabs[*] c_sumabs "
                "c_aveabs"),
  };
}

std::vector<RunCase> exact() {
  const std::string motion =
      "velocity all set 3 -2 1 sum yes units box\ncompute msd odd msd\n"
      "compute own even msd com yes\ncompute vacf odd vacf\ncompute com even com\n";
  const std::string motion_columns = "c_msd[*] c_own[*] c_vacf[*] c_com[*]";
  RunCase peptide_case = molecules();
  peptide_case.script.back() = "thermo 2\nrun 5";
  return {
      peptide_case,
      melt_with("Motion", motion, motion_columns),
      melt_with("MotionInChangingTiltedBoxOverTwoRuns", kTilted + motion + kBarostat + "run 30",
                motion_columns),
      melt_with("PositionsOnFixedSchedule",
                kFixedSchedule + std::string("compute r odd reduce max x z"), "c_r[*]"),
      melt_with("EmptyGroup",
                "group none empty\ncompute r none reduce min vx vy\ncompute a none reduce ave vx\n"
                "compute com none com\ncompute msd none msd",
                "c_r[*] c_a c_com[*] c_msd[*]"),
      melt_with("TalliesOfScaledHybrid",
                "pair_style hybrid/scaled 0.7 lj/cut 2.5 0.4 soft 1.5\npair_coeff * * lj/cut 1 1\n"
                "pair_coeff 1 2 soft 2",
                "c_flux[*]"),
      melt_with(
          "Layers",
          profile("a", "bin/1d x lower 1.3 units box") +
              profile("b", "bin/2d z center 2 y 0.4 1.5 bound y 1 4 units box", "norm sample") +
              profile("c", "bin/3d x upper 3 y lower 3 z 1 2 bound z 1 3 discard no units box",
                      "norm none ave window 2") +
              profile("d", "type", "ave running cdof 0.5"),
          "f_a[2][3]"),
      melt_with("LayersInChangingTiltedBox",
                kTilted + std::string(kBarostat) +
                    profile("a", "bin/2d x lower 0.25 y lower 0.5 units reduced")),
      melt_with("LayersThatFollowTheBox", kBarostat + profile("a", "bin/1d y lower 1.1 units box")),
      melt_with("Shells", profile("a", "bin/sphere 1 2 3 0.5 2.4 3 pbc yes units box") +
                              profile("b", "bin/sphere 3 2 2 1 3 2 discard no units box") +
                              profile("c", "bin/cylinder y lower 2 1 1 0.3 2.4 2 units box")),
      melt_with("DumpsOfSomeFields",
                kBarostat + dumped("x", 7, "type xu yu zu") + dumped("v", 5, "vx") +
                    dumped("f", 20, "mass fz") + dumped("none", 3, "type") +
                    dumped("each", 25, "xu", "*"),
                "c_flux[1]"),
      melt_with("DumpsOfWrappedAtoms",
                kFixedSchedule + dumped("x", 1, "x ys iz") +
                    "dump plain all atom 9 output/plain\n"
                    "dump_modify plain sort id format line '%d %d %.17g %.17g %.17g'"),
  };
}

// These have no device form, and must fetch the atoms.
std::vector<RunCase> on_host() {
  std::vector<RunCase> cases = {
      melt_with("AveragedOrigins", "compute msd all msd average yes", "c_msd[*]"),
      melt_with("DisplacementOfFewerAtoms",
                "region anywhere block INF INF INF INF INF INF\n"
                "fix dry all evaporate 13 1 anywhere 55\ncompute msd all msd",
                "c_msd[*]"),
      melt_with("ReplacedColumn", "compute r all reduce max vx c_ke replace 2 1", "c_r[*]"),
      melt_with(
          "BiasedStress",
          "compute t all temp/com\ncompute s all stress/atom t\ncompute f all heat/flux ke pe s",
          "c_f[*] c_flux[*]"),
      melt_with("ChunksKeptFromTheStart",
                profile("a", "bin/1d x lower 1.3 units box nchunk once ids once") +
                    profile("b", "bin/1d y lower 1.3 units box")),
  };
  for (RunCase& run_case : cases) run_case.check = {};
  return cases;
}

const OnlyIf kFewerAtoms(!kSinceJuly2025, "*/DisplacementOfFewerAtoms_*",
                         "compute msd of lost atoms");
const OneRankOnly kEvaporation("*/DisplacementOfFewerAtoms_*", "atoms are picked by their place");

INSTANTIATE_TEST_SUITE_P(Samples, Trajectory, in_both_precisions(in_any_precision()), run_name);
INSTANTIATE_TEST_SUITE_P(ExactSamples, Trajectory, in_double(on_both_layouts(exact())), run_name);
INSTANTIATE_TEST_SUITE_P(HostSamples, Trajectory, in_double(on_host()), run_name);

using Advice = DeviceTest;
using testing::ContainsRegex;

TEST_F(Advice, ListsEveryObstacleAndTheTimeOfTransfers) {
  Simulation simulation(gpu_arguments(Precision::kMixed));
  simulation.execute(
      small_melt() +
      "variable size equal 1+0*temp\npair_style hybrid/scaled v_size lj/cut/opt 2.5\n"
      "pair_coeff * * lj/cut/opt 1 1\nrun 5");
  EXPECT_THAT(
      simulation.log(),
      ContainsRegex("would be resident without\n  pair_style hybrid/scaled with lj/cut/opt\n"
                    "  pair_style hybrid/scaled with variable size\nTransfers took [0-9]"));
}

TEST_F(Advice, NamesWhatFetchesTheAtomsOfResidentRun) {
  Simulation simulation(gpu_arguments(Precision::kMixed));
  simulation.execute(small_melt() + coordination_on_cpu("2") +
                     "fix mean all ave/atom 5 1 5 c_near\nrun 20");
  EXPECT_THAT(simulation.log(), ContainsRegex("fix mean ave/atom +4 .*to the host on 4 steps"));
}

}  // namespace
}  // namespace tessera::test
