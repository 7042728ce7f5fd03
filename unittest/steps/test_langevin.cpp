// The statistics of fix langevin on the device, whose noise is not the CPU's. In an ideal gas they
// are known exactly. The seeds are fixed; with new ones, each statistical bound here would give a
// false alarm less than once in a million.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "atom.h"
#include "lammps.h"
#include "library.h"
#include "unittest/support/snapshot.h"

namespace tessera::test {
namespace {

constexpr double kSigmas = 5.2;
constexpr int kAtoms = 2000;
constexpr double kTimeStep = 0.05;
constexpr double kMasses[] = {1, 4};

// Odd atoms are light and even ones heavy. With a damping time of 1, velocities are forgotten
// after 100 steps.
const char* const kIdealGas = R"(
    lattice sc 0.01
    region cells block 0 20 0 10 0 10
    create_box 2 cells
    create_atoms 1 box
    group light id 1:2000:2
    group heavy subtract all light
    set group heavy type 2
    mass 1 1
    mass 2 4
    timestep 0.05
    neigh_modify every 50 check no
    thermo_modify norm no
    fix md all nve
)";

double mean_square(const std::vector<double>& values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
         static_cast<double>(values.size());
}

// For the mean square of normal deviates.
double relative_bound(size_t count) { return kSigmas * std::sqrt(2 / static_cast<double>(count)); }

class Langevin : public DeviceTest, public testing::WithParamInterface<Precision> {
 protected:
  void start(const std::string& commands) {
    gas_ = std::make_unique<Simulation>(resident_arguments(GetParam()));
    gas_->execute(kIdealGas + commands);
  }

  double value_of(const std::string& formula) const {
    return lammps_eval(gas_->lammps(), formula.c_str());
  }

  // Each component times the root of the mass, so that its variance is the temperature.
  std::vector<double> scaled_velocities() const {
    std::vector<double> values = per_atom_quantity(*gas_, gas_->lammps()->atom->v, 3).values;
    for (size_t i = 0; i < values.size(); ++i) values[i] *= std::sqrt(kMasses[i / 3 % 2]);
    return values;
  }

  static void expect_uncorrelated(const std::vector<double>& a, const std::vector<double>& b) {
    const auto count = static_cast<double>(a.size());
    const double covariance = std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / count;
    EXPECT_NEAR(covariance / std::sqrt(mean_square(a) * mean_square(b)), 0,
                kSigmas / std::sqrt(count));
  }

  std::unique_ptr<Simulation> gas_;
};

TEST_P(Langevin, GivesMaxwellVelocitiesAtItsTemperature) {
  start("fix bath all langevin 1.5 1.5 1.0 91");
  std::vector<double> samples;
  for (int i = 0; i < 6; ++i) {
    gas_->execute("run 100");
    const std::vector<double> velocities = scaled_velocities();
    samples.insert(samples.end(), velocities.begin(), velocities.end());
  }
  EXPECT_NEAR(mean_square(samples) / 1.5, 1, relative_bound(samples.size()));

  // Kolmogorov's distance from the normal distribution, with the Dvoretzky-Kiefer-Wolfowitz bound.
  std::sort(samples.begin(), samples.end());
  const auto count = static_cast<double>(samples.size());
  double distance = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const double expected = std::erfc(-samples[i] / std::sqrt(2 * 1.5)) / 2;
    distance = std::max(distance, std::abs(expected - (static_cast<double>(i) + 0.5) / count));
  }
  EXPECT_LT(distance, std::sqrt(std::log(2 / 1e-7) / (2 * count)));
}

TEST_P(Langevin, NoiseIsIndependentBetweenAxesAndAtoms) {
  start("fix bath all langevin 1 1 1.0 92\nrun 20");
  const std::vector<double> velocities = scaled_velocities();
  for (const int offset : {1, 2, 3, 6}) {
    std::vector<double> shifted = velocities;
    std::rotate(shifted.begin(), shifted.begin() + offset, shifted.end());
    expect_uncorrelated(velocities, shifted);
  }
}

TEST_P(Langevin, DiffusionFollowsMassAndScale) {
  start(R"(
      fix bath all langevin 1.5 1.5 1.0 93 scale 2 2.0
      run 150
      compute light light msd
      compute heavy heavy msd
      thermo_style custom step c_light[4] c_heavy[4]
      run 400)");
  const auto expected = [](double mass, double damping) {
    const double time = 400 * kTimeStep;
    return 6 * 1.5 * damping / mass * (time - damping * (1 - std::exp(-time / damping)));
  };
  EXPECT_NEAR(value_of("c_light[4]") / expected(kMasses[0], 1), 1, relative_bound(3 * kAtoms / 2));
  EXPECT_NEAR(value_of("c_heavy[4]") / expected(kMasses[1], 2), 1, relative_bound(3 * kAtoms / 2));
}

