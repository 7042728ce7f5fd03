#include "unittest/lib/scene.h"

#include <algorithm>
#include <limits>
#include <map>

#include "unittest/lib/dice.h"

namespace tessera::test {
namespace {

constexpr const char* arrangement_names[] = {
    "Liquid",    "BoxUnderTwoCutoffs", "BoxUnderOneCutoff", "Lattice", "DropletsInVacuum",
    "DiluteGas", "DenseClump",         "OutsideOpenFaces",  "OneAtom", "NoAtoms"};

Vec3d random_lengths(Arrangement arrangement, double cutoff, Dice& dice) {
  switch (arrangement) {
    case Arrangement::box_under_two_cutoffs:
      return dice.vector(1, 2) * cutoff;
    case Arrangement::box_under_one_cutoff:
    case Arrangement::one_atom: {
      Vec3d lengths = dice.vector(0.4, 1.5);
      lengths.set(dice.below(2), dice.between(0.3, 1));
      return lengths * cutoff;
    }
    case Arrangement::lattice:
      return {4.0 + dice.below(6), 4.0 + dice.below(6), 4.0 + dice.below(6)};
    case Arrangement::droplets_in_vacuum:
      return dice.vector(0.3, 1) * std::pow(10, dice.between(2, 5));
    case Arrangement::dilute_gas:
    case Arrangement::dense_clump:
      return dice.vector(20, 60);
    default:
      return dice.vector(5, 12);
  }
}

Box random_box(Arrangement arrangement, double cutoff, Dice& dice) {
  const int dimension = dice.one_in(4) ? 2 : 3;
  const Vec3d lengths = random_lengths(arrangement, cutoff, dice);
  Triangular cell{lengths.x, lengths.y, dimension == 3 ? lengths.z : 1, 0, 0, 0};
  if (dice.one_in(2)) {
    const Vec3d tilt = dice.vector(-0.6, 0.6) * Vec3d{cell.xx, cell.xx, cell.yy};
    cell.xy = tilt.x;
    if (dimension == 3) {
      cell.xz = tilt.y;
      cell.yz = tilt.z;
    }
  }
  Vec3i periodic{1, 1, 1};
  if (dice.one_in(2)) periodic = {dice.below(2), dice.below(2), dice.below(2)};
  if (arrangement == Arrangement::outside_open_faces) periodic.set(dice.below(dimension), 0);

  Vec3d lo{};
  if (dice.one_in(2)) lo = dice.vector(-1, 1) * (dice.one_in(2) ? 1e5 : 10);
  if (dimension == 2) {
    periodic.z = 0;
    lo.z = -0.5;
  }
  return Box::make(lo, cell, periodic, dimension);
}

Vec3d position_at(const Box& box, Vec3d fraction) {
  if (box.dimension == 2) fraction.z = 0.5;
  return box.lo + box.cell * fraction;
}

void add_at_fraction(Scene& scene, Vec3d fraction) {
  scene.add_atom(position_at(scene.box, fraction));
}

// A little past the faces too, as between two rebuilds.
void scatter(Scene& scene, int count, Dice& dice) {
  for (int atom = 0; atom < count; ++atom) add_at_fraction(scene, dice.vector(-0.02, 1.02));
}

// At a corner it lies across every periodic face.
void add_ball(Scene& scene, int count, double radius, Dice& dice) {
  const Vec3d centre = position_at(scene.box, dice.one_in(2) ? Vec3d{} : dice.vector(0, 1));
  for (int atom = 0; atom < count; ++atom) {
    scene.add_atom(centre + dice.in_unit_ball(scene.box.dimension) * radius);
  }
}

// Atoms sit right on the faces of the box and of the cells.
void add_lattice(Scene& scene) {
  const Vec3d points = scene.box.cell.diagonal();
  for (int z = 0; z < points.z; ++z) {
    for (int y = 0; y < points.y; ++y) {
      for (int x = 0; x < points.x; ++x) {
        add_at_fraction(scene, {x / points.x, y / points.y, z / points.z});
      }
    }
  }
}

void add_atoms_outside(Scene& scene, Dice& dice) {
  for (int bunch = 0; bunch < 6; ++bunch) {
    Vec3d centre = dice.vector(0, 1);
    for (int axis = 0; axis < scene.box.dimension; ++axis) {
      if (scene.box.periodic[axis] != 0 || dice.one_in(3)) continue;
      const double outside = std::pow(10, dice.between(-1.5, 4));
      centre.set(axis, dice.one_in(2) ? -outside : 1 + outside);
    }
    for (int atom = 0; atom < 12; ++atom) add_at_fraction(scene, centre + dice.vector(-0.2, 0.2));
  }
}

void place_atoms(Scene& scene, Arrangement arrangement, Dice& dice) {
  const auto filling = [&](double density) {
    return std::clamp(static_cast<int>(density * scene.box.volume()), 2, 700);
  };
  switch (arrangement) {
    case Arrangement::lattice:
      return add_lattice(scene);
    case Arrangement::droplets_in_vacuum:
      for (int left = 1 + dice.below(3); left > 0; --left) add_ball(scene, 150, 4, dice);
      return scatter(scene, dice.below(20), dice);
    case Arrangement::dilute_gas:
      return scatter(scene, 50 + dice.below(600), dice);
    case Arrangement::dense_clump:
      add_ball(scene, 250, 1.5, dice);
      return scatter(scene, 400, dice);
    case Arrangement::outside_open_faces:
      add_atoms_outside(scene, dice);
      return scatter(scene, filling(0.4), dice);
    case Arrangement::one_atom:
      return scatter(scene, 1, dice);
    case Arrangement::no_atoms:
      return;
    default:
      return scatter(scene, filling(dice.between(0.3, 1.5)), dice);
  }
}

void assign_properties(Scene& scene, Dice& dice) {
  const int id_spacing = dice.one_in(2) ? 1 : std::numeric_limits<int>::max() / (scene.count() + 1);
  const int types = dice.one_in(4) ? 1 : atom_types;
  for (AtomProperties& atom : scene.atoms) {
    atom.id = atom.id * id_spacing - dice.below(id_spacing);
    atom.type = dice.below(types);
    atom.groups = group_all | dice.below(8) << 1;
    atom.molecule = dice.below(4);
    atom.charge = dice.between(0.5, 1) * (dice.one_in(2) ? 1 : -1);
  }
  for (int atom = 1; atom < scene.count(); ++atom) {
    std::swap(scene.atoms[atom], scene.atoms[dice.below(atom + 1)]);
  }
}

// Mostly nearby atoms. The others are near only through a far image, if at all.
void assign_special_partners(Scene& scene, Dice& dice) {
  const bool only_excluded = dice.one_in(4);
  std::vector<std::map<int, PairKind>> partners(scene.count());
  for (int i = 0; i < scene.count(); ++i) {
    for (int attempt = 0; attempt < 100 && partners[i].size() < 10; ++attempt) {
      const int j = dice.below(scene.count());
      const bool near = norm_sq(scene.positions[i] - scene.positions[j]) < square(scene.cutoff);
      if (i == j || !(near || dice.one_in(40))) continue;
      partners[i][j] = partners[j][i] =
          only_excluded ? PairKind::excluded : static_cast<PairKind>(1 + dice.below(4));
    }
  }
  for (const auto& of_atom : partners) {
    scene.specials.ranges.push_back(
        {static_cast<int>(scene.specials.partners.size()), static_cast<int>(of_atom.size())});
    for (const auto& [j, kind] : of_atom)
      scene.specials.partners.push_back({scene.atoms[j].id, kind});
  }
}

void assign_exclusions(Scene& scene, Dice& dice) {
  ExclusionRules& rules = scene.exclusions;
  if (dice.one_in(4)) {
    const int a = dice.below(atom_types);
    const int b = dice.below(atom_types);
    rules.types = atom_types;
    rules.type_pairs.assign(atom_types * atom_types, 0);
    rules.type_pairs[a * atom_types + b] = rules.type_pairs[b * atom_types + a] = 1;
  }
  while (dice.one_in(3)) {
    rules.groups.push_back(
        {static_cast<GroupRule::Kind>(dice.below(4)), 2 << dice.below(3), 2 << dice.below(3)});
  }
}

}  // namespace

void Scene::add_atom(Vec3d position) {
  positions.push_back(position);
  atoms.push_back({count(), 0, group_all, 0, 0, 1});
}

Box periodic_cube(double side) { return Box::make({}, {side, side, side, 0, 0, 0}, {1, 1, 1}, 3); }

Scene strained(Scene scene, const Triangular& strain, Vec3d lo_shift) {
  const Box old = scene.box;
  const Triangular stretch = strain - Triangular{-1, -1, -1, 0, 0, 0};
  scene.box = Box::make(old.lo + lo_shift, stretch * old.cell, old.periodic, old.dimension);
  for (Vec3d& position : scene.positions) position = scene.box.lo + stretch * (position - old.lo);
  return scene;
}

std::vector<Arrangement> all_arrangements() {
  std::vector<Arrangement> all(std::size(arrangement_names));
  for (std::size_t k = 0; k < all.size(); ++k) all[k] = static_cast<Arrangement>(k);
  return all;
}

std::ostream& operator<<(std::ostream& out, Arrangement arrangement) {
  return out << arrangement_names[static_cast<int>(arrangement)];
}

Scene random_scene(Arrangement arrangement, int seed) {
  Dice dice(seed * std::size(arrangement_names) + static_cast<int>(arrangement));
  const bool lattice = arrangement == Arrangement::lattice;
  Scene scene;
  scene.cutoff = lattice ? 2.5 : dice.between(1.5, 3);
  scene.skin = dice.one_in(6) ? 0 : (lattice ? 0.5 : dice.between(0.1, 1));
  scene.box = random_box(arrangement, scene.cutoff, dice);
  place_atoms(scene, arrangement, dice);
  assign_properties(scene, dice);
  // On a lattice a partner may be exactly half a box away, where rounding decides its kind.
  if (!lattice && !dice.one_in(3)) assign_special_partners(scene, dice);
  assign_exclusions(scene, dice);
  return scene;
}

}  // namespace tessera::test
