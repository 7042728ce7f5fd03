// What compute fep, fix adapt and fix adapt/fep keep private.
#pragma once

#include <string>
#include <vector>

#include "compute.h"
#include "fix.h"
#include "kspace.h"

namespace LAMMPS_NS {
class FixAdapt;
class FixAdaptFEP;
}  // namespace LAMMPS_NS

namespace tessera {

// What a fix or a compute has got from a pair style's extract(), in order to change it.
struct PairParameter {
  std::string name;
  const void* values;

  // Whether the lists of a resident run may be too short for a new value.
  bool moves_cutoff() const { return name == "delta" || name == "cut_coul"; }
};

// What fix adapt or adapt/fep changes, and by which variables.
struct AdaptMembers {
  std::vector<const char*> variables;
  std::vector<PairParameter> parameters;  // their values are known only after the fix's init()
  bool acts_after = false;                // adapt/fep's `after yes`
};
// Empty for any other fix.
AdaptMembers members_of_adapt(const LAMMPS_NS::Fix& fix);

// One perturbation of compute fep.
struct FepEntry {
  int variable;
  const char* parameter;  // of a pair style; null for a charge
  int dimensions;
  int first_i, last_i, first_j, last_j;
  double **values, **originals;
};

// The settings of compute fep.
struct FepMembers {
  std::vector<FepEntry> entries;
  bool adds_tail, weighs_by_volume;
  double temperature;
};
FepMembers members_of_fep(const LAMMPS_NS::Compute& fep);
void back_up_parameters(LAMMPS_NS::Compute& fep);
void restore_parameters(LAMMPS_NS::Compute& fep);

// Of the charges, and of their squares.
std::pair<double&, double&> charge_sums(LAMMPS_NS::KSpace& kspace);

// LAMMPS leaves the pointers to the stored diameters and charges unset, and follows them for each
// new atom.
void clear_stores(LAMMPS_NS::FixAdapt& fix);
void clear_stores(LAMMPS_NS::FixAdaptFEP& fix);

}  // namespace tessera
