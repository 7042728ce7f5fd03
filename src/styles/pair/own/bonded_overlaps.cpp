#include "src/styles/pair/own/bonded_overlaps.h"

#include <cmath>

#include "atom.h"
#include "bond.h"
#include "force.h"
#include "lib/runtime/vec.h"

namespace tessera {

namespace {

constexpr double bonded_shrinkage = 0.95;

// 3 / pi times the volume of the first sphere's cap beyond the plane where the two intersect.
double cap(double radius, double other_radius, double distance) {
  const double height = (square(other_radius) - square(radius - distance)) / (2 * distance);
  return square(height) * (3 * radius - height);
}

}  // namespace

std::vector<double> scales_from_bonds(LAMMPS_NS::LAMMPS& lmp,
                                      const std::function<double(int)>& radius) {
  const LAMMPS_NS::Atom& atom = *lmp.atom;
  int ids = 1;
  for (int i = 0; i < atom.nlocal; ++i) ids = max(ids, atom.tag[i] + 1);
  MPI_Allreduce(MPI_IN_PLACE, &ids, 1, MPI_INT, MPI_MAX, lmp.world);
  const auto sum_over_ranks = [&](std::vector<double>& values) {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), ids, MPI_DOUBLE, MPI_SUM, lmp.world);
  };

  std::vector<double> radii(ids), lenses(ids), bonds(ids);
  for (int i = 0; i < atom.nlocal; ++i) radii[atom.tag[i]] = radius(i);
  sum_over_ranks(radii);
  for (int i = 0; i < atom.nlocal && atom.nbonds > 0; ++i) {
    for (int k = 0; k < atom.num_bond[i]; ++k) {
      const int own = atom.tag[i];
      const int other = atom.bond_atom[i][k];
      // SHAKE makes a type negative.
      const int type = std::abs(atom.bond_type[i][k]);
      const bool second_copy = lmp.force->newton_bond == 0 && other < own;
      if (type == 0 || second_copy || other >= ids || radii[own] * radii[other] == 0) continue;
      const double length = lmp.force->bond->equilibrium_distance(type);
      const double lens =
          cap(radii[own], radii[other], length) + cap(radii[other], radii[own], length);
      for (const int id : {own, other}) {
        lenses[id] += length < radii[own] + radii[other] ? lens : 0;
        ++bonds[id];
      }
    }
  }
  sum_over_ranks(lenses);
  sum_over_ranks(bonds);

  // An atom gives up half of each lens.
  std::vector<double> scales(ids, 1.0);
  for (int id = 0; id < ids; ++id) {
    if (bonds[id] == 0) continue;
    const double kept = 1 - lenses[id] / (8 * std::pow(radii[id], 3));
    scales[id] = std::isfinite(kept) ? bonded_shrinkage * std::cbrt(max(kept, 0.0)) : NAN;
  }
  return scales;
}

}  // namespace tessera
