// What LAMMPS's fixes keep private.
#pragma once

#include <array>

#include "fix.h"
#include "src/lammps/computes.h"

namespace LAMMPS_NS {
class RanMars;
}

namespace tessera {

// Where a fix keeps the next step at whose end it acts. Null if it acts whenever it is called.
const LAMMPS_NS::bigint* next_step_of(const LAMMPS_NS::Fix& fix);

// The settings and sums of fix indent.
struct IndentMembers {
  int shape, axis, outside, plane_side;
  double stiffness;
  double* sums;
  int* totalled;
  // Of x, y, z, the radius and the plane's position.
  std::array<double*, 5> values;
  std::array<const char*, 5> variables;
};
IndentMembers members_of_indent(const LAMMPS_NS::Fix& indent);

// The settings and state of fix temp/csvr.
struct CsvrMembers {
  LAMMPS_NS::Compute* temperature;
  const char* variable;
  double &start, &stop, &period, &energy;
  LAMMPS_NS::RanMars* random;
};
CsvrMembers members_of_csvr(const LAMMPS_NS::Fix& csvr);
double sum_of_squared_noises(LAMMPS_NS::Fix& csvr, int count);

}  // namespace tessera
