// The private parts of the fixes that insert, delete, move or swap atoms.
#pragma once

#include <optional>
#include <vector>

#include "fix.h"
#include "lib/runtime/vec.h"

namespace LAMMPS_NS {
class RanPark;
class Region;
}  // namespace LAMMPS_NS

namespace tessera {

// How often a Monte Carlo fix, deposit or evaporate acts. Nothing for any other.
std::optional<int> exchange_interval(const LAMMPS_NS::Fix& fix);
// Whether deposit, evaporate or atom/swap has a test or a region that may evaluate variables.
bool selects_by_variables(const LAMMPS_NS::Fix& fix);
// After fix evaporate has acted on this many atoms: the places of those that it has deleted.
std::vector<int> evaporated_atoms(const LAMMPS_NS::Fix& evaporate, int count);

struct SwapTypesMembers {
  int trials;
  bool keeps_kinetic_energy, semi_grand;
  std::vector<int> types;
  const double* chemical_potentials;  // by type
  const double* charges;              // of `types`, for swaps of two atoms
  double beta;
  LAMMPS_NS::Region* region;
  LAMMPS_NS::RanPark *shared_random, *own_random;
  double &attempts, &successes;
};
SwapTypesMembers members_of_atom_swap(const LAMMPS_NS::Fix& atom_swap);

// What fix gcmc and fix widom have in common.
struct InsertionMembers {
  bool inserts_molecules, moves_molecules, full_energy;
  int type;
  double charge;
  double beta;
  LAMMPS_NS::Region* region;
  Vec3d region_lo, region_hi;
  double region_volume;
  int region_attempts;
  LAMMPS_NS::RanPark* shared_random;
  double& volume;
};
InsertionMembers insertion_members(const LAMMPS_NS::Fix& fix);

struct WidomMembers {
  int insertions;
  double& mean_boltzmann_factor;
};
WidomMembers members_of_widom(const LAMMPS_NS::Fix& widom);

struct GcmcMembers {
  struct Counts {
    double &attempts, &successes;
  };

  int trials, translations_among_them;
  double largest_move, activity, thermal_speed;
  double overlap_sq;  // 0 for none
  int fewest, most;   // atoms of the gas
  int groups;         // of a new atom
  LAMMPS_NS::RanPark* own_random;
  Counts translations, insertions, deletions;
};
GcmcMembers members_of_gcmc(const LAMMPS_NS::Fix& gcmc);

}  // namespace tessera
