// Charge equilibration: fix qeq/reaxff, qeq/shielded and acks2/reaxff.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/steps/without_suffix.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const OnlyWithPackage kReaxff("REAXFF", "Charges*");
const OnlyWithPackage kQeq("QEQ", "Charges/*Shielded*");

const char* const kPairs = R"(
    pair_style lj/cut/coul/cut 6.0
    pair_coeff * * 0.1 2.2
)";

// A hot, shaken lattice of two elements, 4 atoms and 4 A a cell. It writes their parameter files.
std::string fluid(const std::string& region = "block 0 3 0 2 0 2") {
  write_shared_file("qeq.param", "1 5.8 14.0 0.9\n2 8.5 16.6 1.1\n");
  write_shared_file("shielded.param", "1 5.8 14.0 0.9 0 0\n2 8.5 16.6 1.1 0 0\n");
  return "units real\natom_style charge\nlattice fcc 4.0\nregion box " + region +
         R"(
      create_box 2 box
      create_atoms 1 box
      variable kind atom 1+(sin(7*x+3*y+11*z)>0)
      set group all type v_kind
      variable shake_x atom 0.2*sin(13*y+5*z+x)
      variable shake_y atom 0.2*sin(17*x+3*z)
      displace_atoms all move v_shake_x v_shake_y v_shake_x units box
      mass 1 12.0
      mass 2 16.0)" +
         kPairs + R"(
      neighbor 0.6 bin
      neigh_modify every 1 delay 0
      velocity all create 2000 4711 loop geom
      velocity all set 0.02 0.015 0.0 sum yes units box
      timestep 1.0
      fix md all nve
  )";
}

std::string slab() { return fluid() + "change_box all z delta -6 6 boundary p p f units box\n"; }

// Eight molecules, under a pair style that stays on the CPU. In a hybrid the run is resident.
std::string reactive_water(const std::string& force_field, bool in_hybrid = false) {
  const std::string pair =
      in_hybrid ? "hybrid/overlay reaxff NULL ${repulsion} 4.0" : "reaxff NULL";
  const std::string file =
      "\"" + (lammps_source() / "examples/reaxff/water" / force_field).string() + "\"";
  return R"(
      units real
      atom_style charge
      lattice sc 3.2
      region box block 0 2 0 2 0 2
      create_box 2 box
      create_atoms 1 box
      lattice sc 3.2 origin 0.3 0.02 0.03
      create_atoms 2 box
      lattice sc 3.2 origin 0.92 0.29 0.01
      create_atoms 2 box
      variable shake atom 0.05*sin(13*y+5*z+x)
      displace_atoms all move v_shake v_shake 0 units box
      mass 1 16.0
      mass 2 1.0
      velocity all create 300 4711 loop geom
      timestep 0.2
      fix md all nve
      variable repulsion string morse
      if $(is_active(package,gpu)) then 'variable repulsion string morse/gpu'
      suffix off
      pair_style )" +
         pair + R"(
      if $(is_active(package,gpu)) then 'suffix on'
      pair_coeff * * )" +
         (in_hybrid ? "reaxff " : "") + file + " O H\n" +
         (in_hybrid ? "pair_coeff * * ${repulsion} 0.1 1.0 2.0\n" : "");
}

std::string qeq(const std::string& settings = "1 0.0 6.0 1e-10", const std::string& options = "") {
  return "\nfix charges all qeq/reaxff " + settings + " qeq.param " + options + "\n";
}

std::string run(int steps = 10, const std::string& columns = "") {
  return "\nvariable squared atom q^2\ncompute squares all reduce sum v_squared" +
         full_output("c_squares " + columns, "q") + "dump_modify atoms every 10\nrun " +
         std::to_string(steps) + "\n";
}

std::vector<RunCase> precision_cases() {
  return with_cancelling_sums({
      {"Converged", {fluid() + qeq() + run()}},
      // In mixed precision the last step overflows, and is repeated after its solve.
      {"RepeatedStep",
       {fluid() + qeq("1 0.0 6.0 1e-10", "maxiter 5 nowarn") + R"(
            unfix md
            fix md all nve/limit 0.05
            variable depth equal ternary(step<10,0.1,1e40)
            fix deepen all adapt 1 pair lj/cut/coul/cut epsilon * * v_depth)" +
        run()}},
  });
}

