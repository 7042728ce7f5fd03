// SPH, and the extended, many-body and energy-conserving kinds of DPD. Without noise they follow
// the CPU. The noise is tested by its statistics.

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "atom.h"
#include "lammps.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

const char* const kCube = "lattice sc 1 origin 0.5 0.5 0.5\nregion cells prism 0 6 0 5 0 4 1 0 0\n";
const char* const kSheet =
    "dimension 2\nlattice sq 1 origin 0.5 0.5 0\nregion cells block 0 12 0 10 -0.5 0.5\n";

// 120 disordered particles at a density of 1. The skin is so thin that steps are queued again.
std::string particles(const std::string& atom_style, const std::string& cells, int types) {
  return "atom_style " + atom_style + "\ncomm_modify vel yes\n" + cells + "create_box " +
         std::to_string(types) + R"( cells
      create_atoms 1 box
      group some id 1:1000:3
      set group some type )" +
         std::to_string(types) + R"(
      mass * 1
      variable up atom 0.2*sin(id)*(lz>2)
      displace_atoms all random 0.2 0.2 0 41 units box
      displace_atoms all move 0 0 v_up units box
      velocity all create 0.5 42 loop geom
      neighbor 0.1 bin
      neigh_modify every 1 delay 0 check yes
      timestep 0.01
      variable uneven atom 1+0.1*sin(3*id)
      variable hot atom 2+cos(id)
      )";
}

std::string sph(const std::string& cells, int types) {
  return particles("sph", cells, types) +
         "set group all sph/rho v_uneven\nset group all sph/e v_hot\n";
}

std::string output(const std::string& thermo_columns, const std::string& dump_columns) {
  return "\ncompute pe all pe/atom\ncompute stress all stress/atom NULL pair" +
         full_output("pxz pyz " + thermo_columns, "c_pe c_stress[1] c_stress[4] " + dump_columns) +
         "thermo 5\ndump_modify atoms every 20\n";
}

// The CPU's ghosts get the velocity estimates of fix sph only in a second set-up.
std::string sph_output() {
  return R"(
      thermo_style custom step
      run 0
      compute rho all sph/rho/atom
      compute e all sph/e/atom
      compute t all sph/t/atom
      compute state all property/atom rho esph drho desph
      compute sums all reduce sumsq c_rho c_e c_t)" +
         output("c_sums[*]", "c_state[*]");
}

const char* const kWater = R"(
    mass 2 1.2
    pair_style hybrid/overlay sph/rhosum 1 sph/taitwater sph/heatconduction
    pair_coeff * * sph/taitwater 1.1 3 0.5 1.9
    pair_coeff 2 2 sph/taitwater 1.3 2 0.2 1.7
    pair_coeff 1 1 sph/rhosum 1.8
    pair_coeff 1 * sph/heatconduction 0.3 1.6
)";

const char* const kLaminar = R"(
    pair_style sph/taitwater/morris
    pair_coeff * * 1 3 0.4 1.8
    fix md all sph)";

// Water in cells of 10 nm, where the kernel's factors alone would overflow a float.
const char* const kNanodrops = R"(
    units si
    atom_style sph
    lattice sc 1e-8 origin 0.5 0.5 0.5
    region cells block 0 6 0 5 0 4
    create_box 1 cells
    create_atoms 1 box
    mass 1 1e-21
    displace_atoms all random 0.2 0.2 0.2 43
    set group all sph/rho 1000
    neighbor 2e-9 bin
    timestep 1e-12
    pair_style hybrid/overlay sph/rhosum 1 sph/taitwater/morris
    pair_coeff * * sph/rhosum 1.9e-8
    pair_coeff * * sph/taitwater/morris 1000 300 1e-3 1.9e-8
    fix md all sph)";

// A compute of the TALLY package puts all but these sub-styles on the CPU.
std::string only_on_device(const std::string& sub_styles) {
  std::string script = "compute tally all pe/tally all\n";
  for (const std::string& name : words(sub_styles))
    script += "pair_modify pair " + name + " compute/tally no\n";
  return script;
}

