// The granular pair styles and walls, and the history of their contacts.

#include <gmock/gmock.h>

#include <cstring>

#include "atom.h"
#include "lammps.h"
#include "pair.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const char* const kSpheres = "atom_style sphere\n";
const char* const kOpenBox = "atom_style sphere\nboundary f f f\n";

const char* const kSettings = R"(
    comm_modify vel yes
    neighbor 0.1 bin
    neigh_modify every 1 delay 0 check yes
    timestep 0.002
    compute spin all erotate/sphere
    compute stress all stress/atom NULL pair
)";

// Of unlike sizes, pressed together, shaking and spinning, and all drifting through the box.
std::string shaken(const std::string& drift = "2 1.5 1") {
  return R"(
      group odd id 1:10000:2
      set group odd type 2
      variable size atom 1.02+0.05*sin(7*id)
      variable turn atom 2*sin(id)
      variable tumble atom cos(2*id)
      set group all diameter v_size
      set group all density 1.9
      set group all omega v_turn v_tumble v_turn
      velocity all create 0.2 61 loop geom
      velocity all set )" +
         drift + " sum yes units box" + kSettings;
}

// 108 grains.
std::string packing(const std::string& style = kSpheres, const std::string& box_keywords = "") {
  return style + "lattice fcc 1.414\nregion cells block 0 3 0 3 0 3\ncreate_box 2 cells " +
         box_keywords + "\ncreate_atoms 1 box\n" + shaken();
}

// Of about the same size, with room around it.
std::string heap(const std::string& shape = "block -2 2 -2 2 -2 2") {
  return kOpenBox +
         ("lattice fcc 1.414\nregion room block -3 3 -3 3 -3 3\ncreate_box 2 room\n"
          "region heap " +
          shape + " units box\ncreate_atoms 1 region heap\n") +
         shaken("0 0 0");
}

std::string classic(const std::string& style = "hooke/history", const std::string& more = "") {
  return "pair_style gran/" + style + " 2000 NULL 5 NULL 0.4 1 " + more + "\npair_coeff * *\n";
}

std::string granular(const std::string& model) {
  return "pair_style granular\npair_coeff * * " + model + "\n";
}

const char* const kMindlin =
    "hertz/material 8000 0.5 0.3 tangential mindlin NULL 0.7 0.4 damping tsuji";
const char* const kSticky =
    "jkr 8000 4 0.3 1.5 tangential mindlin_rescale NULL 0.7 0.4 rolling sds 300 2 0.2 twisting "
    "marshall";
const char* const kMd = "fix md all nve/sphere\n";

// The CPU reverses a rolling or twisting spring whenever the two grains change places in its list.
// A rebuild also makes it forget a contact that holds only because a grain swells in that step.
const char* const kNoCpuRebuild = "neighbor 1.2 bin\n";

std::string output() {
  return full_output("c_spin", "omegax omegay omegaz tqx tqy tqz c_stress[*]");
}
std::string run(int steps = 50) { return output() + "run " + std::to_string(steps); }

RunCase packed(const std::string& name, const std::string& pair, const std::string& more = "",
               const std::string& obstacle = "") {
  return {name, {packing(), pair, kMd, more, run()}, obstacle};
}

RunCase turning(const std::string& name, const std::string& pair) {
  return {name, {packing(), pair, kMd, kNoCpuRebuild, run()}};
}

