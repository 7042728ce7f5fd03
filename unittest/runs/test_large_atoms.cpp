// A few large particles among small ones. Their pairs are listed apart, and only they have deep
// ghosts.

#include <gmock/gmock.h>

#include "lammps.h"
#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

// Three particles of type 2 in holes of a liquid: at a corner, near a face, and within the cutoff
// of an image of the first.
std::string suspension(const std::string& pair_commands,
                       const std::string& masses = "mass * 1\nmass 2 6") {
  return R"(
      lattice fcc 0.8
      region cells block 0 7 0 6 0 6
      create_box 3 cells
      create_atoms 1 box
      set group all type/fraction 3 0.3 51
      displace_atoms all random 0.04 0.04 0.04 52
      group liquid type 1 3
      create_atoms 2 single 0.01 0.2 10.2 units box
      create_atoms 2 single 5.9 5.1 0.6 units box
      create_atoms 2 single 8.1 0.4 8.6 units box
      group large type 2
      pair_style zero 2.5
      pair_coeff * *
      )" +
         masses + R"(
      delete_atoms overlap 2.4 liquid large compress no
      velocity all create 1.5 53 loop geom
      neighbor 0.3 bin
      neigh_modify every 1 delay 0 check yes
      fix md all nve
)" + pair_commands;
}

const char* const kLennardJones = R"(
    pair_style lj/cut 1.9
    pair_modify shift yes
    pair_coeff * * 1 1
    pair_coeff 3 3 0.8 0.95 1.6
    pair_coeff 1 2 1 2.2 4.4
    pair_coeff 2 3 1 2.1 3.5
    pair_coeff 2 2 2 3.8 )";

const char* const kColloid = R"(
    pair_style colloid 1.9
    pair_coeff * * 144 1 0 0
    pair_coeff 1 2 75 1 3 0 5
    pair_coeff 2 3 75 1 3 0 5
    pair_coeff 2 2 39 1 3 3 8)";

const char* const kEllipsoids = R"(
    set group large shape 3.4 3.0 2.6
    set group large quat/random 54
    set type 3 shape 1.0 0.9 0.8
    set type 3 quat/random 55
    set type 1 shape 0.9 0.9 0.9
    unfix md
    fix md all nve/asphere
    pair_style gayberne 1 1 1 1.9
    pair_coeff 1 1 1 1 1 1 1 0 0 0
    pair_coeff 1 3 1 0.7 0 0 0 1 0.8 0.6
    pair_coeff 3 3 1 0.7 0 0 0 0 0 0
    pair_coeff 2 2 1 1 1 0.7 0.5 0 0 0 7
    pair_coeff 1 2 1 0.7 0 0 0 0 0 0 4
    pair_coeff 2 3 1 0.7 0 0 0 0 0 0 4)";

// The dipoles turn, so a wrong torque shows in the forces too.
std::string polar_suspension(const std::string& style) {
  return "atom_style hybrid sphere dipole\n" + suspension("pair_style " + style + R"( 1.9
      pair_coeff * * 1 1
      pair_coeff 1 2 1 2.2 3.5 4.4
      pair_coeff 2 3 1 2.1 3.5 4
      pair_coeff 2 2 2 3.8 6 8
      set group all diameter 1 mass 1
      set type 1 dipole/random 57 0.7
      set type 2 dipole/random 58 6 charge 2
      set type 3 charge -0.3
      unfix md
      fix md all nve/sphere update dipole)");
}

// The head of one chain reaches far, past its special partners.
std::string chains_with_a_large_head() {
  return chains(3, 4, 4) + R"(
      set type 3 type 2
      set atom 3 type 3
      set atom 120 type 3
      pair_style lj/cut/coul/long 4.0
      pair_modify table 0
      pair_coeff * * 0.1 2.0
      pair_coeff * 3 0.3 2.0 9.0)";
}

void expect_large_pairs(const Simulation& simulation) {
  if (simulation.lammps()->suffix_enable == 0) return;
  EXPECT_THAT(simulation.log(), testing::HasSubstr("pairs of large atoms"));
}

std::vector<RunCase> with_split(std::vector<RunCase> cases) {
  for (RunCase& run_case : cases) run_case.check = expect_large_pairs;
  return cases;
}

