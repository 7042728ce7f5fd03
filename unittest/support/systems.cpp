#include "unittest/support/systems.h"

#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const char* const kDynamics = R"(
    neigh_modify every 1 delay 0 check yes
    fix md all nve
)";

const char* const kElectrostatics = R"(
    pair_modify table 0
    kspace_style pppm 1e-4
    neighbor 1.0 bin
)";

std::string cell_region(int nx, int ny, int nz) {
  return "\nregion cells block 0 " + std::to_string(nx) + " 0 " + std::to_string(ny) + " 0 " +
         std::to_string(nz) + "\n";
}

std::string water_molecule_file() {
  write_shared_file("water.mol",
                    "water\n\n3 atoms\n2 bonds\n1 angles\n\n"
                    "Coords\n\n1 0 0 0\n2 0.8165 0.5773 0\n3 -0.8165 0.5773 0\n\n"
                    "Types\n\n1 1\n2 2\n3 2\n\n"
                    "Charges\n\n1 -0.8476\n2 0.4238\n3 0.4238\n\n"
                    "Bonds\n\n1 1 1 2\n2 1 1 3\n\n"
                    "Angles\n\n1 1 2 1 3\n");
  return "water.mol";
}

std::string ethanol_molecule_file() {
  write_shared_file(
      "ethanol.mol",
      "ethanol and water\n\n12 atoms\n10 bonds\n14 angles\n4 dihedrals\n2 impropers\n\n"
      "Coords\n\n1 0 0 0\n2 1.52 0 0\n3 2.0 1.35 0\n4 -0.36 1.03 0\n5 -0.36 -0.51 0.89\n"
      "6 -0.36 -0.51 -0.89\n7 1.88 -0.52 0.89\n8 1.88 -0.52 -0.89\n9 3.05 1.4 0.25\n"
      "10 0.8 0.6 3.4\n11 1.62 1.18 3.4\n12 -0.02 1.18 3.4\n\n"
      "Types\n\n1 1\n2 1\n3 2\n4 3\n5 3\n6 3\n7 3\n8 3\n9 3\n10 2\n11 3\n12 3\n\n"
      "Charges\n\n1 -0.3\n2 0\n3 -0.6\n4 0.1\n5 0.1\n6 0.1\n7 0.1\n8 0.1\n9 0.4\n"
      "10 -0.8\n11 0.4\n12 0.4\n\n"
      "Bonds\n\n1 1 1 2\n2 1 2 3\n3 2 1 4\n4 2 1 5\n5 2 6 1\n6 2 2 7\n7 2 2 8\n8 2 9 3\n"
      "9 3 10 11\n10 3 10 12\n\n"
      "Angles\n\n1 1 1 2 3\n2 1 2 3 9\n3 1 4 1 2\n4 1 5 1 2\n5 1 6 1 2\n6 1 4 1 5\n7 1 4 1 6\n"
      "8 1 5 1 6\n9 1 1 2 7\n10 1 1 2 8\n11 1 3 2 7\n12 1 3 2 8\n13 1 7 2 8\n14 2 11 10 12\n\n"
      "Dihedrals\n\n1 1 4 1 2 3\n2 1 5 1 2 7\n3 2 1 2 3 9\n4 2 8 2 3 9\n\n"
      "Impropers\n\n1 1 1 4 5 6\n2 1 2 1 3 7\n");
  return "ethanol.mol";
}

std::string chain_molecule_file() {
  write_shared_file("chain.mol",
                    "chain\n\n5 atoms\n4 bonds\n\n"
                    "Coords\n\n1 0 0 0\n2 1.2 0.9 0\n3 2.4 0 0\n4 3.6 0.9 0\n"
                    "5 4.8 0 0\n\n"
                    "Types\n\n1 1\n2 2\n3 3\n4 2\n5 1\n\n"
                    "Charges\n\n1 0.4\n2 -0.3\n3 0\n4 -0.5\n5 0.4\n\n"
                    "Bonds\n\n1 1 1 2\n2 1 2 3\n3 1 3 4\n4 1 4 5\n\n"
                    "Special Bond Counts\n\n1 1 1 1\n2 2 1 1\n3 2 2 0\n4 2 1 1\n5 1 1 1\n\n"
                    "Special Bonds\n\n1 2 3 4\n2 1 3 4 5\n3 2 4 1 5\n4 3 5 2 1\n5 4 3 2\n");
  return "chain.mol";
}

std::string chain_cells(int nx, int ny, int nz) {
  return "lattice custom 1 a1 7 0 0 a2 0 4 0 a3 0 0 4 basis 0.1 0.5 0.5" + cell_region(nx, ny, nz);
}

const char* const kChainAtoms = R"(
    create_atoms 0 box mol chain 3001 rotate 0 1 0 0
    mass * 14
    displace_atoms all random 0.15 0.15 0.15 3002 units box
    velocity all create 600 3003 loop geom
    bond_style harmonic
    bond_coeff 1 100 1.5)";

}  // namespace

std::string melt(int nx, int ny, int nz) {
  return "lattice fcc 0.8442 origin 0.25 0.25 0.25" + cell_region(nx, ny, nz) + R"(
      create_box 2 cells
      create_atoms 1 box basis 2 2
      mass 1 1.0
      mass 2 1.5
      displace_atoms all random 0.06 0.06 0.06 1001
      velocity all create 2.0 1002 loop geom
      pair_style lj/cut 2.5
      pair_coeff 1 1 1.0 1.0
      pair_coeff 2 2 0.7 0.9
      neighbor 0.3 bin)" +
         kDynamics;
}

