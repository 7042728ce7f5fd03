// Pieces of script that strain a decomposition, and checks that they have. On one rank the scripts
// still run, and the checks that need several ask nothing.
#pragma once

#include <string>

#include "unittest/support/simulation.h"

namespace tessera::test {

inline const char* const kSlicesAlongX = "processors * 1 1\n";
inline const char* const kSlicesAlongZ = "processors 1 1 *\n";

// A threshold below 1 balances even a system that is even already.
inline const char* const kBisect = "comm_style tiled\nbalance 0.9 rcb\n";

inline const char* const kTilt =
    "change_box all triclinic xy final $(0.2*lx) xz final $(-0.15*lx) yz final $(0.25*ly) remap "
    "units box\n";

inline const char* const kRigidWater = "fix rigid all shake 1e-12 200 0 b 1 a 1\n";

// Makes the box four times as wide, with the atoms in its lower half.
inline const char* const kVacuum =
    "change_box all x delta $(-0.4*lx) $(2.6*lx) y delta $(-0.4*ly) $(2.6*ly) "
    "z delta $(-0.4*lz) $(2.6*lz) units box\n";

// 108 Lennard-Jones atoms in a vacuum.
std::string droplet();
// 27 molecules in a vacuum, under pppm.
std::string water_droplet();

// Adds the velocity that carries the atoms through half the box, along each axis, in so many steps.
// It also notes which rank has each atom.
std::string drift(int steps);

// Since drift().
void expect_most_atoms_changed_rank(const Simulation& simulation);
void expect_an_empty_rank(const Simulation& simulation);
void expect_shifted_planes(const Simulation& simulation);
void expect_bisected(const Simulation& simulation);

}  // namespace tessera::test