std::vector<RunCase> models() {
  return {
      packed("Hooke", classic("hooke")),
      packed("HookeHistory", classic()),
      packed("HertzHistory", classic("hertz/history", "limit_damping")),
      packed("Mindlin", granular(kMindlin)),
      packed("NoHistory",
             granular("hooke 2000 3 tangential linear_nohistory 0.5 0.4 damping velocity")),
      packed("LinearHistory", granular("hooke 2000 0.6 tangential linear_history 900 0.5 0.4 "
                                       "damping coeff_restitution limit_damping")),
      packed("Dmt", granular("dmt 8000 4 0.3 0.2 tangential mindlin/force NULL 0.7 0.4")),
      packed("Rescaled", granular("hertz 6000 3 tangential mindlin_rescale/force 5000 0.7 0.4 "
                                  "damping mass_velocity")),
      turning("Jkr", granular(kSticky)),
      turning("ModelForEachPair",
              granular(kMindlin) + "pair_coeff 2 2 " + kSticky +
                  "\npair_coeff 1 2 hooke 2000 3 tangential linear_history 900 0.5 0.4 twisting "
                  "sds 50 0.5 0.05"),
      turning("Synchronized",
              granular("hertz 6000 3 tangential mindlin 5000 0.7 0.4 rolling sds 300 2 0.2 " +
                       since_2026("the device's synchronized_verlet", "synchronized_verlet"))),
      packed("MixedModels",
             "pair_style granular\npair_coeff 1 1 " + std::string(kMindlin) +
                 "\npair_coeff 2 2 hertz/material 5000 0.7 0.2 tangential mindlin NULL 1 0.2 "
                 "damping tsuji"),
  };
}

