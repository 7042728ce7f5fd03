// Rigid bodies. The CPU's virial depends on when it wraps a body's centre into the box, atom by
// atom and also in total if anything but the forces acts on the body. So most cases fix the
// schedule.

#include <gmock/gmock.h>

#include <cmath>

#include "library.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const char* const kThermostat = " temp 300 500 30";
const char* const kTilt =
    "change_box all triclinic xy final 2.1 xz final -1.4 yz final 1.7 remap units box";
// Through the faces of the box and of every subdomain.
const char* const kDrift = "velocity all set 0.2 -0.16 0.1 sum yes units box";
// About as hot as that drift.
const char* const kHotThermostat = " temp 1e6 2e6 60";
const char* const kHalves = "group first id <= 48\ngroup second id > 48";

// Eight bodies of twelve atoms, some across the boundaries.
std::string molecules() { return ethanol() + "unfix md\nneighbor 2.5 bin\n" + kFixedSchedule; }

// A barostat on the CPU misplaces a small body that two ranks share, so there one rank gets all.
std::string molecules_under_barostat() {
  if (rank_count() == 1) return molecules();
  std::string cuts;
  for (int cut = 1; cut < rank_count(); ++cut) cuts += " " + std::to_string(cut) + "e-9";
  return "processors * 1 1\n" + molecules() + "if '!$(is_active(package,gpu))' then 'balance 0 x" +
         cuts + "'\n";
}

// Linear bodies of atoms that have no topology.
std::string dimers(const std::string& system) {
  return "atom_modify map array\n" + system + R"(
      unfix md
      variable pair atom floor((id+1)/2)
      comm_modify cutoff 6
      )" +
         kFixedSchedule;
}

std::string grains(const std::string& atom_style) {
  return "atom_style " + atom_style + R"(
      lattice sc 0.5
      region cells block 0 4 0 4 0 4
      create_box 1 cells
      create_atoms 1 box
      set type 1 mass 1
      displace_atoms all random 0.1 0.1 0.1 4
      velocity all create 1 5 loop geom
      pair_style lj/cut 2.5
      pair_coeff * * 1 1
      fix md all nve)";
}

std::string fix(const std::string& style, const std::string& keywords = "",
                const std::string& group = "all") {
  return "fix bodies " + group + " " + style + " molecule " + keywords;
}

// Under a barostat that leaves an axis alone, the CPU's scalar has an uninitialized term.
std::string watched(const std::string& columns = "f_bodies econserve") {
  return "compute stress all stress/atom NULL fix\n" + full_output(columns, "c_stress[*]") +
         "dump_modify atoms every 12\nthermo 4\n";
}

std::string run(const std::string& columns = "f_bodies econserve") {
  return watched(columns) + "run 24";
}

std::string body_columns(int body) {
  std::string columns = "f_bodies";
  for (int column = 1; column <= 15; ++column) {
    columns += " f_bodies[" + std::to_string(body) + "][" + std::to_string(column) + "]";
  }
  return columns;
}

// Summed, since the order of bodies is not the CPU's.
const char* const kBodyComputes = R"(
    compute body all rigid/local bodies mol xu yu zu vx fy tqz omegax angmomy quatw quatj
    compute sum all reduce sumsq c_body[1] c_body[2] c_body[3] c_body[4] c_body[5] c_body[6] c_body[7] c_body[8] c_body[9] c_body[10] c_body[11] inputs local
    compute turning all erotate/rigid bodies
    compute moving all ke/rigid bodies)";

std::vector<RunCase> small_bodies() {
  const std::string iso = std::string("iso 1 2e5 400") + kHotThermostat;
  return {
      {"Plain", {molecules(), kDrift, fix("rigid/small"), run()}},
      {"Tilted", {molecules(), kTilt, kDrift, fix("rigid/nve/small"), run()}},
      {"Npt",
       {molecules_under_barostat(), kDrift, fix("rigid/npt/small", iso + " tparam 3 2 5 pchain 2"),
        run()}},
      {"NphOnPart",
       {molecules_under_barostat(), kHalves, "fix md second nve",
        fix("rigid/nph/small", "x 1 1 200 z 1 1 200 couple xz dilate second", "first"),
        run("lx ly")}},
      {"WaterOnDeviceSchedule",
       {water(3, 3, 3), "unfix md\ntimestep 2", fix("rigid/small"), full_output("f_bodies"),
        "run 50"}},
      {"NvtWithComputes",
       {molecules(), kDrift, fix("rigid/nvt/small", kHotThermostat), kBodyComputes,
        run("f_bodies c_sum[*] c_turning c_moving")}},
      {"Sampled",
       {molecules(), kDrift, fix("rigid/nvt/small", kHotThermostat),
        "compute_modify thermo_temp dynamic/dof yes\nfix_modify bodies dynamic/dof yes",
        "compute stress all stress/atom NULL fix\ncompute sum all reduce sumsq c_stress[*]",
        thermo_output("c_sum[*] f_bodies"), "thermo 4\nrun 24"}},
      {"Balanced",
       {molecules(), kDrift, fix("rigid/small"), "comm_style tiled",
        "fix even all balance 12 0.9 rcb", run()}},
      {"BesideShakeAndBarostat",
       {molecules_under_barostat(), kHalves, fix("rigid/small", "", "first"),
        "fix bonds second shake 1e-12 200 0 b 2 3 a 2",
        "fix md second npt temp 400 400 50 aniso 1 1 300", run(), "run 8 pre no"}},
      {"Deformed",
       {molecules(), kTilt, kDrift, fix("rigid/small"),
        "fix pull all deform 2 x erate 2e-3 xy erate 3e-3", run("f_bodies lx")}},
      {"DeformedWithoutRemap",
       {molecules(), fix("rigid/small"), "fix pull all deform 2 x erate 2e-3 remap none",
        thermo_output(), "run 4"},
       "does not remap x"},
      {"Berendsen",
       {molecules(), fix("rigid/small"), "fix box all press/berendsen aniso 1 1 100 modulus 1e5",
        run("f_bodies lx")}},
      {"EarlySums",
       {molecules(), fix("rigid/small"), "fix_modify bodies bodyforces early virial no",
        "fix add all addforce 1 0 -1", full_output(), "run 20"}},
      {"ShrinkWrapped",
       {"boundary p p s", molecules(), fix("rigid/nvt/small", kThermostat), run()}},
      {"SeveralRuns",
       {molecules_under_barostat(), kDrift, fix("rigid/npt/small", iso), watched(), "run 12",
        "run 12 pre no", "timestep 2", "run 12", "velocity all zero linear rigid bodies",
        "run 12"}},
      {"Linear",
       {dimers(small_melt()), "fix bodies all rigid/nvt/small custom v_pair temp 2 2 0.1", run()}},
      {"Flat", {dimers(disks()), "fix bodies all rigid/small custom v_pair", run()}},
      {"Deposited",
       {molecules(), fix("rigid/small", "mol ethanol"), "region spot block 3 4 3 4 3 4 units box",
        "fix add all deposit 1 0 4 7 region spot mol ethanol rigid bodies units box",
        "pair_style soft 2\npair_coeff * * 1\ndihedral_style zero\ndihedral_coeff *",
        thermo_output("f_bodies"), "run 10"},
       "deposit"},
      {"Spheres",
       {dimers(grains("sphere")), "set atom 1*9 diameter 0",
        "fix bodies all rigid/small custom v_pair", "compute turning all erotate/sphere",
        full_output("f_bodies c_turning", "omegax omegaz"), "run 12", "run 12"}},
      {"Ellipsoids",
       {dimers(grains("ellipsoid")), "set atom 1*8 shape 1 0.5 0.7",
        "fix bodies all rigid/small custom v_pair", full_output(), "run 4"},
       "oriented particles"},
  };
}

