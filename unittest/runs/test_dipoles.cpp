// The pair styles of point dipoles. The dipoles turn, so a wrong torque shows in the forces too.

#include <gmock/gmock.h>

#include "library.h"
#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

// Types 1 and 2 are polar, 2 and 3 are charged. The arguments are the units of length, charge and
// mass.
std::string polar_fluid(const std::string& cells = "0 4 0 4 0 3",
                        const std::string& style = "sphere dipole", const std::string& length = "1",
                        const std::string& charge = "1", const std::string& mass = "1") {
  return "variable l index " + length + "\nvariable e index " + charge + "\nvariable m index " +
         mass + "\natom_style hybrid " + style +
         "\nlattice sc $(v_l*(0.55*(v_l==1)+1.22*(v_l!=1)))\nregion cells block " + cells + R"(
      create_box 3 cells bond/types 1 extra/bond/per/atom 6 extra/special/per/atom 40
      create_atoms 1 box
      variable kind atom id%3+1
      set group all type v_kind
      mass * $m
      set group all diameter $l mass $m
      set type 1 dipole/random 5 $(0.9*v_e*v_l)
      set type 2 dipole/random 6 $(0.5*v_e*v_l) charge $(0.6*v_e)
      set type 3 charge $(-0.6*v_e)
      displace_atoms all random $(0.08*v_l) $(0.08*v_l) $(0.08*v_l) 27 units box
      neighbor $(0.3*v_l) bin
      neigh_modify every 1 delay 0 check yes
      fix md all nve/sphere update dipole
)";
}

std::string liquid(const std::string& cells = "0 4 0 4 0 3") {
  return polar_fluid(cells, "sphere dipole bond") + "velocity all create 1.2 808 loop geom\n";
}

const char* const kBonds = R"(
    bond_style zero
    bond_coeff *
    pair_style zero 2.0
    pair_coeff * *
    group ones type 1
    group twos type 2
    create_bonds many ones twos 1 0 1.2
)";

const char* const kCoefficients = R"(
    pair_coeff 1 1 1.0 1.0
    pair_coeff 2 2 0.8 0.9 1.8
    pair_coeff 3 3 1.2 1.05
)";

std::string pairs(const std::string& style) { return "pair_style " + style + kCoefficients; }

const std::string kCut = pairs("lj/cut/dipole/cut 2.0 2.6") + "pair_modify shift yes\n";
const std::string kShifted =
    pairs("lj/sf/dipole/sf 2.4 2.2") + "pair_coeff 1 3 1 1 2.0 2.5 scale 0.7\n";
const std::string kLong = pairs("lj/cut/dipole/long 2.0 2.6");
const char* const kWeights = "special_bonds lj 0.3 0 1 coul 0.2 0.5 0.8\n";
const char* const kUncharged = "set group all charge 0\n";

std::vector<RunCase> styles() {
  return {
      {"Cut", {liquid(), kCut, "run 20"}},
      {"ShiftedForce", {liquid(), kShifted, "run 20"}},
      {"Ewald",
       {liquid(), kBonds, kWeights, kLong, "kspace_style ewald/disp 1e-3\nkspace_modify gewald 1.1",
        "run 6"},
       "kspace_style ewald/disp"},
      {"InSi",
       {"units si", polar_fluid("0 4 0 4 0 3", "sphere dipole bond", "3e-10", "2e-20", "5e-26"),
        "pair_style lj/sf/dipole/sf 7e-10\npair_coeff * * 2e-21 3e-10\ntimestep 2e-15", "run 10"}},
  };
}

std::vector<RunCase> settings() {
  const std::string ramp = "variable ramp equal 1-0.02*step\n";
  return {
      {"Weighted", {liquid(), kBonds, kWeights, kShifted, "run 10"}},
      {"TinyTiltedBoxWithoutNewton",
       {"newton off", liquid("0 3 0 2 0 1"),
        "change_box all triclinic xy final 0.4 remap units box", kCut, "run 10"}},
      {"UnderBarostat",
       {liquid(), kShifted,
        "unfix md\nfix md all npt/sphere temp 1 1 0.3 aniso 1 1 2 update dipole/dlm", "run 20"}},
      {"EwaldOfDipoles",
       {liquid(), kUncharged, kLong, "kspace_style ewald/dipole 1e-3\nkspace_modify gewald 1.1",
        "run 6"},
       "kspace_style ewald/dipole"},
      {"MeshOfDipoles",
       {liquid(), kUncharged, kLong,
        "kspace_style pppm/dipole 1e-2\nkspace_modify gewald 1.1 mesh 8 8 6", "run 6"},
       "kspace_style pppm/dipole"},
      {"Hybrid",
       {liquid(), R"(pair_style hybrid/scaled 0.6 lj/cut/dipole/cut 2.5 0.5 lj/sf/dipole/sf 2.2
          pair_coeff 1*2 * lj/cut/dipole/cut 1 1
          pair_coeff 2*3 2*3 lj/sf/dipole/sf 1 1)",
        "run 10"}},
      {"Adapted",
       {liquid(), kShifted, ramp, "fix fade all adapt 3 pair lj/sf/dipole/sf scale * * v_ramp",
        "run 10"}},
      {"HostLists", {"package gpu ... neigh no", liquid(), kCut, "run 10"}, "neigh no"},
      {"Minimized", {liquid(), kShifted, "minimize 0 0 3 20"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Dipoles, WholeRun, in_both_precisions(styles()), run_name);
const OnlyInLammpsOf kMesh(2026, "*/MeshOfDipoles_*", "the per-atom virial of pppm/dipole");
INSTANTIATE_TEST_SUITE_P(DipoleSettings, WholeRun, in_double(settings()), run_name);

using Dipoles = DeviceTest;

// The CPU's energy jumps at a weight of exactly zero, though its forces do not.
TEST_F(Dipoles, ExcludedPairsHaveTheEnergyOfVanishingWeights) {
  const auto energy = [](Simulation&& simulation, const std::string& weight) {
    simulation.execute(liquid() + kBonds + "special_bonds lj 0 1 1 coul " + weight + " 1 1\n" +
                       kLong + "kspace_style ewald/disp 1e-3\nkspace_modify gewald 1.1\nrun 0");
    return lammps_get_thermo(simulation.lammps(), "ecoul");
  };
  const double limit = energy(Simulation(), "1e-20");
  EXPECT_NEAR(energy(Simulation(gpu_arguments(Precision::kDouble)), "0"), limit, 1e-11);
  EXPECT_GT(std::fabs(energy(Simulation(), "0") - limit), 1e-3);
}

}  // namespace
}  // namespace tessera::test
