// Evaluations of the long-range terms that want only the energy.

#include <gmock/gmock.h>

#include "lib/kspace/ewald_term.h"
#include "lib/kspace/pppm_term.h"
#include "unittest/lib/device_scene.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/needs_device.h"

namespace tessera::test {
namespace {

class EnergyOnly : public NeedsDevice {
 protected:
  static constexpr int molecules = 20;
  static constexpr SumSettings sum{0.8, 1, false, true, 1, 0, 6 * molecules};

  static Scene water() {
    Scene scene;
    scene.box = periodic_cube(8);
    Dice dice(1);
    for (int molecule = 0; molecule < molecules; ++molecule) {
      const Vec3d oxygen{dice.between(0, 7), dice.between(0, 7), dice.between(0, 7)};
      scene.add_atom(oxygen);
      scene.atoms.back().charge = -2;
      for (const Vec3d bond : {Vec3d{0.9, 0, 0}, Vec3d{0, 0.9, 0}}) {
        scene.add_atom(oxygen + bond);
        scene.atoms.back().charge = 1;
        scene.atoms.back().type = 1;
      }
    }
    return scene;
  }

  template <class Term, class... Settings>
  static void expect_same_energy_and_no_forces(const Settings&... settings) {
    DeviceScene device(water(), Precision::full_double);
    Term term(device.system);
    term.configure(settings...);
    device.use(term);
    Request request;
    request.energy = true;
    device.evaluate(term, request);
    const double energy = device.forces.reported(term).energy;
    EXPECT_THAT(device.download(field::force), testing::Each(testing::Ne(Vec3d{})));

    request.discards_forces = true;
    device.evaluate(term, request);
    EXPECT_NEAR(device.forces.reported(term).energy, energy, 1e-12 * std::fabs(energy));
    EXPECT_THAT(device.download(field::force), testing::Each(Vec3d{}));
  }
};

TEST_F(EnergyOnly, Pppm) {
  for (const bool analytic_gradient : {false, true}) {
    const MeshSettings mesh{sum, {8, 9, 10}, 4, analytic_gradient};
    expect_same_energy_and_no_forces<PppmTerm>(mesh);
    expect_same_energy_and_no_forces<PppmTerm>(mesh, WaterCharges::Settings{{0, 1, 0.25}, 1});
  }
}

TEST_F(EnergyOnly, Ewald) {
  expect_same_energy_and_no_forces<EwaldTerm>(
      EwaldSettings{sum, false, true, 0, periodic_cube(8).cell, {3, 3, 3}, {{3, 3, 3}, 6}});
}

}  // namespace
}  // namespace tessera::test
