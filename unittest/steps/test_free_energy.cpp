// Compute fep, fix adapt and fix adapt/fep.

#include <gmock/gmock.h>

#include "library.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/paths.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

// The ends of the chains are the solute.
std::string soft_chains() {
  return chains(2, 2, 2) + R"(
      pair_style lj/cut/coul/long/soft 2 0.5 10 6.0
      pair_coeff * * 0.1 2.0 1.0
      pair_coeff 1 * 0.12 2.2 0.6
      pair_modify tail yes
      variable lambda equal ramp(0.6,0.3)
      variable charge equal 0.6*v_lambda
      variable step equal 0.05
      compute both all fep 600 pair lj/cut/coul/long/soft lambda 1 * v_step atom charge 1 v_step )"
                           "atom charge 1*2 v_step tail yes volume yes\n";
}

const char* const kLambdaWindows =
    "fix windows all adapt/fep 4 pair lj/cut/coul/long/soft lambda 1 * v_lambda "
    "atom charge 1 v_charge after yes";

// Each value gets a column of its own, and so its own scale.
std::string sampled(const std::string& values) {
  return "\nfix samples all ave/time 2 1 2 " + values + " file output/samples format \" %.17g\"";
}

std::string run_with_atoms(int steps) {
  return thermo_output() + R"(
      dump atoms all custom 3 output/atoms id xu yu zu fx fy fz q
      dump_modify atoms sort id format float %.17g
      run )" +
         std::to_string(steps);
}

const char* const kTwoIons = R"(
    units real
    atom_style charge
    region space block 0 20 0 20 0 20
    create_box 2 space
    create_atoms 1 single 5.1 4.8 5.3
    create_atoms 2 single 13.2 12.1 14.4
    mass * 20
    set type 1 charge 0.1
    set type 2 charge -0.1
    pair_style coul/long 6
    pair_coeff * *
    pair_modify table 0
    kspace_style pppm 1e-4
    kspace_modify mesh 16 16 16 gewald 0.3
    fix md all nve
    variable up equal 1
    variable down equal -1)";

std::string copper() {
  return R"(
      units metal
      lattice fcc 3.6
      region cells block 0 2 0 2 0 3
      create_box 1 cells
      create_atoms 1 box
      displace_atoms all random 0.1 0.1 0.1 71 units box
      pair_style eam
      pair_coeff 1 1 ")" +
         (lammps_source() / "potentials/Cu_u3.eam").string() + R"("
      velocity all create 900 72 loop geom
      neigh_modify delay 0
      fix md all nve)";
}

const char* const kEllipsoids = R"(
    atom_style ellipsoid
    lattice sc 0.2
    region cells block 0 3 0 3 0 3
    create_box 1 cells
    create_atoms 1 box
    set type 1 mass 1 shape 1 1 1.5 quat/random 73
    pair_style hybrid/overlay gayberne 1 1 2 3.0 lj/cut 2.5
    pair_coeff * * gayberne 1 1 1 1 0.4 1 1 0.4
    pair_coeff * * lj/cut 0.3 1.0
    velocity all create 1 74 loop geom
    neigh_modify delay 0
    fix md all nve/asphere
    compute spin all erotate/asphere)";

// The Ewald and Morse soft cores, shifted, with two ions in one place and two others almost.
const char* const kOverlappingSoftCores =
    R"(
    create_atoms 1 single 3 3 3 units box
    create_atoms 2 single 3 3 3 units box
    create_atoms 1 single 9 3 9 units box
    create_atoms 2 single 9.001 3 9 units box
    set type 1 charge 1
    set type 2 charge -1
    pair_style hybrid/overlay lj/cut/coul/long/soft 2 0.5 10 5.0 lj/class2/coul/long/soft 1 0.5 10 4 5.0 )"
    R"(lj/charmm/coul/long/soft 2 0.5 10 4 4.5 5.0 morse/soft 2 0.9 4
    pair_coeff * * lj/cut/coul/long/soft 0.1 2.5 0.4
    pair_coeff * * lj/class2/coul/long/soft 0.1 2.8 0.3
    pair_coeff * * lj/charmm/coul/long/soft 0.1 2.5 0.5
    pair_coeff * * morse/soft 0.2 1.0 2.5 0.5
    pair_modify shift yes neigh/trim no)";

std::vector<RunCase> resident_cases() {
  return {
      {"OverlappingSoftCores", {salt(2, 2, 2), kOverlappingSoftCores, run_with_atoms(1)}},
      {"Windows",
       {soft_chains(), kLambdaWindows, "variable shrinking equal -0.2*v_lambda",
        "compute size all fep 600 pair lj/cut/coul/long/soft sigma 2 3 v_shrinking",
        sampled("c_both[*] c_size[1]"), run_with_atoms(14)}},
      // Here the barostat's tail pressure changes in the middle of a step.
      {"WindowsUnderBarostat",
       {soft_chains(), kLambdaWindows, "unfix md\nfix md all npt temp 600 600 50 iso 1 1 200",
        sampled("c_both[*]"), thermo_output(), "run 10"}},
      {"ChargesOutgrowTheMesh",
       {kTwoIons, "compute grow all fep 3e5 atom charge 1 v_up atom charge 2 v_down",
        sampled("c_grow[1]"), thermo_output(), "run 3"}},
  };
}