std::string water(int nx, int ny, int nz) {
  return R"(
      units real
      atom_style full
      lattice sc 3.2 origin 0.5 0.5 0.5)" +
         cell_region(nx, ny, nz) +
         "create_box 2 cells bond/types 1 angle/types 1 extra/bond/per/atom 2 "
         "extra/angle/per/atom 1 extra/special/per/atom 2\n"
         "molecule water " +
         water_molecule_file() + R"(
      create_atoms 0 box mol water 2001
      mass 1 15.9994
      mass 2 1.008
      displace_atoms all random 0.03 0.03 0.03 2002 units box
      velocity all create 300 2003 loop geom
      bond_style harmonic
      bond_coeff 1 450 1.0
      angle_style harmonic
      angle_coeff 1 55 109.47
      pair_style lj/cut/coul/long 6.5
      pair_coeff 1 1 0.1553 3.166
      pair_coeff 2 2 0.02 1.0
      timestep 1.0)" +
         kElectrostatics + kDynamics;
}

std::string chains(int nx, int ny, int nz) {
  return "units real\natom_style full\n" + chain_cells(nx, ny, nz) +
         "create_box 3 cells bond/types 1 extra/bond/per/atom 2 extra/special/per/atom 4\n"
         "molecule chain " +
         chain_molecule_file() + kChainAtoms + R"(
      special_bonds lj 0.1 0.3 0.5 coul 0.2 0.4 0.8333
      pair_style lj/cut/coul/long 6.5
      pair_coeff 1 1 0.10 2.0
      pair_coeff 2 2 0.15 1.8
      pair_coeff 3 3 0.05 2.2
      timestep 2.0)" +
         kElectrostatics + kDynamics;
}

std::string template_chains() {
  return "units real\nmolecule chain " + chain_molecule_file() + "\natom_style template chain\n" +
         chain_cells(3, 4, 4) + "create_box 3 cells bond/types 1" + kChainAtoms + R"(
      special_bonds lj 0.1 0.3 0.5
      pair_style lj/cut 6.5
      pair_coeff * * 0.1 2.0)" +
         kDynamics;
}

std::string salt(int nx, int ny, int nz) {
  return R"(
      units real
      atom_style charge
      lattice fcc 6.0 origin 0.25 0.25 0.25)" +
         cell_region(nx, ny, nz) + R"(
      create_box 2 cells
      create_atoms 1 box
      lattice fcc 6.0 origin 0.75 0.25 0.25
      create_atoms 2 box
      mass 1 22.99
      mass 2 35.45
      set type 1 charge 1
      set type 2 charge -1
      displace_atoms all random 0.4 0.4 0.4 4001 units box
      velocity all create 2000 4002 loop geom
      pair_style lj/cut/coul/long 7.0
      pair_coeff 1 1 0.13 2.35
      pair_coeff 2 2 0.10 4.40
      timestep 4.0)" +
         kElectrostatics + kDynamics;
}

std::string ethanol(int nx, int ny, int nz) {
  return R"(
      units real
      atom_style full
      special_bonds charmm
      lattice sc 7 origin 0.02 0.02 0.02)" +
         cell_region(nx, ny, nz) +
         "create_box 3 cells bond/types 3 angle/types 2 dihedral/types 2 improper/types 1 "
         "extra/bond/per/atom 4 extra/angle/per/atom 14 extra/dihedral/per/atom 4 "
         "extra/improper/per/atom 2 extra/special/per/atom 8\n"
         "molecule ethanol " +
         ethanol_molecule_file() + R"(
      create_atoms 0 box mol ethanol 5001 rotate 20 1 1 1
      mass 1 12.011
      mass 2 15.999
      mass 3 1.008
      displace_atoms all random 0.03 0.03 0.03 5002 units box
      velocity all create 400 5003 loop geom
      pair_style lj/charmm/coul/charmm 5.0 6.0
      pair_coeff 1 1 0.08 3.5 0.01 3.3
      pair_coeff 2 2 0.15 3.1
      pair_coeff 3 3 0.03 1.5
      bond_style harmonic
      bond_coeff 1 250 1.48
      bond_coeff 2 320 1.09
      bond_coeff 3 450 1.0
      angle_style charmm
      angle_coeff 1 40 109.5 5 2.1
      angle_coeff 2 55 109.47 0 0
      dihedral_style charmm
      dihedral_coeff 1 0.16 3 0 1.0
      dihedral_coeff 2 0.6 2 180 0.5
      improper_style harmonic
      improper_coeff 1 5 35
      neighbor 1.0 bin
      timestep 1.0)" +
         kDynamics;
}

std::string disks(const std::string& region) {
  return "dimension 2\nlattice hex 0.8\nregion cells " + region + R"(
      create_box 1 cells
      create_atoms 1 box
      displace_atoms all random 0.08 0.05 0 11
      mass 1 1.0
      velocity all create 2.0 12 loop geom
      pair_style lj/cut 2.5
      pair_coeff 1 1 1.0 1.0)" +
         kDynamics + "fix flat all enforce2d\n";
}

std::string coordination_on_cpu(const std::string& cutoff) {
  return "\nsuffix off\ncompute near all coord/atom cutoff " + cutoff +
         "\nif $(is_active(package,gpu)) then 'suffix on'\n";
}

std::string peptide() {
  return R"(
      units real
      atom_style full
      pair_style lj/charmm/coul/long 8.0 10.0
      bond_style harmonic
      angle_style charmm
      dihedral_style charmm
      improper_style harmonic
      read_data ")" +
         (lammps_source() / "examples/peptide/data.peptide").string() + R"("
      fix rigid all shake 1e-12 200 0 b 4 6 8 10 12 14 18 a 31
      timestep 2.0)" +
         kElectrostatics + kDynamics;
}

}  // namespace tessera::test
