// The pair styles of Drude models.

#include "atom.h"
#include "lammps.h"
#include "unittest/runs/polarizable.h"
#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/snapshot.h"

namespace tessera::test {
namespace {

const OnlyWithPackage kPackage("DRUDE", "Drude*");

const char* const kOverlay = R"(
    pair_style hybrid/overlay lj/cut/coul/long 5.5 thole 2.6 5.5 coul/tt 4 5
    pair_coeff * * lj/cut/coul/long 0 0
    pair_coeff 1*2 1*2 lj/cut/coul/long 0.2 3.3
    pair_coeff 1*2 1*2 thole 1.3
    pair_coeff 1*2 4*5 thole 1.5 2.2
    pair_coeff 4*5 4*5 thole 1.1 2.4 4.5
    pair_coeff * * coul/tt 2.5 1.0
    pair_coeff 3 4*5 coul/tt 1.5 0.8 3 4.8
    pair_modify table 0 tabinner 0.003
    kspace_style ewald 1e-3
)";

const char* const kVerlet = "fix md all nve";

std::vector<RunCase> drude_cases() {
  return {
      {"Overlay", {polarizable(), kOverlay, kVerlet, "run 10"}},
      {"TholeLong", {polarizable(), kTholeLong, kVerlet, "run 10"}},
      // An atom is in range of images of its own partner.
      {"OneCell", {polarizable("0 1 0 1 0 2"), kOverlay, kEveryStep, kVerlet, "run 2"}},
  };
}

std::vector<RunCase> option_cases() {
  return {
      {"WeightsWithoutKspace",
       {polarizable(), "special_bonds lj/coul 0.2 0.6 1",
        "pair_style hybrid/scaled 0.7 thole 2.6 5.5 0.4 coul/tt 5 5",
        "pair_coeff * * thole 1.3\npair_coeff * * coul/tt 2 1", kVerlet, "run 3"}},
      {"PartnersAsPlainPairs",
       {polarizable(), "special_bonds lj/coul 1 1 1", "pair_style coul/tt 1 5\npair_coeff * * 2 1",
        kVerlet, "run 3"}},
      {"Perturbation",
       {polarizable(), kTholeLong, kVerlet, "variable more equal 0.1",
        "compute change all fep 300 atom charge 4 v_more\nvariable probe equal c_change[1]",
        "run 2"}},
      {"AdaptedCharges",
       {polarizable(), kOverlay, kVerlet, "group carbon_drudes type 4",
        "variable charge equal -1.7+0.01*step\nvariable scale equal 1-0.1*step",
        "fix change carbon_drudes adapt 1 atom charge v_charge pair thole scale 1*2 1*2 v_scale",
        "run 3"}},
  };
}

INSTANTIATE_TEST_SUITE_P(DrudePairs, WholeRun, in_both_precisions(drude_cases()), run_name);
// The CPU's energy of such a dipole is a difference of two numbers of 10^9, so only the forces can
// be compared.
class DrudesOnTheirCores : public DeviceTest, public testing::WithParamInterface<Precision> {};

TEST_P(DrudesOnTheirCores, HaveTheCpusForces) {
  const auto forces = [](Simulation&& simulation) {
    simulation.execute(polarizable("0 3 0 2 0 2", "0") + kTholeLong +
                       "pair_modify table 16\nrun 0");
    return Snapshot{{"force", per_atom_quantity(simulation, simulation.lammps()->atom->f, 3)}};
  };
  expect_close(forces(Simulation(gpu_arguments(GetParam()))), forces(Simulation()),
               single_point_tolerance(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Drude, DrudesOnTheirCores, both_precisions(),
                         [](const auto& info) { return "_" + testing::PrintToString(info.param); });
INSTANTIATE_TEST_SUITE_P(DrudePairOptions, WholeRun, in_double(option_cases()), run_name);

}  // namespace
}  // namespace tessera::test
