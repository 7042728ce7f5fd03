# Stillinger-Weber silicon, 32,000 * n^3 atoms (the state point of LAMMPS's bench/POTENTIALS/in.sw)
variable n index 1
units metal
lattice diamond 5.431
region all block 0 $(20*v_n) 0 $(20*v_n) 0 $(10*v_n)
create_box 1 all
create_atoms 1 box
mass 1 28.06
pair_style sw
pair_coeff * * ${src}/potentials/Si.sw Si
velocity all create 1000.0 376847 loop geom
neighbor 1.0 bin
neigh_modify every 1 delay 5 check yes
timestep 0.001
fix md all nve
include timed.inc
