units real
atom_style full
atom_modify map array
pair_style lj/charmm/coul/long 8.0 10.0
pair_modify mix arithmetic
bond_style harmonic
angle_style charmm
dihedral_style charmm
improper_style harmonic
special_bonds charmm
read_data ${src}/bench/data.rhodo
replicate $n $n $n
kspace_style pppm 1e-4
