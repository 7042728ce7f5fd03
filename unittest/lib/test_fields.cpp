// A program of its own, since it runs on several ranks.
#include <mpi.h>

#include "unittest/lib/device_scene.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/needs_device.h"
#include "unittest/support/suite.h"

namespace tessera::test {
namespace {

// All that a new field takes.
constexpr AtomField<Vec3d> spin{31, "spins", field::everywhere};

constexpr double side = 12;
constexpr int atoms_per_rank = 150;

Vec3d spin_of(int id) { return {1.0 * id, 0.5 * id, -1.0 / id}; }

struct NeedsAllNeighbors final : ForceTerm {
  using ForceTerm::ForceTerm;
  Shell shell() const override { return Shell::full; }
  void reserve() override {}
  void rebuild(Stream& /*stream*/) override {}
  void compute(Stream& /*stream*/, const Outputs& /*outputs*/) override {}
};

// Each rank has a slab along x.
class Fields : public NeedsDevice {
 protected:
  Fields() {
    MPI_Comm_rank(MPI_COMM_WORLD, &me_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    Dice dice(me_);
    scene_.box = periodic_cube(side);
    for (int atom = 0; atom < atoms_per_rank; ++atom) {
      const Vec3d at{dice.between(me_, me_ + 1) / ranks_, dice.between(0, 1), dice.between(0, 1)};
      scene_.add_atom(scene_.box.lo + at * side);
      scene_.atoms.back().id += me_ * atoms_per_rank;
    }
  }

  // The charges and the groups are changed on the device alone.
  static void set_values(System& system, const Scene& scene) {
    system.atoms.keep(system.stream, {spin});
    const AtomRecords records =
        system.atoms.records({spin, field::charge, field::groups}, scene.count());
    for (int host = 0; host < scene.count(); ++host) {
      const int id = scene.atoms[host].id;
      records.set(spin, host, spin_of(id));
      records.set(field::charge, host, 0.25 * id);
      records.set(field::groups, host, 2 * id + 1);
    }
    system.atoms.unpack(system.stream, records.fields, {scene.count()}, records.words);
  }

  void expect_values_with_their_atoms(DeviceScene& device) const {
    const AtomStore& atoms = device.system.atoms;
    const int count = atoms.with_remotes();
    EXPECT_EQ(count > atoms.count(), ranks_ > 1);
    const std::vector<int> ids = device.read(atoms.data(field::id), count);
    EXPECT_FALSE(std::is_sorted(ids.begin(), ids.begin() + atoms.count()));
    const std::vector<Vec3d> spins = device.read(atoms.data(spin), count);
    const std::vector<double> charges = device.read(atoms.data(field::charge), count);
    const std::vector<int> groups = device.read(atoms.data(field::groups), count);
    for (int atom = 0; atom < count; ++atom) {
      ASSERT_TRUE(spins[atom] == spin_of(ids[atom])) << "atom " << ids[atom];
      ASSERT_EQ(charges[atom], 0.25 * ids[atom]);
      ASSERT_EQ(groups[atom], 2 * ids[atom] + 1);
    }
  }

  // Hands the leavers to the next rank.
  std::vector<std::uint32_t> pass_on(const AtomRecords& records) const {
    for (int entry = 0; me_ + 1 == ranks_ && entry < records.count; ++entry)
      records.set(field::position, entry, records.get(field::position, entry) - Vec3d{side, 0, 0});
    std::vector<std::uint32_t> arrivals(atoms_per_rank * records.words_each);
    MPI_Status status;
    MPI_Sendrecv(records.words, records.count * records.words_each, MPI_UINT32_T,
                 (me_ + 1) % ranks_, 0, arrivals.data(), static_cast<int>(arrivals.size()),
                 MPI_UINT32_T, (me_ + ranks_ - 1) % ranks_, 0, MPI_COMM_WORLD, &status);
    int words = 0;
    MPI_Get_count(&status, MPI_UINT32_T, &words);
    arrivals.resize(words);
    return arrivals;
  }

  int me_ = 0;
  int ranks_ = 1;
  Scene scene_;
};

TEST_F(Fields, FollowTheirAtomsThroughSortsTheHaloAndMigration) {
  DeviceScene device(scene_, Precision::mixed, {MPI_Comm_c2f(MPI_COMM_WORLD), {}});
  System& system = device.system;
  const Region slab{{1.0 * me_ / ranks_, 0, 0}, {(me_ + 1.0) / ranks_, 1, 1}};
  system.halo.set_home({slab, 0});
  NeedsAllNeighbors term(system);
  device.use(term);
  device.pipeline.set_host({fail_on_warning, nullptr, 0});
  set_values(system, scene_);
  device.pipeline.build_lists();
  expect_values_with_their_atoms(device);

  for (Vec3d& position : scene_.positions) position.x += 1.5;
  device.move_to(scene_);
  const Leavers leavers =
      system.migration.find_leavers(system.stream, slab, 0, device.ranges, system.interrupt.data());
  EXPECT_GT(leavers.records.count, 5);
  system.migration.apply(system.stream, pass_on(leavers.records), {});
  device.pipeline.build_lists();
  EXPECT_EQ(system.ranks.sum(system.atoms.count()), ranks_ * atoms_per_rank);
  expect_values_with_their_atoms(device);
}

}  // namespace
}  // namespace tessera::test

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int exit_code = tessera::test::run_suite(argc, argv);
  MPI_Finalize();
  return exit_code;
}
