// The hooks at which LAMMPS calls a fix, in dynamics and in a minimization alike.
#pragma once

#include <utility>

#include "fix.h"
#include "modify.h"
#include "src/lammps/style_names.h"
#include "update.h"

namespace tessera {

inline bool minimizes(const LAMMPS_NS::LAMMPS& lmp) { return lmp.update->whichflag == 2; }

// In the present run, by the names that they have in dynamics.
inline int hooks_of(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix& fix) {
  using namespace LAMMPS_NS::FixConst;
  const int mask = lmp.modify->get_fix_mask(const_cast<LAMMPS_NS::Fix*>(&fix));
  // LAMMPS calls a dynamic group by its name.
  if (!minimizes(lmp)) return among(fix.style, "GROUP") ? POST_FORCE : mask;
  constexpr std::pair<int, int> twins[] = {
      {MIN_PRE_EXCHANGE, PRE_EXCHANGE},   {MIN_PRE_NEIGHBOR, PRE_NEIGHBOR},
      {MIN_POST_NEIGHBOR, POST_NEIGHBOR}, {MIN_PRE_FORCE, PRE_FORCE},
      {MIN_PRE_REVERSE, PRE_REVERSE},     {MIN_POST_FORCE, POST_FORCE}};
  int hooks = 0;
  for (const auto& [in_minimization, in_dynamics] : twins)
    hooks |= (mask & in_minimization) != 0 ? in_dynamics : 0;
  return hooks;
}

}  // namespace tessera