std::vector<RunCase> scripts() {
  const std::string bodies = "atom_style hybrid sphere bond\n";
  const std::string cells_as_molecules =
      "variable cell atom floor((id+3)/4)\nset group all mol v_cell\n";
  return {
      {"NewtonOff", {"newton off\n" + packing(), classic(), kMd, run()}},
      packed("Tilted", classic(), "change_box all triclinic xy final 0.15 yz final -0.1 remap"),
      {"TwoDimensions",
       {"dimension 2\n" + std::string(kSpheres) +
            "lattice hex 1.15\nregion cells block 0 8 0 5 -0.5 0.5\ncreate_box 2 cells\n"
            "create_atoms 1 box\n" +
            shaken("2 1 0"),
        classic("hertz/history"), kMd, "fix flat all enforce2d", run()}},
      {"Frozen",
       {heap(), classic(), "region floor block INF INF INF INF INF -1 units box",
        "group base region floor\ngroup free subtract all base\nvelocity base set 0 0 0",
        "neigh_modify exclude group base base\nfix hold base freeze\nfix md free nve/sphere",
        "fix fall all gravity 5 vector 0 0 -1", run()}},
      {"OneLargeGrain",
       {kSpheres, "lattice fcc 1.414", "region cells block 0 10 0 10 0 10", "create_box 2 cells",
        "region shell sphere 7 7 7 4.5 units box", "create_atoms 1 region shell",
        "region core sphere 7 7 7 3.97 units box", "delete_atoms region core",
        "create_atoms 1 single 7 7 7 units box", shaken(),
        "set region core diameter 7.05\nset region core density 1",
        "displace_atoms all move 6 0 6 units box\nneighbor 0.1 multi\ncomm_modify mode multi",
        classic(), kMd, run()}},
      {"SeveralRuns",
       {packing(), classic(), kMd, run(20), "run 15 pre no post no",
        "group gone id 5:100:9\ndelete_atoms group gone compress no\ntimestep 0.001", "run 15"}},
      packed("Travelling", classic(), "velocity all set 30 -20 10 sum yes units box"),
      // The list overflows while some contacts are under way.
      {"Collapse",
       {heap(), "set group odd diameter 0.7", classic(), kMd,
        "variable x atom -2*x\nvariable y atom -2*y",
        "velocity all set v_x v_y 0 sum yes units box", run()}},
      {"Swelling",
       {packing("atom_style sphere 1\n"), classic(), kMd, "variable wide equal 1.02+0.2*step*dt",
        "fix swell odd adapt 5 atom diameter v_wide", kNoCpuRebuild, run()},
       "adapt"},
      {"Powder",
       {"units si\natom_style sphere\nlattice fcc 1.4142e-7\nregion cells block 0 3 0 3 0 3",
        "create_box 1 cells\ncreate_atoms 1 box", kSettings,
        "variable size atom 1.002e-7+4e-10*sin(7*id)\nset group all diameter v_size",
        "set group all density 2500\nvelocity all create 3e5 61 loop geom",
        "neighbor 2e-8 bin\ntimestep 1e-12",
        granular("jkr 7e10 1e17 0.3 0.05 tangential mindlin NULL 0.7 0.4"), kMd, run()}},
      packed("ChangingTimeStep", classic(), "fix pace all dt/reset 7 NULL 0.002 0.006 units box"),
      packed("FixedSchedule", classic(), kFixedSchedule),
      packed("HostRebuilds", classic(), "fix even all balance 15 0.9 shift xy 5 1.01"),
      packed("HostFix", classic(), "fix drag all viscous/nonlinear 0.01 0.01", "viscous/nonlinear"),
      packed("Compressed", classic(), "fix squeeze all deform 1 x erate -0.2 remap x"),
      packed("Sheared", classic(),
             "change_box all triclinic\nfix shear all deform 1 xy erate 0.5 remap v"),
      packed("Overlay",
             "pair_style hybrid/overlay gran/hooke/history 2000 NULL 5 NULL 0.4 1 soft 1.3\n"
             "pair_coeff * * gran/hooke/history\npair_coeff * * soft 3"),
      packed("SomeTypePairs",
             "pair_style hybrid gran/hooke 2000 NULL 5 NULL 0.4 1 granular soft 1.3\n"
             "pair_coeff 1 1 gran/hooke\npair_coeff 2 2 soft 9\npair_coeff 1 2 granular " +
                 std::string(kMindlin)),
      {"SpecialWeights",
       {packing(bodies, "bond/types 1 extra/bond/per/atom 12 extra/special/per/atom 200"),
        "mass * 1\nbond_style zero\nbond_coeff *\nspecial_bonds lj 0 1 1", classic(),
        "create_bonds many odd odd 1 0.9 1.1\nspecial_bonds lj 0.5 1 1", kMd, run()}},
      {"RigidBodies",
       {packing(bodies), "mass * 1", cells_as_molecules, classic(),
        "neigh_modify exclude molecule/intra all\ncomm_modify cutoff 4",
        "fix md all rigid/small molecule\ncompute_modify thermo_temp extra/dof -500", run()}},
      {"Evaporation",
       {packing(), classic(), kMd, "fix out all evaporate 10 3 cells 7",
        "compute_modify thermo_temp dynamic/dof yes", run()}},
      {"LostGrains",
       {heap(), classic(), kMd, "velocity all set 25 0 0 sum yes units box", output(),
        "thermo_modify lost ignore\nrun 50"}},
      {"Minimized",
       {packing(), classic(), output(), "min_style quickmin\nminimize 0 0 20 20"},
       "minimization"},
      {"Heat",
       {packing(), "fix own all property/atom temperature heatflow ghost yes",
        "set group all temperature 1\nset group odd temperature 2",
        granular(kMindlin + std::string(" heat area 0.1")), kMd, run()},
       "the heat model area"},
      // Without damping, since a ghost's velocity is half a step old on the CPU.
      {"ContactsOnHost",
       {packing(), "pair_style gran/hooke/history 2000 NULL 0 NULL 0.4 0\npair_coeff * *", kMd,
        "compute each all pair/local force p4 cutoff radius\ncompute touching all contact/atom",
        "compute sums all reduce sum c_each[1] c_each[2] inputs local",
        "compute contacts all reduce sum c_touching",
        "compute fabric all fabric radius force/tangential",
        thermo_output("c_sums[*] c_contacts c_fabric[*]") + "run 50"}},
  };
}

std::string wall_spring() {
  return only_if(kSinceJuly2025, "a wall's hooke/history that does not stiffen with the overlap",
                 "hooke/history 2000 NULL 5 NULL 0.4 1 ",
                 "granular hooke 2000 5 tangential linear_history 570 0.5 0.4 ");
}

