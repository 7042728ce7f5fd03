#pragma once

#include "angle.h"
#include "atom.h"
#include "bond.h"
#include "dihedral.h"
#include "force.h"
#include "improper.h"
#include "kspace.h"
#include "lammps.h"
#include "pair.h"

namespace tessera {

// Calls visit(style, kind, name) for each force style that LAMMPS computes, the pair style first.
template <class Visit>
void for_each_force_style(const LAMMPS_NS::LAMMPS& lmp, Visit visit) {
  const LAMMPS_NS::Force& force = *lmp.force;
  const auto offer = [&](auto* style, const char* kind, const char* name) {
    if (style != nullptr) visit(*style, kind, std::string(name));
  };
  offer(force.pair, "pair", force.pair_style);
  offer(force.kspace, "kspace", force.kspace_style);
  if (lmp.atom->molecular == LAMMPS_NS::Atom::ATOMIC) return;
  offer(force.bond, "bond", force.bond_style);
  offer(force.angle, "angle", force.angle_style);
  offer(force.dihedral, "dihedral", force.dihedral_style);
  offer(force.improper, "improper", force.improper_style);
}

// Style zero computes nothing, so it needs no device form.
inline bool is_placeholder(const std::string& style_name) { return style_name == "zero"; }

}  // namespace tessera