TEST_P(Langevin, FollowsRampOverSeveralRuns) {
  start("fix bath all langevin 1 5 1.0 94");
  for (const double target : {3, 5}) {
    gas_->execute("run 100 start 0 stop 200");
    // The gas lags by half the damping time, which is 10 steps.
    EXPECT_NEAR(mean_square(scaled_velocities()) / (target - 0.2), 1, relative_bound(3 * kAtoms));
  }
}

TEST_P(Langevin, GroupsKeepTheirOwnTemperatures) {
  start("fix cold light langevin 1 1 1.0 95\nfix hot heavy langevin 3 3 1.0 95\nrun 100");
  EXPECT_NEAR(value_of("ke(light)") / (1.5 * kAtoms / 2), 1, relative_bound(3 * kAtoms / 2));
  EXPECT_NEAR(value_of("ke(heavy)") / (4.5 * kAtoms / 2), 1, relative_bound(3 * kAtoms / 2));
}

TEST_P(Langevin, ZeroKeepsTheGroupAtRest) {
  start("fix bath light langevin 1 1 1.0 96 zero yes\nrun 100");
  // Without it the centre would move at 0.03.
  EXPECT_LT(value_of("abs(vcm(light,x))+abs(vcm(light,y))+abs(vcm(light,z))"), 1e-6);
  EXPECT_NEAR(value_of("ke(light)") / (1.5 * kAtoms / 2), 1, relative_bound(3 * kAtoms / 2));
  EXPECT_EQ(value_of("ke(heavy)"), 0);
}

TEST_P(Langevin, TallyIsTheHeatGiven) {
  start("fix bath all langevin 1 1 1.0 97 tally yes zero yes\nrun 100");
  // The tally is exact between half steps. The ends add some 0.05% of noise.
  EXPECT_NEAR(-value_of("f_bath") / value_of("ke(all)"), 1, 0.01);
}

TEST_P(Langevin, SeedDecidesTheNoise) {
  const auto velocities_with = [&](const std::string& seed, const std::string& settings) {
    start("fix bath all langevin 1 1 1.0 " + seed + "\n" + settings + "\nrun 20");
    return scaled_velocities();
  };
  const std::vector<double> first = velocities_with("98", "");
  EXPECT_EQ(velocities_with("98", "neigh_modify every 3"), first);
  expect_uncorrelated(velocities_with("99", ""), first);
}

// Between outputs a step's last kick is left to the next step, or to the end of the run.
TEST_P(Langevin, OutputDoesNotChangeTheTrajectory) {
  const auto velocities_with = [&](const std::string& commands) {
    start("fix bath light langevin 1 3 1.0 98\n" + commands);
    return scaled_velocities();
  };
  // A GPU may fuse other products and sums in one kernel than in two.
  const auto as_if_seen_each_step =
      testing::Pointwise(testing::DoubleNear(1e-13), velocities_with("thermo 1\nrun 20"));
  EXPECT_THAT(velocities_with("thermo 7\nrun 20"), as_if_seen_each_step);
  EXPECT_THAT(velocities_with("run 20"), as_if_seen_each_step);
}

TEST_P(Langevin, RepeatedStepsGetNewNoise) {
  start("fix bath all langevin 1 1 1.0 100\nrun 20");
  const std::vector<double> first = scaled_velocities();
  gas_->execute("velocity all set 0 0 0\nreset_timestep 0\nrun 20");
  expect_uncorrelated(scaled_velocities(), first);
}

TEST_P(Langevin, RedefinedFixGetsNewNoiseFromLaterSteps) {
  start("fix bath all langevin 1 1 1.0 101\nrun 100");
  const std::vector<double> first = scaled_velocities();
  gas_->execute("velocity all set 0 0 0\nunfix bath\nfix bath all langevin 1 1 1.0 101\nrun 100");
  expect_uncorrelated(scaled_velocities(), first);
}

INSTANTIATE_TEST_SUITE_P(IdealGas, Langevin, both_precisions(), [](const auto& info) {
  return "Resident_" + testing::PrintToString(info.param);
});

}  // namespace
}  // namespace tessera::test
