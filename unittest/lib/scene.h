// Seeded systems of atoms, on the host.
#pragma once

#include <ostream>
#include <vector>

#include "lib/atoms/atom_store.h"
#include "lib/neighbor/exclusions.h"

namespace tessera::test {

inline constexpr int atom_types = 3;
inline constexpr int group_all = 1;

struct Scene {
  Box box{};
  double cutoff = 2.5;
  double skin = 0.5;
  std::vector<Vec3d> positions;
  std::vector<AtomProperties> atoms;
  SpecialLists specials;
  ExclusionRules exclusions;

  int count() const { return static_cast<int>(positions.size()); }
  double reach() const { return cutoff + skin; }
  // Uncharged, of the first type, with the next ID.
  void add_atom(Vec3d position);
};

Box periodic_cube(double side);
// The atoms move with the box.
Scene strained(Scene scene, const Triangular& strain, Vec3d lo_shift = {});

enum class Arrangement {
  liquid,
  box_under_two_cutoffs,
  box_under_one_cutoff,
  lattice,
  droplets_in_vacuum,
  dilute_gas,
  dense_clump,
  outside_open_faces,
  one_atom,
  no_atoms,
};

std::vector<Arrangement> all_arrangements();
std::ostream& operator<<(std::ostream& out, Arrangement arrangement);

// The seed also picks the dimension, tilt, periodicity, origin, skin, special partners and
// exclusions.
Scene random_scene(Arrangement arrangement, int seed);

}  // namespace tessera::test