std::vector<RunCase> sph_cases() {
  const std::string run = sph_output() + "run 20\n";
  return {
      {"WaterAroundFixedParticles",
       {sph(kSheet, 2), kWater,
        "group water type 1\nfix md water sph\nfix rest some sph/stationary",
        "fix weight water gravity 2 vector 0 1 0\nfix dt all dt/reset 2 NULL 0.01 0.02 units box",
        run, "run 20 pre no"}},
      // The gas reads the densities before they are summed anew, on every third step.
      {"GasWithRareSums",
       {sph(kCube, 1), "pair_style hybrid/overlay sph/idealgas sph/rhosum 3",
        "pair_coeff * * sph/idealgas 0.75 1.8\npair_coeff * * sph/rhosum 2.1\nfix md all sph",
        run}},
      // Most ranks are empty, and the particles leave through an open face.
      {"DropInAnOpenBox",
       {"boundary f s p", sph(kSheet, 2), kWater,
        "region corner block 0 4 0 4 INF INF side out\ndelete_atoms region corner",
        "velocity all set -5 NULL NULL sum yes units box\nfix md all sph", sph_output(),
        "thermo_modify lost ignore\nrun 20"}},
      // Its kick is fused with the next step's.
      {"PlainIntegrator", {sph(kCube, 2), kWater, "fix md all nve", run}},
      {"Laminar", {sph(kCube, 1), kLaminar, run}},
      {"LaminarWithNewtonOff", {"newton off", sph(kSheet, 1), kLaminar, run}},
      {"LaminarInSi", {kNanodrops, run}},
      // At this range the tail correction, which the CPU gets wrong, is zero.
      {"LennardJones",
       {sph(kCube, 2), "set group all sph/cv 0.8\nmass * 0.2",
        "pair_style sph/lj\npair_coeff * * 0.5 $(1.5^(-1/6):%.17g)\nfix md all sph", run}},
      // The CPU is right for particles with one neighbour.
      {"LennardJonesPairs",
       {"atom_style sph",
        "lattice custom 0.03125 a1 4 0 0 a2 0 4 0 a3 0 0 4 basis 0.4 0.4 0.4 basis 0.6 0.5 0.4",
        "region cells block 0 2 0 2 0 2\ncreate_box 1 cells\ncreate_atoms 1 box\nmass 1 1",
        "set group all sph/rho 0.6 sph/e 2\nvelocity all create 0.1 44 loop geom",
        "neighbor 0 bin\nneigh_modify every 1 delay 0 check no",
        "pair_style sph/lj\npair_coeff * * 0.5 1.5\nfix md all sph", run}},
      {"IntegratorOnTheHost",
       {sph(kCube, 2), kWater, "suffix off\nfix md all sph", run},
       "fix md sph"},
      {"RemappedVelocities",
       {sph(kCube, 2), kWater, "fix md all sph\nfix shear all deform 1 xy erate 0.1 remap v", run},
       "remap v"},
      {"MassesOfAtoms",
       {sph(kCube, 1), "fix masses all property/atom rmass ghost yes\nset group all mass v_hot",
        kLaminar, run},
       "per-atom masses"},
      {"TallyOfSumsOnTheCpu",
       {sph(kCube, 2), kWater, only_on_device("sph/taitwater sph/heatconduction"), "fix md all sph",
        run},
       "sph/rhosum"},
      // Both the host and the device add to the heating.
      {"TallyOfConductionOnTheCpu",
       {sph(kCube, 1), "pair_style hybrid/overlay sph/heatconduction sph/idealgas",
        "pair_coeff * * sph/heatconduction 0.3 1.6\npair_coeff * * sph/idealgas 0.75 1.8",
        only_on_device("sph/idealgas"), "fix md all sph", run},
       "sph/heatconduction"},
  };
}

const OnlyWithPackage kSph("SPH", "Sph/*");
const OnlyWithPackage kTally("TALLY", "Sph/*/TallyOf*:*/MesoNoise.*Tally*");
INSTANTIATE_TEST_SUITE_P(Sph, Trajectory, in_both_precisions(sph_cases()), run_name);

std::vector<RunCase> extended_cases() {
  return {
      {"Mixture",
       {particles("atomic", kCube, 2),
        "pair_style dpd/ext 0 1.6 45\npair_coeff * * 25 4.5 2 0.5 1.5",
        "pair_coeff 1 2 30 2 6 1 0.7 1.4\nfix md all nve", output("", ""), "run 20"}},
      {"ThermostatOfChains",
       {"comm_modify vel yes", chains(2, 3, 3),
        "kspace_style none\npair_style hybrid/overlay lj/cut 6.5 dpd/ext/tstat 0 0 4 46",
        "pair_coeff * * lj/cut 0.1 2\npair_coeff * * dpd/ext/tstat 20 30 1 0.8", output("", ""),
        "run 20"}},
      {"SlidingImages",
       {particles("atomic", kCube, 1),
        "pair_style dpd/ext 0 1.6 45\npair_coeff * * 25 4.5 2 1 1\nfix md all nve",
        "fix shear all deform 1 xy erate 0.4 remap v", output("", ""), "run 20"},
       "remap v"},
  };
}