std::vector<RunCase> cases() {
  const std::string plain = suspension(kLennardJones + std::string("8"));
  return {
      {"LennardJones", {plain, "run 40"}},
      {"MeetsItsOwnImage", {suspension(kLennardJones + std::string("13")), "run 10"}},
      {"TiltedUnderABarostat",
       {plain, "change_box all triclinic xy final 2 yz final -1 remap units box",
        "unfix md\nfix md all nph tri 9 9 0.5", "run 20"}},
      {"OpenFaces", {plain, "change_box all z delta -3 3 boundary p p f units box", "run 20"}},
      {"Excluded",
       {plain, "group one id 1:2000:3\nneigh_modify exclude group one large exclude type 2 2",
        "run 10"}},
      {"TypesChange", {plain, "run 5", "set type 3 type 1\nset atom 400 type 3", "run 5"}},
      {"Colloid", {suspension(kColloid), "run 0"}},
      {"SubStyleWithoutSmallPairs",
       {suspension("pair_style hybrid/scaled 1 lj/cut 1.9 0.7 morse 5\npair_coeff * * lj/cut 1 1"),
        "pair_coeff 2 2* morse 1 2 2.5\npair_coeff 1 2 morse 1 2 2.5", "run 10"}},
      {"Dpd",
       {"comm_modify vel yes", suspension("pair_style dpd 0 1.3 56\npair_coeff * * 25 4.5"),
        "pair_coeff 1 2 9 2 3.5\npair_coeff 2 2* 9 2 5", "run 20"}},
      {"Ellipsoids",
       {"atom_style ellipsoid", suspension(kEllipsoids, "set group all mass 1.2"), "run 10"}},
      {"ChargedChains", {chains_with_a_large_head(), "run 10"}},
      {"Dipoles", {polar_suspension("lj/sf/dipole/sf"), "run 10"}},
      {"ScaledDipoles",
       {polar_suspension("lj/sf/dipole/sf"), "pair_style hybrid/scaled 0.6 lj/cut/dipole/cut 1.9",
        "pair_coeff * * lj/cut/dipole/cut 1 1\npair_coeff 2 2* lj/cut/dipole/cut 1 2.1 3.5 4.4",
        "run 5"}},
      {"ExtendedDpd",
       {"comm_modify vel yes",
        suspension("pair_style dpd/ext 0 1.3 56\npair_coeff * * 25 4.5 2 1 1"),
        "pair_coeff 1 2 9 2 1 0.5 1.5 3.5\npair_coeff 2 2* 9 2 3 1 0.7 5", "run 10"}},
  };
}

// Densities, energies and temperatures feed back into the forces.
std::vector<RunCase> sph_cases() {
  // The CPU's ghosts get the velocity estimates of fix sph only in a second set-up.
  const auto fluid = [](const std::string& pair_commands) {
    return "atom_style sph\ncomm_modify vel yes\n" + suspension(pair_commands) + R"(
        variable hot atom 2+cos(id)
        set group all sph/rho 1 sph/e v_hot
        velocity all set 0 0 0
        unfix md
        fix md all sph)";
  };
  return {
      {"Water",
       {fluid(R"(
            pair_style hybrid/overlay sph/rhosum 2 sph/taitwater sph/heatconduction
            pair_coeff * * sph/rhosum 1.8
            pair_coeff 1 2 sph/rhosum 4.4
            pair_coeff 2 2* sph/rhosum 5
            pair_coeff * * sph/taitwater 0.9 3 0.75 1.8
            pair_coeff 2 2* sph/taitwater 0.9 3 0.5 5.5
            pair_coeff * * sph/heatconduction 0.3 1.6
            pair_coeff 1 2 sph/heatconduction 9 4.6)"),
        "run 11"}},
      {"Laminar",
       {fluid("pair_style sph/taitwater/morris\npair_coeff * * 0.9 3 0.4 1.8"),
        "pair_coeff 2 2* 0.9 3 2 5.5", "run 10"}},
  };
}

RunCase many_body_beads() {
  return {"ManyBody",
          {"atom_style mdpd\ncomm_modify vel yes", suspension(R"(
               pair_style hybrid/overlay mdpd/rhosum mdpd 0 1.8 59
               pair_coeff * * mdpd/rhosum 1.4
               pair_coeff 2 2* mdpd/rhosum 4.5
               pair_coeff * * mdpd -10 25 4.5 1.8 1.4
               pair_coeff 2 2* mdpd -6 20 2 5 4.5)"),
           "run 10"}};
}

// The noise of edpd cannot be switched off, but it fades with the masses and heat capacities.
RunCase heavy_beads() {
  return {"Heat",
          {"atom_style edpd\ncomm_modify vel yes", suspension(R"(
               mass * 1e48
               variable hot atom 1+0.3*sin(3*id)
               set group all edpd/temp v_hot
               set group all edpd/cv 1e24
               pair_style edpd 1.6 60
               pair_coeff * * 18e48 4.5e48 2 1.6 0.3e-24 2 1.6
               pair_coeff 2 2* 9e48 2e48 2 5 2e-24 2 5
               unfix md
               fix md all mvv/edpd 0.65)"),
           "run 10"}};
}

const OnlyWithPackage kDpd("DPD-BASIC", "LargeAtoms/*Dpd_*");
INSTANTIATE_TEST_SUITE_P(LargeAtoms, WholeRun, in_both_precisions(with_split(cases())), run_name);

const OnlyWithPackage kSph("SPH", "LargeSph/*");
INSTANTIATE_TEST_SUITE_P(LargeSph, WholeRun, in_both_precisions(with_split(sph_cases())), run_name);

const OnlyWithPackage kMeso("DPD-MESO", "LargeBeads/*");
INSTANTIATE_TEST_SUITE_P(LargeBeads, WholeRun,
                         in_double(with_split({many_body_beads(), heavy_beads()})), run_name);

}  // namespace
}  // namespace tessera::test