std::vector<RunCase> walls() {
  const std::string spring = wall_spring();
  const std::string mindlin = "granular " + std::string(kMindlin) + " ";
  const auto planes = [](const std::string& name, const std::string& wall,
                         const std::string& obstacle = "") {
    return RunCase{name,
                   {heap(), classic(), kMd, "fix wall all wall/gran " + wall, run(30), "run 20"},
                   obstacle};
  };
  const auto region = [&](const std::string& name, const std::string& grains,
                          const std::string& shape, const std::string& obstacle = "") {
    return RunCase{name,
                   {heap(grains), classic(), kMd,
                    "variable angle equal 0.5*step*dt\nvariable shift equal 0.3*step*dt",
                    "region wall " + shape + " units box",
                    "fix wall all wall/gran/region " + mindlin + "region wall", run(30), "run 20"},
                   obstacle};
  };
  const std::string cube = "block -2 2 -2 2 -2 2";
  return {
      planes("Planes", spring + "zplane -1.9 1.9"),
      planes("ShearingPlane", "hooke 2000 NULL 5 NULL 0.4 1 xplane NULL 1.9 shear y 2"),
      planes("WigglingPlanes", mindlin + "yplane -1.9 1.9 wiggle y 0.02 0.08"),
      planes("StickyPlanes", "granular " + std::string(kSticky) + " zplane -1.9 1.9"),
      planes("ListedContacts", spring + "zplane -1.9 1.9 contacts", "contacts"),
      region("TurningBlock", cube, "block -1.9 1.9 -1.9 1.9 -1.9 1.9 rotate v_angle 0 0 0 1 2 0"),
      region("Prism", cube, "prism -1.95 1.9 -1.9 1.9 -1.9 1.9 0.05 0 0"),
      region("MovingCylinder", cube, "cylinder x 0 0 2.48 -1.9 1.9 move v_shift v_shift NULL"),
      region("Sphere", "sphere 0 0 0 2.1", "sphere 0 0 0 2.46"),
      region("Cone", cube, "cone z 0 0 2.45 2.6 -1.9 1.9"),
      region("HalfSpace", cube, "plane 0 0 -1.9 0.02 0 1"),
      region("OutsideSphere", cube, "sphere 0 0 4.85 3 side out"),
      region("OutsideCylinder", cube, "cylinder y 0 4.85 3 -0.6 0.6 side out"),
      region("OpenBlock", cube, "block -1.9 1.9 -1.9 1.9 -1.9 1.9 open 6", "open block"),
      {"RigidBodies",
       {"atom_style hybrid sphere bond\n" + heap().substr(std::strlen(kSpheres)), "mass * 1",
        "variable layer atom 10+floor(1.414*z+0.1)\nset group all mol v_layer", classic(),
        "neigh_modify exclude molecule/intra all\nfix md all rigid molecule",
        "compute_modify thermo_temp extra/dof -500",
        "fix wall all wall/gran " + spring + "zplane -1.9 1.9", run()}},
      {"Pouring",
       {"atom_style sphere\nboundary p p fm\nregion room block 0 5 0 5 0 4\ncreate_box 1 room",
        kSettings, classic(), kMd, "fix fall all gravity 200 vector 0 0 -1",
        "fix wall all wall/gran " + spring + "zplane 0 NULL", "region inlet block 0 5 0 5 0.7 1.7",
        "fix in all pour 30 1 17 region inlet vol 0.3 50 diam range 0.7 1", run(150)}},
  };
}

INSTANTIATE_TEST_SUITE_P(ContactModels, Trajectory, in_both_precisions(models()), run_name);
INSTANTIATE_TEST_SUITE_P(Grains, Trajectory, in_both_precisions(scripts()), run_name);
INSTANTIATE_TEST_SUITE_P(GranularWalls, Trajectory, in_both_precisions(walls()), run_name);

const OnlyInLammpsOf kNonlinearDrag(2026, "Grains/*/HostFix_*", "fix viscous/nonlinear");

// A restart file names the history by a count of all the pair styles that the process has made.
struct PairCount : LAMMPS_NS::Pair {
  static void reset() { instance_total = 0; }
};