std::vector<RunCase> cases_in_double() {
  const std::string brief = thermo_output() + "run 5";
  return {
      // The second fix overwrites the first on every third step.
      {"ScaledHybridWithTwoFixes",
       {chains(2, 2, 2), R"(
            pair_style hybrid/scaled 0.8 lj/cut/soft 1 0.5 6.0 1.0 coul/long 6.0
            pair_coeff * * lj/cut/soft 0.1 2.0 0.7
            pair_coeff * * coul/long
            pair_modify table 0
            group ends type 1
            variable half equal 0.5
            variable fade equal ramp(0.9,0.6)
            variable step equal 0.05
            fix steady all adapt/fep 1 pair lj/cut/soft lambda 1 * v_half
            compute core all fep 600 pair lj/cut/soft lambda 1 * v_step
            compute ends ends fep 600 atom charge * v_step)",
        ("fix fade ends adapt 3 pair lj/cut/soft lambda 1 * v_fade bond harmonic k 1 v_fade "
         "atom charge v_fade kspace v_fade scale yes reset yes"),
        sampled("c_core[1] c_ends[1]"), run_with_atoms(8), "unfix fade\nrun 2"}},
      // A skin that the step outruns makes the device halt and replay steps.
      {"ChangesBetweenHalts",
       {melt(3, 3, 3), "neighbor 0.03 bin\nvariable depth equal ramp(1,0.5)",
        "fix fade all adapt 5 pair lj/cut epsilon * * v_depth", thermo_output(), "run 20"}},
      {"EmbeddedAtoms",
       {copper(), "variable fade equal ramp(1,0.8)\nvariable step equal 0.01",
        "fix fade all adapt 3 pair eam scale 1 1 v_fade",
        "compute more all fep 900 pair eam scale 1 1 v_step", sampled("c_more[1]"), thermo_output(),
        "run 7"}},
      {"DeltaFromAtoms",
       {melt(2, 2, 3), "variable step equal 0.01*xcm(all,x)",
        "compute more all fep 1 pair lj/cut sigma 1 * v_step", sampled("c_more[1]"), brief}},
      {"VariableOfTheState",
       {melt(2, 2, 3), "variable depth equal 1+0.01*xcm(all,x)",
        "fix fade all adapt/fep 2 pair lj/cut epsilon * * v_depth", brief},
       "fix fade adapt/fep with variable depth"},
      {"MovingCutoff",
       {melt(2, 2, 3), "pair_style lj/expand 2.0\npair_coeff * * 1 0.8 0.1",
        "variable core equal ramp(0.1,0.2)\nvariable step equal 0.02",
        "fix grow all adapt 1 pair lj/expand delta * * v_core",
        "compute more all fep 1 pair lj/expand delta 1 1 v_step", sampled("c_more[1]"), brief},
       "fix grow adapt with delta"},
  };
}

INSTANTIATE_TEST_SUITE_P(FreeEnergy, Trajectory, in_both_precisions(resident_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(FreeEnergyOptions, Trajectory,
                         in_double(on_both_layouts(cases_in_double())), run_name);

using FreeEnergy = DeviceTest;

// On the CPU each sample adds to the torques, so the reference takes none.
TEST_F(FreeEnergy, SamplesLeaveTorquesAlone) {
  const auto spin_after = [](Simulation& simulation, const std::string& sampling) {
    simulation.execute(kEllipsoids + sampling + thermo_output("c_spin") + "run 5");
    return lammps_eval(simulation.lammps(), "c_spin");
  };
  Simulation cpu;
  const double expected = spin_after(cpu, "");
  for (const Variant& variant : usual_variants(Precision::kDouble)) {
    GpuSimulation gpu(variant);
    EXPECT_NEAR(spin_after(gpu, R"(
        variable step equal 0.1
        compute more all fep 1 pair lj/cut epsilon 1 1 v_step
        fix samples all ave/time 2 1 2 c_more[1])"),
                expected, 1e-8 * expected);
    gpu.expect_step_mode();
  }
}

const OneRankOnly kWaits("FreeEnergy.ASampleCosts*", "the host waits for each halo that it sends");

TEST_F(FreeEnergy, ASampleCostsOneEvaluationAndOneWait) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(soft_chains() + R"(
      neigh_modify every 1000 check no
      variable steady equal 0.5
      fix hold all adapt 1 pair lj/cut/coul/long/soft lambda 1 * v_steady
      fix samples all ave/time 2 1 2 c_both[1]
      run 6
      run 6)");
  const auto calls_in = [&](const char* run) {
    gpu.execute(run);
    std::map<std::string, int> calls;
    for (const std::string row :
         {"trial energies", "waits by the host", "upload", "download", "pair list"}) {
      calls[row] = std::stoi(gpu.log_lines(row).back().substr(row.size()));
    }
    return calls;
  };
  std::map<std::string, int> expected = calls_in("run 6");
  constexpr int more_samples = 4;
  expected["trial energies"] += more_samples;
  // The other is for the step. An allocation would count too.
  expected["waits by the host"] += 2 * more_samples;
  EXPECT_EQ(calls_in("run 14"), expected);
}

// The CPU crashes on them.
TEST_F(FreeEnergy, GlobalParametersAreRefused) {
  EXPECT_THAT(Simulation({"-sf", "gpu"})
                  .error_from(kTwoIons + std::string("\ncompute change all fep 300 pair coul/long "
                                                     "cut_coul * * v_up\nrun 0")),
              HasSubstr("each pair of types"));
}

}  // namespace
}  // namespace tessera::test
