// Forces and torques of the ellipsoid potentials against finite differences of their energy.
#include <cstdlib>
#include <functional>

#include "lib/ellipsoid/parameters.h"
#include "unittest/lib/device_scene.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/needs_device.h"

namespace tessera::test {
namespace {

struct Model {
  std::string name;
  std::function<std::unique_ptr<PairKernels>(System&, const EllipsoidParameters&)> make_kernels;
  bool has_spheres;
};

std::ostream& operator<<(std::ostream& out, const Model& model) { return out << model.name; }

Model gay_berne(const std::string& name, GayBerneSettings settings) {
  // For any other mu, LAMMPS's torque beside a sphere is not the derivative of its energy.
  return {name,
          [=](System& system, const EllipsoidParameters& parameters) {
            return make_gay_berne_kernels(system, parameters, settings);
          },
          settings.mu == 1};
}

// Eight particles at the shaken corners of a cube. All but one pair in seven are in range.
struct Cluster {
  Cluster(const Model& model, int seed, double unit = 1) {
    scene.box = periodic_cube(40 * unit);
    scene.cutoff = 4.1 * unit;
    scene.skin = 2 * unit;
    parameters.types = {{true, Vec3d{0.5, 0.7, 0.9} * unit, {1.0, 1.4, 2.5}},
                        {true, Vec3d{0.8, 0.4, 0.6} * unit, {0.6, 1.2, 0.9}},
                        {!model.has_spheres, Vec3d{0.5, 0.5, 0.5} * unit, {1.1, 1.1, 1.1}}};
    Dice dice(seed);
    for (int i = 0; i < atom_types; ++i) {
      for (int j = 0; j < atom_types; ++j) {
        parameters.pairs.push_back(
            {1 + 0.2 * (i + j), (0.9 + 0.05 * i * j) * unit, scene.cutoff, 0});
      }
    }
    for (int atom = 0; atom < 8; ++atom) {
      const Vec3i corner{atom & 1, atom >> 1 & 1, atom >> 2};
      scene.add_atom((corner.as<double>() * 2.6 + dice.vector(9.95, 10.05)) * unit);
      scene.atoms.back().type = (atom + seed) % atom_types;
      orientations.push_back(Quaternion{dice.between(-1, 1), dice.vector(-1, 1)}.normalized());
    }
  }

  Scene scene;
  EllipsoidParameters parameters;
  std::vector<Quaternion> orientations;
};

struct Outcome {
  double energy;
  std::vector<Vec3d> force, torque;
};

Outcome evaluate(const Model& model, const Cluster& cluster,
                 Precision precision = Precision::full_double) {
  DeviceScene device(cluster.scene, precision);
  AtomStore& atoms = device.system.atoms;
  Stream& stream = device.system.stream;
  atoms.keep(stream, {field::orientation, field::angular_momentum, field::torque, field::shape});
  atoms.zero(stream, rotor_fields, 0);
  stream.copy_and_wait(atoms.data(field::orientation), cluster.orientations.data(),
                       atoms.count() * sizeof(Quaternion));

  PairTerm term(device.system);
  term.set_kernels(model.make_kernels(device.system, cluster.parameters));
  term.set_special_weights({{1, 1, 1, 1}, {}});
  term.set_list_rules(cluster.scene.cutoff, {});
  device.use(term);
  device.evaluate(term, {false, true});

  Outcome outcome{device.read(device.forces.accumulators(), 1)[0].total().energy,
                  device.download(field::force),
                  {}};
  const AtomRecords torques = atoms.records({field::torque}, atoms.count());
  for (int atom = 0; atom < atoms.count(); ++atom) {
    outcome.torque.push_back(torques.get(field::torque, atom));
  }
  return outcome;
}

double relative_error(const std::vector<Vec3d>& actual, const std::vector<Vec3d>& expected,
                      double unit = 1) {
  double error = 0;
  double size = 0;
  for (std::size_t atom = 0; atom < expected.size(); ++atom) {
    error += norm_sq(actual.at(atom) * unit - expected[atom]);
    size += norm_sq(expected[atom]);
  }
  return std::sqrt(error / size);
}

void shift(Cluster& cluster, int atom, Vec3d step) { cluster.scene.positions[atom] += step; }

void turn(Cluster& cluster, int atom, Vec3d angles) {
  Quaternion& q = cluster.orientations[atom];
  const Vec3d half = angles * 0.5;
  q = Quaternion{q.w - dot(half, q.v), q.v + half * q.w + cross(half, q.v)}.normalized();
}

std::vector<Vec3d> energy_descent(const Model& model, const Cluster& cluster,
                                  void (*move)(Cluster&, int, Vec3d)) {
  constexpr double step = 1e-5;
  std::vector<Vec3d> descent(cluster.scene.count());
  for (int atom = 0; atom < cluster.scene.count(); ++atom) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto energy_at = [&](double amount) {
        Cluster moved = cluster;
        Vec3d change{};
        change.set(axis, amount);
        move(moved, atom, change);
        return evaluate(model, moved).energy;
      };
      descent[atom].set(axis, (energy_at(-step) - energy_at(step)) / (2 * step));
    }
  }
  return descent;
}

class Ellipsoids : public NeedsDevice, public testing::WithParamInterface<Model> {};

TEST_P(Ellipsoids, ForcesAndTorquesAreDerivativesOfTheEnergy) {
  for (int seed = 0; seed < 3; ++seed) {
    const Cluster cluster(GetParam(), seed);
    const Outcome outcome = evaluate(GetParam(), cluster);
    EXPECT_LT(relative_error(outcome.force, energy_descent(GetParam(), cluster, shift)), 1e-7);
    EXPECT_LT(relative_error(outcome.torque, energy_descent(GetParam(), cluster, turn)), 1e-7);
  }
}

TEST_P(Ellipsoids, MixedPrecisionHoldsInMetres) {
  constexpr double nanometre = 1e-9;
  const Outcome expected = evaluate(GetParam(), Cluster(GetParam(), 0));
  const Outcome actual = evaluate(GetParam(), Cluster(GetParam(), 0, nanometre), Precision::mixed);
  EXPECT_NEAR(actual.energy / expected.energy, 1, 1e-5);
  EXPECT_LT(relative_error(actual.force, expected.force, nanometre), 2e-5);
  EXPECT_LT(relative_error(actual.torque, expected.torque), 2e-5);
}

TEST_P(Ellipsoids, PairsInTheSkinAddNothingWithoutTheFilter) {
  const Cluster cluster(GetParam(), 0);
  const Outcome filtered = evaluate(GetParam(), cluster);
  const Forced forced(without_filter);
  const Outcome unfiltered = evaluate(GetParam(), cluster);
  EXPECT_NEAR(unfiltered.energy / filtered.energy, 1, 1e-13);
  EXPECT_LT(relative_error(unfiltered.force, filtered.force), 1e-13);
  EXPECT_LT(relative_error(unfiltered.torque, filtered.torque), 1e-13);
}

INSTANTIATE_TEST_SUITE_P(, Ellipsoids,
                         testing::Values(gay_berne("GayBerne", {1, 1.5, 1}),
                                         gay_berne("GayBerneSquaredChi", {1, 0.5, 2}),
                                         gay_berne("GayBerneOddExponents", {0.8, 0.7, 1.3}),
                                         Model{"ReSquared", make_re_squared_kernels, true}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace tessera::test