Snapshot motion_of(const Simulation& simulation) {
  const LAMMPS_NS::Atom& atom = *simulation.lammps()->atom;
  return {{"velocity", per_atom_quantity(simulation, atom.v, 3)},
          {"spin", per_atom_quantity(simulation, atom.omega, 3)}};
}

using GrainRestarts = DeviceTest;

// Three legs, of which the first and the last are on the CPU. That mixes up the history if atoms
// change ranks in write_restart, so a run of no steps settles them first.
Snapshot relay(const std::string& forces, const std::vector<std::string>& middle_arguments) {
  const auto leg = [&](const std::vector<std::string>& arguments, const std::string& start,
                       const std::string& steps) {
    PairCount::reset();
    Simulation simulation(arguments);
    simulation.execute("newton off\n" + start + forces + kMd + steps);
    wait_for_all_ranks();
    return motion_of(simulation);
  };
  const auto from = [](const std::string& file) { return "read_restart " + file + kSettings; };
  leg({}, heap(), "run 20\nrun 0\nwrite_restart first.restart");
  leg(middle_arguments, from("first.restart"),
      "restart 35 during.*\nrun 20\nrun 0\nwrite_restart second.restart");
  Snapshot last = leg({}, from("second.restart"), "run 20");
  for (const auto& [name, quantity] : leg({}, from("during.35"), "run 20"))
    last[name + " after a restart file inside the run"] = quantity;
  return last;
}

void expect_same_relay(const std::string& forces) {
  expect_close(relay(forces, resident_arguments(Precision::kDouble)), relay(forces, {}),
               kDoubleTolerance);
}

TEST_F(GrainRestarts, CarryTheHistoryBothWays) {
  const std::string spring = " " + wall_spring();
  const std::string walls = "fix floor all wall/gran" + spring + "zplane -1.9 1.9\n" +
                            "region wall block -1.9 1.9 -1.9 1.9 -4 4 units box\n" +
                            "fix sides all wall/gran/region" + spring + "region wall\n";
  expect_same_relay(classic() + walls);
  expect_same_relay(granular("hertz 6000 3 tangential mindlin_rescale 5000 0.7 0.4") + walls);
}

const OneRankOnly kCpuOrder("GrainRestarts.CarryRollingAndTwistingSprings",
                            "the CPU reverses these springs in pairs that change places");

TEST_F(GrainRestarts, CarryRollingAndTwistingSprings) {
  expect_same_relay(granular(kSticky) + "atom_modify sort 0 0\n");
}

using Grains = DeviceTest;

// No rebuild, migration or set-up may show in the results.
TEST_F(Grains, RollingAndTwistingSpringsSurviveRebuilds) {
  const std::string script = packing() + granular(kSticky) + kMd;
  Simulation cpu, gpu(resident_arguments(Precision::kDouble));
  cpu.execute(script + kNoCpuRebuild + "run 50");
  gpu.execute(script +
              "fix even all balance 15 0.9 shift xy 5 1.01\natom_modify sort 10 1\nrun 50");
  expect_close(motion_of(gpu), motion_of(cpu), kDoubleTolerance);
}

TEST_F(Grains, VerificationLeavesTheHistoryAlone) {
  const std::string script =
      packing() + granular("hertz 6000 3 tangential mindlin_rescale 5000 0.7 0.4") + kMd + "run 30";
  std::vector<std::string> arguments = gpu_arguments(Precision::kDouble);
  arguments.insert(arguments.end(), {"verify", "10"});
  Simulation cpu, gpu(arguments);
  cpu.execute(script);
  gpu.execute(script);
  expect_close(motion_of(gpu), motion_of(cpu), kDoubleTolerance);
  EXPECT_THAT(gpu.log_lines("Tessera verify"),
              testing::AllOf(testing::SizeIs(3),
                             testing::Each(testing::ContainsRegex("force ...e-1[3-9]"))));
}

}  // namespace
}  // namespace tessera::test