std::vector<RunCase> large_bodies() {
  const std::string held = "force 1 off on off torque 1*2 on off on";
  const std::string halves = " group 2 first second ";
  return {
      {"Halves",
       {molecules(), kHalves, kTilt, kDrift, "fix bodies all rigid" + halves + held,
        run(body_columns(1))}},
      {"Molecules",
       {molecules(), kDrift, fix("rigid/nvt", held + kHotThermostat), run(body_columns(2))}},
      {"Npt",
       {molecules(), fix("rigid/npt", std::string("aniso 1 1 200") + kThermostat),
        run("f_bodies lx")}},
      {"TwoFixes",
       {molecules_under_barostat(), kHalves, kDrift, "fix wall first rigid/nve single",
        fix("rigid/npt/small", std::string("iso 1 1 400") + kHotThermostat, "second"),
        run("f_wall")}},
      {"Flat",
       {dimers(disks()), "fix bodies all rigid/npt custom v_pair temp 2 2 0.1 iso 1 1 1",
        run("lx")}},
      // At no temperature the bath only drags. The CPU's rigid/small starts it uninitialized.
      {"Dragged",
       {molecules(), fix("rigid", "langevin 0 0 20 77 force 1 off on on"), run(body_columns(1)),
        "run 12"}},
      {"LongChain",
       {molecules(), fix("rigid/nvt", std::string("tparam 17 1 3") + kThermostat), thermo_output(),
        "run 4"},
       "a chain longer than 16"},
  };
}

INSTANTIATE_TEST_SUITE_P(RigidSmall, Trajectory,
                         in_both_precisions(with_cancelling_sums(small_bodies())), run_name);
INSTANTIATE_TEST_SUITE_P(RigidLarge, Trajectory,
                         in_both_precisions(with_cancelling_sums(large_bodies())), run_name);

// The bath's noise is not the CPU's, but in an ideal gas its effect is known.
class RigidLangevin : public DeviceTest, public testing::WithParamInterface<const char*> {
 protected:
  static constexpr int kBodies = 512;

  void start(const std::string& bath) {
    gas_ = std::make_unique<Simulation>(resident_arguments(Precision::kDouble));
    gas_->execute(water(8, 8, 8) + R"(
        unfix md
        kspace_style none
        pair_style zero 1
        pair_coeff * *
        bond_style none
        angle_style none
        neigh_modify every 10 check no
        thermo_modify norm no
        )" + fix(GetParam(), "langevin " + bath) +
                  R"(
        compute turning all erotate/rigid bodies
        compute moving all ke/rigid bodies
        thermo_style custom step c_turning c_moving
        run 0)");
  }

  double temperature(const std::string& compute) const {
    return lammps_eval(gas_->lammps(), compute.c_str()) / (1.5 * kBodies * 0.0019872067);
  }

  std::unique_ptr<Simulation> gas_;
};

// With a new seed this would give a false alarm less than once in a million.
TEST_P(RigidLangevin, HeatsTranslationAndRotationToTarget) {
  constexpr int kSamples = 3;
  start("900 900 10 77");
  double moving = 0;
  double turning = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    gas_->execute("run 30");
    moving += temperature("c_moving") / kSamples;
    turning += temperature("c_turning") / kSamples;
  }
  const double bound = 900 * 5.2 * std::sqrt(2.0 / (3 * kBodies * kSamples));
  EXPECT_NEAR(moving, 900, bound);
  EXPECT_NEAR(turning, 900, bound);
}

INSTANTIATE_TEST_SUITE_P(Styles, RigidLangevin, testing::Values("rigid/small", "rigid/nve/gpu"));

}  // namespace
}  // namespace tessera::test
