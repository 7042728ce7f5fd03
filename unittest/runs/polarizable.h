// A liquid of Drude oscillators, for the tests of their pair styles and fixes.
#pragma once

#include <string>

#include "unittest/support/ranks.h"

namespace tessera::test {

// Methanols of two cores (types 1 and 2), a hydrogen (3) and two Drude particles (4 and 5), one to
// a cell of 4.6 A. The oxygens lie on the faces of the cells, so many a dipole crosses a face of
// the box or of a subdomain. It has no pair style and no integrator.
inline std::string polarizable(const std::string& cells = "0 4 0 2 0 2",
                               const std::string& stretch = "0.04") {
  write_shared_file("methanol.mol",
                    "methanol\n\n5 atoms\n4 bonds\n1 angles\n\n"
                    "Coords\n\n1 -1.25 -0.65 0\n2 0 0 0\n3 0.75 -0.6 0.1\n4 -1.25 -0.65 0\n"
                    "5 0 0 0\n\n"
                    "Types\n\n1 1\n2 2\n3 3\n4 4\n5 5\n\n"
                    "Charges\n\n1 1.9\n2 0.7\n3 0.4\n4 -1.7\n5 -1.3\n\n"
                    "Bonds\n\n1 1 1 2\n2 2 2 3\n3 3 1 4\n4 3 2 5\n\n"
                    "Angles\n\n1 1 1 2 3\n");
  return R"(
      units real
      atom_style full
      special_bonds lj/coul 0 0 0.5
      lattice sc 4.6
      region cells block )" +
         cells + R"(
      create_box 5 cells bond/types 3 angle/types 1 extra/bond/per/atom 3 extra/angle/per/atom 1 extra/special/per/atom 8
      molecule methanol methanol.mol
      create_atoms 0 box mol methanol 6001 rotate 0 1 0 0
      mass 1 14.6
      mass 2 15.6
      mass 3 1.008
      mass 4 0.4
      mass 5 0.5
      displace_atoms all move -0.35 -0.38 0.02 units box
      displace_atoms all random 0.04 0.04 0.04 6002 units box
      group atoms type 1 2 3
      group drudes type 4 5
      displace_atoms drudes random )" +
         stretch + " " + stretch + " " + stretch + R"( 6004 units box
      velocity all create 300 6003 loop geom
      bond_style harmonic
      bond_coeff 1 320 1.41
      bond_coeff 2 500 0.96
      bond_coeff 3 500 0
      angle_style harmonic
      angle_coeff 1 55 110
      neighbor 0.5 bin
      neigh_modify every 1 delay 0 check yes
      comm_modify vel yes cutoff 6.5
      timestep 0.5
      fix dipoles all drude C C N D D
)";
}

// Mixed precision has the true erfc, and so has a fine table on the CPU. Inside tabinner the CPU
// has a series, which is off by 1e-3 of the force on a Drude particle.
inline const char* const kTholeLong = R"(
    pair_style lj/cut/thole/long 2.6 5 5.5
    pair_coeff 1 1 0.2 3.6 1.7
    pair_coeff 2 2 0.17 3.1 1.0 2.2
    pair_coeff 3 3 0.02 1.5 1.0
    pair_coeff 4 4 0 0 1.7
    pair_coeff 5 5 0 0 1.0 2.2
    pair_modify table 0 tabinner 0.003
    kspace_style ewald 1e-3
)";

}  // namespace tessera::test
