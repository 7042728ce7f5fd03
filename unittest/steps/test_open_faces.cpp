// Boxes that are shrink-wrapped, or that atoms leave, without rebuilds on the host.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

using testing::HasSubstr, testing::Not;

const char* const kUp = "velocity all set NULL NULL 3 sum yes units box\n";
const char* const kLeak = "thermo_modify lost ignore lost/bond ignore\n";
const char* const kTilt =
    "change_box all triclinic xy final 1 xz final -0.7 yz final 0.5 remap units box\n";
const char* const kBox = "nbuild xlo xhi ylo yhi zlo zhi ";

// The atoms are written only at the end, since several ranks would bring them to the host at every
// rebuild for the sake of a dump.
const char* const kFinalDump =
    "write_dump all custom output/final id xu yu zu vx vy vz modify sort id format float %.15g";

void expect_on_device(const Simulation& simulation) {
  EXPECT_THAT(simulation.log(), Not(HasSubstr("rebuilds for")));
}

RunCase on_device(const std::string& name, const std::string& boundary, const std::string& system,
                  const std::string& columns = "", const std::string& runs = "run 40") {
  return {name,
          {"boundary " + boundary, system, thermo_output(kBox + columns), runs, kFinalDump},
          "",
          expect_on_device};
}

RunCase on_host(const std::string& cause, RunCase run_case) {
  run_case.check = [cause](const Simulation& simulation) {
    const std::string log = simulation.log();
    if (log.find("Tessera step: resident") == std::string::npos) return;
    EXPECT_THAT(log, HasSubstr("rebuilds for " + cause));
  };
  return run_case;
}

RunCase leaking(const std::string& name, const std::string& boundary, const std::string& system,
                const std::string& columns = "") {
  RunCase run_case = on_device(name, boundary, system, columns, kLeak + std::string("run 45"));
  run_case.check = [](const Simulation& simulation) {
    expect_on_device(simulation);
    const std::vector<double> atoms = read_transcript(simulation).at("thermo Atoms").values;
    EXPECT_LT(atoms.back(), atoms.front());
  };
  return run_case;
}

std::string bodies(const std::string& style) {
  return "atom_modify map array\n" + small_melt() + kUp +
         "unfix md\nvariable pair atom floor((id+1)/2)\ncomm_modify cutoff 5\nfix md all " + style +
         "\n";
}

std::vector<RunCase> shrink_wrapped() {
  const std::string melt = small_melt();
  const std::string two_runs = "run 25\nrun 20 pre no";
  const std::string barostat = "unfix md\nfix md all npt temp 2 2 0.2 x 1 1 1 y 2 2 1";
  return {
      on_device("EveryKindOfFace", "sm ms fs", melt + kUp + "change_box all x delta 0 0.2", "",
                two_runs),
      on_device("Tilted", "p p s", melt + kTilt + kUp),
      on_device("Flat", "s m p", disks()),
      on_device("Empty", "s s s", melt + kFixedSchedule + "delete_atoms group all"),
      // The box grows a hundredfold.
      on_device("AtomFliesAway", "p p s", "processors * * 1\n" + melt + "set atom 144 vz 2500"),
      on_device("Barostat", "p p s", melt + barostat, "f_md"),
      on_device("Berendsen", "p p m", melt + "fix press all press/berendsen x 1 1 2"),
      on_device("Stretched", "p s s", melt + "fix pull all deform 1 x erate 0.5"),
      on_device("StretchedWithNoPeriod", "f s s",
                melt + "change_box all x delta -1 1\nfix pull all deform 1 x erate 0.5"),
      on_device("TiltedBodies", "p p s", bodies("rigid/small custom v_pair") + kTilt),
      on_device("BodiesUnderBarostat", "p p s",
                bodies("rigid/nph custom v_pair x 1 1 2") + kFixedSchedule),
      on_host("tilted open faces",
              on_device("SlantedFaces", "s s p",
                        melt + "change_box all triclinic xy final 1e-4 units box")),
  };
}

std::vector<RunCase> lost_atoms() {
  const std::string melt = small_melt() + kUp;
  const std::string molecules = chains(2, 2, 3) +
                                "kspace_modify slab 3\nvelocity all set NULL NULL 0.05 sum yes "
                                "units box\n";
  RunCase beside_host_fix = leaking("BesideHostFix", "p p f", melt + "fix pull all spring/rg 1 2");
  beside_host_fix.obstacle = "on the host: fix pull";
  return {
      leaking("Plain", "f p f", melt),
      leaking("Tilted", "p p f", melt + kTilt),
      leaking("OppositeAWrappedFace", "p p sf", melt),
      leaking("Everything", "p p f", melt + "velocity all set NULL NULL 40 units box"),
      leaking("WithTheirSprings", "p p f",
              melt + kTwoGroups +
                  "fix self odd spring/self 2\ncompute moved even vacf\n"
                  "fix bath even langevin 0 0 1 5 zero yes",
              "f_self c_moved[4]"),
      leaking("UnderBarostat", "p p f", melt + "unfix md\nfix md all npt temp 4 4 0.2 x 1 1 1",
              "f_md"),
      leaking("ChargedChains", "p p f", molecules),
      beside_host_fix,
      on_host("lost atoms",
              leaking("InAFlow", "p p f", melt + "fix shear all deform 1 x erate 0.1 remap v")),
  };
}

// With the schedule free, the box is not the CPU's, but the atoms' motion is.
std::vector<RunCase> free_schedule() {
  const std::string output =
      "variable tight equal "
      "abs(bound(all,zmax)-zhi)<0.31&&abs(bound(all,zmin)-zlo)<0.31\n" +
      coordination_on_cpu("1.4") +
      "compute most all reduce max c_near\n"
      "thermo_style custom step pe ke v_tight c_most\nthermo_modify format float %.15g\n";
  return {
      // The atom is out of the others' range, so the step on which it goes does not matter.
      {"AtomLeavesAlone",
       {"boundary p p f", small_melt(),
        "change_box all z delta -1 5 units box\nset atom 9 z 9 vz 20",
        "thermo_style custom step atoms pe ke\nthermo_modify format float %.15g", kLeak,
        "thermo 30\nrun 60"},
       "",
       expect_on_device},
      {"RareOutput",
       {"boundary s p s", small_melt(), kUp, output, "thermo 30\nrun 60"},
       "",
       expect_on_device},
      {"GhostsOnEveryStep",
       {"boundary p p s", small_melt(), kUp, output, "thermo 1\nrun 40"},
       "",
       expect_on_device},
  };
}

INSTANTIATE_TEST_SUITE_P(ShrinkWrap, Trajectory, in_double(shrink_wrapped()), run_name);
INSTANTIATE_TEST_SUITE_P(LostAtoms, Trajectory, in_double(lost_atoms()), run_name);
INSTANTIATE_TEST_SUITE_P(FreeSchedule, Trajectory,
                         testing::Combine(testing::ValuesIn(free_schedule()),
                                          testing::Values(Precision::kMixed)),
                         run_name);

}  // namespace
}  // namespace tessera::test