std::vector<RunCase> cases() {
  return {
      // After a fixed, small number of iterations, the charges still show the first guess.
      {"History",
       {fluid() + qeq("1 0.0 6.0 1e-10", "maxiter 7 nowarn") +
            "atom_modify sort 2 2.0\nneighbor 0.1 bin" + run(10, "f_charges"),
        "run 4", "run 6 pre no"}},
      {"Alias", {fluid() + "fix charges all qeq/reax 1 1.0 5.5 1e-10 qeq.param" + run()}},
      {"Interval", {fluid() + qeq("3 0.0 6.0 1e-10") + run()}},
      {"TinyBox", {fluid("block 0 1 0 1 0 2") + qeq() + run()}},
      {"TiltedUnderPressure",
       {fluid("prism 0 3 0 2 0 2 1 0 0") + qeq() +
        "unfix md\nfix md all npt temp 2000 2000 100 tri 0 0 500" + run()}},
      {"Compressed", {fluid() + qeq() + "fix squeeze all deform 1 x scale 0.7" + run(20)}},
      {"Minimized", {fluid() + qeq() + full_output("", "q") + "min_style cg\nminimize 0 0 5 20"}},
      {"Exclusions", {fluid() + qeq() + "neigh_modify exclude type 1 1" + run()}},
      {"Field",
       {slab() + qeq() + R"(
            variable field equal 0.3*cos(step/5)
            region half block INF 6.1 INF INF INF INF units box
            group heavy type 2
            fix field heavy efield 0 0 v_field region half)" +
        run()}},
      {"CpuSubStyle",
       {fluid() + qeq() + without_suffix(R"(
            pair_style hybrid/overlay lj/cut${gpu} 6.0 coul/wolf 0.2 6.0
            pair_coeff * * lj/cut${gpu} 0.1 2.2
            pair_coeff * * coul/wolf)") +
        run()},
       "coul/wolf"},
      {"ReadOnHost",
       {fluid() + qeq() + R"(
            group heavy type 2
            variable net equal charge(heavy)
            variable one equal q[5]
            compute moment all dipole
            fix mean all ave/time 5 2 10 v_net c_moment
            fix forces all ave/time 7 1 7 v_net file output/net format " %.17g")" +
        run(20, "v_net f_mean[1] f_mean[2]") +
        "write_dump all custom output/last id q modify sort id format float %.17g"}},
      {"FieldOfEachAtom",
       {slab() + qeq() + R"(
            variable field atom 0.02*z
            variable potential atom -0.01*z^2
            fix field all efield 0 0 v_field potential v_potential)" +
        run()},
       "an atom-style field"},
      {"BeyondPairs",
       {fluid() + "fix charges all qeq/reaxff 1 0.0 7.0 1e-10 qeq.param" + run()},
       "a cutoff beyond the pair style's"},
      {"UnderCpuReaxff",
       {reactive_water("qeq_ff.water") + "fix charges all qeq/reaxff 1 0.0 8.0 1e-12 reaxff" +
        run(3)},
       "pair_style reaxff"},
      {"Acks2",
       {reactive_water("acks2_ff.water") + "fix charges all acks2/reaxff 1 0.0 8.0 1e-20 reaxff" +
        run(2)},
       "pair_style reaxff"},
      {"Acks2BesideDevicePairs",
       {reactive_water("acks2_ff.water", true) +
        "fix charges all acks2/reaxff 1 0.0 8.0 1e-20 reaxff" + run(3)},
       "reaxff"},
      {"Shielded",
       {fluid() + "fix charges all qeq/shielded 1 6.0 1e-10 100 shielded.param" + run()}},
  };
}

class Charges : public DeviceTest {};

// Of atoms sorted by ID, at the last step.
std::vector<double> last_charges(Simulation& simulation, const std::string& script) {
  start_transcript();
  simulation.execute(script +
                     "\nwrite_dump all custom output/q q modify sort id format float %.17g");
  wait_for_all_ranks();
  const std::string dump = read_file("output/q");
  wait_for_all_ranks();
  std::vector<double> charges;
  for (const std::string& word : words(dump.substr(dump.rfind('q') + 1)))
    charges.push_back(std::stod(word));
  return charges;
}

// The CPU class reads unset memory for the atoms outside its group. So the reference has no others.
TEST_F(Charges, IgnoreAtomsOutsideTheGroup) {
  const std::string start = fluid() + "group some id 1:1000:3 2:1000:3\n";
  const std::string others = "group others subtract all some\n";
  Simulation cpu;
  const std::vector<double> expected =
      last_charges(cpu, start + others + "delete_atoms group others compress no" + qeq() + "run 0");
  GpuSimulation gpu(usual_variants(Precision::kDouble).front());
  const std::vector<double> actual =
      last_charges(gpu, start + others + "set group others charge 0.25\nunfix md" +
                            "\nfix charges some qeq/reaxff 1 0.0 6.0 1e-10 qeq.param\nrun 2");
  gpu.expect_step_mode();
  ASSERT_EQ(actual.size(), 48U);
  for (std::size_t atom = 0; atom < actual.size(); ++atom)
    EXPECT_NEAR(actual[atom], atom % 3 == 2 ? 0.25 : expected.at(atom - atom / 3), 1e-9);
}

// The bound is the tolerance times |b| sqrt(eta), over the matrix's least eigenvalue.
TEST_F(Charges, MeetTheToleranceInFloat) {
  const auto script = [](const std::string& tolerance) {
    return fluid() + qeq("1 0.0 6.0 " + tolerance) + "pair_modify compute no\nrun 20";
  };
  Simulation cpu;
  const std::vector<double> expected = last_charges(cpu, script("1e-12"));
  GpuSimulation gpu(usual_variants(Precision::kMixed).front());
  EXPECT_THAT(last_charges(gpu, script("1e-6")),
              testing::Pointwise(testing::DoubleNear(2e-5), expected));
}

TEST_F(Charges, WarnAsOnCpuWithoutConvergence) {
  const std::string script = fluid() + qeq("2 0.0 6.0 1e-10", "maxiter 4") + "run 12";
  const auto warnings = [&](Simulation& simulation) {
    simulation.execute(script);
    std::vector<std::string> lines = simulation.log_lines("convergence failed");
    for (std::string& line : lines) line.erase(line.find(" ("));
    return lines;
  };
  Simulation cpu;
  const std::vector<std::string> expected = warnings(cpu);
  EXPECT_EQ(expected.size(), 14U);
  for (const Variant& variant : usual_variants(Precision::kMixed)) {
    GpuSimulation gpu(variant);
    EXPECT_EQ(warnings(gpu), expected);
  }
}

INSTANTIATE_TEST_SUITE_P(Charges, Trajectory, in_double(cases()), run_name);
INSTANTIATE_TEST_SUITE_P(ChargesInBothPrecisions, Trajectory, in_both_precisions(precision_cases()),
                         run_name);

}  // namespace
}  // namespace tessera::test
