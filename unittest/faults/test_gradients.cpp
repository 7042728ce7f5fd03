// Where the CPU's force or torque is not the gradient of its energy, physics is the oracle.

#include <gmock/gmock.h>

#include "library.h"
#include "unittest/support/simulation.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

double value_of(Simulation& simulation, const std::string& formula) {
  simulation.execute("variable wanted equal " + formula + "\nthermo_style custom v_wanted pe\n" +
                     "thermo_modify norm no\nrun 0 post no");
  return *static_cast<const double*>(lammps_last_thermo(simulation.lammps(), "data", 0));
}

class Gradient : public DeviceTest, public testing::WithParamInterface<Precision> {
 protected:
  // `move` makes the command that changes a coordinate by so much. The energies are in double.
  template <class Move>
  static void expect_downhill(const std::string& system, const std::string& force, Move move,
                              double step, double tolerance) {
    Simulation gpu(gpu_arguments(GetParam()));
    gpu.execute(system);
    Simulation exact(gpu_arguments(Precision::kDouble));
    exact.execute(system + "\n" + move(step));
    const double ahead = value_of(exact, "pe");
    exact.execute(move(-2 * step));
    const double slope = (ahead - value_of(exact, "pe")) / (2 * step);
    EXPECT_NEAR(value_of(gpu, force) / -slope, 1, tolerance);
    EXPECT_THAT(gpu.log_lines("differs here"), testing::SizeIs(1));
  }

  static std::string lift(double height) {
    return "displace_atoms probe move 0 0 " + std::to_string(height) + " units box";
  }
};

const char* const kIonsInASlab = R"(
    atom_style charge
    atom_modify map array
    boundary p p f
    region space block 0 8 0 8 -1.3 6.7
    create_box 1 space
    create_atoms 1 single 2.0 2.3 0.8
    create_atoms 1 single 3.1 4.0 4.3
    mass 1 1
    set atom 1 charge 1
    set atom 2 charge -1
    group probe id 1
    pair_style coul/long 3.0
    pair_coeff * *
    pair_modify table 0
    kspace_style pppm 1e-5
    kspace_modify slab 3.0 diff ad mesh 24 24 72 gewald 0.9)";

// What is left is the self force, which the forces lack and the energy has.
TEST_P(Gradient, OfASlabWithDiffAd) { expect_downhill(kIonsInASlab, "fz[1]", lift, 0.01, 1e-3); }

std::string water_slab(int factor) {
  return "boundary p p f\natom_modify map array\n" + water(3, 3, 2) + R"(
      change_box all z delta -3 4 units box
      group probe id 1
      pair_style lj/cut/tip4p/long 1 2 1 1 0.1546 4.5
      pair_coeff 1 1 0.1852 3.1589
      pair_coeff * 2 0 1
      pair_modify table 0 shift yes
      compute each all pe/atom
      compute all_atoms all reduce sum c_each
      kspace_style pppm/tip4p 1e-5
      kspace_modify gewald 0.7 order 7 slab )" +
         std::to_string(factor) + " mesh 24 24 " + std::to_string(30 * factor) + "\n";
}

TEST_P(Gradient, OfASlabOfFourSiteWater) {
  expect_downhill(water_slab(2) + "set atom 1 charge -0.3", "fz[1]", lift, 0.001, 1e-3);
}

TEST_P(Gradient, FourSiteWaterHasOneEnergyInAnySlab) {
  std::vector<double> energies;
  for (const int factor : {2, 3}) {
    Simulation gpu(gpu_arguments(GetParam()));
    gpu.execute(water_slab(factor));
    energies.push_back(value_of(gpu, "pe"));
    EXPECT_NEAR(value_of(gpu, "c_all_atoms"), energies.back(), 2e-3);
  }
  EXPECT_NEAR(energies[0], energies[1], 2e-3);
}

TEST_P(Gradient, OfAnEllipsoidBesideASphere) {
  for (const std::string exponents : {"1 2", "1.7 1.3"}) {
    const std::string pair = R"(
        atom_style ellipsoid
        region space block -8 8 -8 8 -8 8
        create_box 2 space
        create_atoms 1 single 0 0 0
        create_atoms 2 single 2.3 0.6 0.2
        set type 1 mass 1 shape 3 1 1.2
        set type 2 mass 1 shape 1 1 1
        group probe id 1
        compute torque all property/atom tqz
        compute on_probe probe reduce sum c_torque
        pair_style gayberne 1 )" +
                             exponents + R"( 5
        pair_coeff 1 1 1 1 0.2 1 0.7 0 0 0
        pair_coeff 2 2 1 1 1 1 1 0 0 0)";
    const auto turn = [](double radians) {
      return "displace_atoms probe rotate 0 0 0 0 0 1 $(" + std::to_string(radians) +
             "*180/PI) units box";
    };
    expect_downhill(pair, "c_on_probe", turn, 1e-4, 1e-4);
  }
}

INSTANTIATE_TEST_SUITE_P(, Gradient, both_precisions(), [](const auto& info) {
  return "In_" + testing::PrintToString(info.param);
});

}  // namespace
}  // namespace tessera::test
