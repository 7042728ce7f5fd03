# Compiles the kernels of one van der Waals and one Coulomb evaluator, in a file of their own.
function(tessera_pair_potential vdw coulomb)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"pair/potentials/\\0\"" OUTPUT_VARIABLE includes)
  list(JOIN includes "\n" includes)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${vdw}_${coulomb}.cu)
  configure_file(potential_kernels.cu.in ${source} @ONLY)
  tessera_kernel_sources(tessera_device ${source})
endfunction()

target_sources(tessera_device PRIVATE pair_term.cpp)

tessera_pair_potential(LennardJones None lennard_jones.h)
tessera_pair_potential(LennardJones CutCoulomb lennard_jones.h cut_coulomb.h)
tessera_pair_potential(LennardJones EwaldCoulomb lennard_jones.h ewald_coulomb.h)
tessera_pair_potential(CharmmLennardJones CharmmCoulomb charmm_lennard_jones.h charmm_coulomb.h)
tessera_pair_potential(CharmmLennardJones EwaldCoulomb charmm_lennard_jones.h ewald_coulomb.h)
tessera_pair_potential(None CutCoulomb cut_coulomb.h)
tessera_pair_potential(None ScaledEwaldCoulomb ewald_coulomb.h)
