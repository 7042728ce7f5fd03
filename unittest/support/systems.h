// Scripts that build small systems, ready to run. Each has `fix md all nve`, lists that miss no
// pair, and no Coulomb tables. Commands that must precede the box can go in front.
#pragma once

#include <string>

namespace tessera::test {

// A shaken fcc lattice of two Lennard-Jones types, 4 atoms a cell, 1.68 sigma a cell.
std::string melt(int nx = 5, int ny = 5, int nz = 5);

// Flexible water under lj/cut/coul/long and pppm, one molecule a cell, 3.2 A a cell.
std::string water(int nx = 5, int ny = 5, int nz = 5);

// Charged five-bead chains under lj/cut/coul/long and pppm, with fractional weights on 1-2, 1-3
// and 1-4 pairs. One chain a cell; a cell is 7 A along the chains (x) and 4 A across.
std::string chains(int nx = 3, int ny = 4, int nz = 4);

// The same chains in atom_style template, without charges, under lj/cut.
std::string template_chains();

// Molten salt of two types under lj/cut/coul/long and pppm, 8 ions a cell, 6 A a cell.
std::string salt(int nx = 3, int ny = 3, int nz = 3);

// One ethanol and one water molecule a cell, 7 A a cell, under lj/charmm/coul/charmm with every
// kind of bonded term. Molecules lie across the boundaries.
std::string ethanol(int nx = 2, int ny = 2, int nz = 2);

// Constrains the hydrogens of ethanol(), which makes clusters of all four kinds.
inline const char* const kShakeEthanol = "fix rigid all shake 1e-12 200 0 b 2 3 a 2\n";

// A two-dimensional fluid, with fix enforce2d, in a region of hexagonal cells.
std::string disks(const std::string& region = "block 0 10 0 6 -0.25 0.25");

// Defines `compute near` with the CPU's coord/atom, which reads LAMMPS's ghosts and lists.
std::string coordination_on_cpu(const std::string& cutoff);

// LAMMPS's solvated peptide: 2004 atoms, CHARMM, pppm, SHAKE.
std::string peptide();

}  // namespace tessera::test
