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

// Molten salt of two types under lj/cut/coul/long and pppm, 8 ions a cell, 6 A a cell.
std::string salt(int nx = 3, int ny = 3, int nz = 3);

// LAMMPS's solvated peptide: 2004 atoms, CHARMM, pppm, SHAKE.
std::string peptide();

// Writes the molecule file of chains() and returns its name.
std::string chain_molecule_file();

}  // namespace tessera::test
