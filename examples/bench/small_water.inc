# The water of water.inc as a cube of 4,500 * copies^3 atoms
variable nx index ${copies}
variable ny index ${copies}
variable n  index ${copies}
include water.inc
neigh_modify every 1 delay 0 check yes