const OnlyWithPackage kDpd("DPD-BASIC", "ExtendedDpd/*:*/MesoNoise.Extended*");
INSTANTIATE_TEST_SUITE_P(ExtendedDpd, Trajectory, in_both_precisions(extended_cases()), run_name);

// The noise of edpd cannot be switched off. With masses of s^2 and heat capacities of s, all else
// stays as it is, and the noise in the temperatures falls as 1 / sqrt(s).
RunCase heavy_beads(const std::string& scale) {
  return {"HeatedBeads",
          {particles("edpd", kCube, 2), "variable s equal " + scale, R"(
              mass * $(v_s^2)
              variable capacity atom v_s*v_hot
              set group all edpd/temp v_uneven
              set group all edpd/cv v_capacity
              pair_style edpd 1.6 48
              pair_coeff 1 1 $(18*v_s^2) $(4.5*v_s^2) 0.9 1.6 $(0.3/v_s) 2 1.6
              pair_coeff 1 2 $(20*v_s^2) $(3*v_s^2) 1.2 1.5 $(0.2/v_s) 1.5 1.7
              pair_coeff 2 2 $(16*v_s^2) $(2*v_s^2) 2 1.4 $(0.4/v_s) 1 1.4
              region ball sphere 3 2 2 1.6
              fix md all mvv/edpd 0.65
              fix warm some edpd/source region ball 0.5
              fix cool all edpd/source cuboid 3 3 2 2 1.5 2.5 -0.4
              compute t all edpd/temp/atom
              compute sum all reduce sumsq c_t)",
           output("c_sum", "c_t"), "run 20",
           std::string("pair_coeff * * $(18*v_s^2) $(4.5*v_s^2) 2 1.6 $(0.3/v_s) 2 1.6 ") +
               "power 1 -2 3 4 kappa -0.5 2 1 3",
           "run 20"}};
}

RunCase many_body_beads() {
  return {"DropletsOfTwoKinds",
          {particles("mdpd", kCube, 2), R"(
              mass 2 1.5
              pair_style hybrid/overlay mdpd/rhosum mdpd 0 1.8 47
              pair_coeff * * mdpd/rhosum 1.4
              pair_coeff * * mdpd -10 25 4.5 1.8 1.4
              pair_coeff 1 2 mdpd -6 20 9 1.6 1.2
              fix md all mvv/dpd 0.65
              compute rho all property/atom rho)",
           output("", "c_rho"), "run 20\nrun 20"}};
}

RunCase many_body_chains() {
  return {"RelaxedChains",
          {R"(
              atom_style hybrid mdpd bond
              comm_modify vel yes
              lattice sc 1
              region cells block 0 6 0 5 0 5
              create_box 1 cells bond/types 1 extra/bond/per/atom 2 extra/special/per/atom 6
              create_atoms 1 box
              mass 1 1
              pair_style hybrid/overlay mdpd/rhosum mdpd 0 1.8 47
              pair_coeff * * mdpd/rhosum 1.4
              pair_coeff * * mdpd -10 25 4.5 1.8 1.4
              bond_style harmonic
              bond_coeff 1 20 0.9
              special_bonds lj/coul 0.5 0 1
              create_bonds single/bond 1 1 2
              create_bonds single/bond 1 2 3
              displace_atoms all random 0.25 0.25 0.25 49
              compute rho all property/atom rho
              min_style quickmin)",
           output("", "c_rho"), "minimize 0 0 10 10\nfix md all mvv/dpd\nrun 10"}};
}

const OnlyWithPackage kMeso("DPD-MESO", "*MesoDpd/*:*/MesoNoise.ManyBody*:*/MesoNoise.Energy*");
INSTANTIATE_TEST_SUITE_P(MesoDpd, Trajectory,
                         in_double({many_body_beads(), many_body_chains(), heavy_beads("1e24")}),
                         run_name);
INSTANTIATE_TEST_SUITE_P(MixedMesoDpd, Trajectory,
                         testing::Combine(testing::Values(many_body_beads(), many_body_chains(),
                                                          heavy_beads("1e12")),
                                          testing::Values(Precision::kMixed)),
                         run_name);

// Beads at rest, each with six neighbours at 0.8 of the cutoff, where a weight is 0.2. The box is
// two beads thick, so each meets two images of another. A pair's noise has the variance
// 2 T / dt = 12.5 T, times its friction and its squared weight.
const char* const kBeadsAtRest = R"(
    comm_modify vel yes
    lattice sc 1.953125 origin 0.5 0.5 0.5
    region cells block 0 24 0 20 0 2
    create_box 1 cells
    create_atoms 1 box
    mass 1 2
    timestep 0.16
)";

