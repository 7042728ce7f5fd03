# Equilibrates under the current fixes, then samples an NVE run: step, energy an atom, kT.
pair_modify shift yes
neigh_modify every 1 delay 0 check yes
run ${warm} post no
unfix md
fix md all nve
thermo_modify norm yes
variable energy equal etotal
variable kT     equal ${boltzmann}*temp
fix samples all ave/time 50 1 50 v_energy v_kT file ${samples} format " %.15g"
run ${steps}