class MesoNoise : public DeviceTest, public testing::WithParamInterface<Precision> {
 protected:
  using Values = std::vector<double>;

  static Values forces(const Simulation& beads) {
    return per_atom_quantity(beads, beads.lammps()->atom->f, 3).values;
  }
  static Values heating(const Simulation& beads) {
    const LAMMPS_NS::Atom& atom = *beads.lammps()->atom;
    std::vector<double*> rows(atom.nlocal);
    std::iota(rows.begin(), rows.end(), atom.edpd_flux);
    return per_atom_quantity(beads, rows.data(), 1).values;
  }

  // What one bead of a pair gets the other loses, so the values add up to zero. The bound on the
  // variance is five standard deviations.
  static void expect_exchange(const Values& values, double variance) {
    const auto count = static_cast<double>(values.size());
    EXPECT_NEAR(
        std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count / variance, 1,
        5 * std::sqrt(2 / count));
    EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / std::sqrt(variance * count), 0,
                GetParam() == Precision::kMixed ? 1e-5 : 1e-12);
  }
};

// Two of the six pairs lie along an axis, and four across it.
TEST_P(MesoNoise, ExtendedHasBothVariances) {
  Simulation beads(resident_arguments(GetParam()));
  beads.execute(kBeadsAtRest +
                std::string("pair_style dpd/ext 3 1 51\npair_coeff * * 0 2 0 1 1\nrun 1"));
  expect_exchange(forces(beads), 12.5 * 3 * 2 * (2 * 0.04));
  beads.execute("pair_coeff * * 0 0 5 1 0.5\nrun 1");
  expect_exchange(forces(beads), 12.5 * 3 * 4 * (5 * 0.2));
  beads.execute(
      "pair_style dpd/ext/tstat 1 9 1 52\npair_coeff * * 10 1 1 0.5\nrun 2 start 0 stop 8");
  expect_exchange(forces(beads), 12.5 * 5 * (2 * 10 * 0.04 + 4 * 0.2));
}

TEST_P(MesoNoise, ExtendedKeepsItsClockWithTallyOnTheCpu) {
  Simulation beads(resident_arguments(GetParam()));
  beads.execute(kBeadsAtRest + std::string(R"(
      pair_style hybrid/overlay soft 1 dpd/ext/tstat 1 9 1 52
      pair_coeff * * soft 0
      pair_coeff * * dpd/ext/tstat 1 0 1 1
      )") + only_on_device("dpd/ext/tstat") +
                "run 1 start 0 stop 8\nrun 7 start 0 stop 8 pre no");
  expect_exchange(forces(beads), 12.5 * 9 * 2 * 0.04);
}

TEST_P(MesoNoise, ManyBodyHasItsTemperature) {
  Simulation beads(resident_arguments(GetParam()));
  beads.execute("atom_style mdpd" + std::string(kBeadsAtRest) +
                "pair_style mdpd 3 1 53\npair_coeff * * 0 0 2 1 0.5\nrun 1");
  expect_exchange(forces(beads), 12.5 * 3 * 2 * (2 * 0.04));
}

TEST_P(MesoNoise, EnergyConservingExchangesMomentumAndHeat) {
  const std::string start = "atom_style edpd" + std::string(kBeadsAtRest) +
                            "set group all edpd/temp 3 edpd/cv 10\npair_style edpd 1 "
                            "54\npair_coeff * * 0 2 1 1 0 2 1\nrun 1";
  Simulation cpu;
  Simulation beads(resident_arguments(GetParam()));
  cpu.execute(start);
  beads.execute(start);
  expect_exchange(forces(beads), 12.5 * 3 * 2 * (2 * 0.2));
  // The heat that pays for the kicks is not random.
  EXPECT_THAT(heating(beads), testing::Each(testing::DoubleNear(heating(cpu).at(0), 1e-6)));

  beads.execute("pair_coeff * * 0 0 1 1 0.5 2 1\nrun 1");
  expect_exchange(heating(beads), 12.5 * 6 * (10 * 10 * 0.5 * 3 * 3) * 0.04);
}

INSTANTIATE_TEST_SUITE_P(Beads, MesoNoise, both_precisions(), [](const auto& info) {
  return "Device_" + testing::PrintToString(info.param);
});

}  // namespace
}  // namespace tessera::test
