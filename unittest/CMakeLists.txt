# The test programs go to <build>/bin and find the plugin from there, so a copy of bin/ and lib/
# runs on another machine. That is also why GoogleTest and yaml-cpp are linked statically.

find_package(GTest REQUIRED)
find_library(YAML_CPP_ARCHIVE libyaml-cpp.a REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH $ORIGIN/../lib)
# The tests only drive LAMMPS, so optimizing them would cost build time and gain nothing.
set(unoptimized $<$<COMPILE_LANGUAGE:CXX>:-O0>)
set(skipped_exit_code 77)

add_subdirectory(lib)

add_library(test_support STATIC support/paths.cpp support/suite.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(test_support PUBLIC ${unoptimized})
target_compile_definitions(test_support
  PUBLIC TESSERA_TEST_CUDA=$<STREQUAL:${TESSERA_BACKEND},cuda>
  PRIVATE TESSERA_LAMMPS_SOURCE="${LAMMPS_SOURCE_DIR}" TESSERA_SKIPPED=${skipped_exit_code})
target_link_libraries(test_support PUBLIC GTest::gmock GTest::gtest)

add_library(lammps_test_support STATIC
  support/hooks.cpp support/main.cpp support/one_rank_only.cpp support/ranks.cpp support/simulation.cpp
  support/snapshot.cpp support/styles.cpp support/systems.cpp support/transcript.cpp
  support/variant.cpp support/lammps_versions.cpp)
target_link_libraries(lammps_test_support PUBLIC test_support $<TARGET_FILE:tessera_lammps> LAMMPS::lammps)
add_dependencies(lammps_test_support tessera_lammps)
# The hooks read the plugin's classes, and must see them as it does.
target_compile_definitions(lammps_test_support PUBLIC
                           $<TARGET_PROPERTY:tessera_device,INTERFACE_COMPILE_DEFINITIONS>)

add_executable(test_styles
  styles/fix_file.cpp styles/force_file.cpp styles/test_coverage.cpp styles/test_fix_files.cpp
  styles/test_force_files.cpp styles/test_granular_files.cpp styles/yaml_file.cpp)
target_include_directories(test_styles SYSTEM PRIVATE ${YAML_CPP_INCLUDE_DIR})
target_link_libraries(test_styles PRIVATE lammps_test_support ${YAML_CPP_ARCHIVE})

# The two comparisons with the CPU. A program that links one must give it cases.
add_library(whole_run OBJECT runs/whole_run.cpp)
add_library(trajectory OBJECT steps/trajectory.cpp)
target_link_libraries(whole_run PUBLIC lammps_test_support)
target_link_libraries(trajectory PUBLIC lammps_test_support)

add_executable(test_runs
  ace/test_ace.cpp runs/materials.cpp runs/test_airebo.cpp runs/test_boxes.cpp runs/test_dipoles.cpp
  runs/test_drude_pairs.cpp runs/test_ellipsoid_pairs.cpp runs/test_ewald.cpp
  runs/test_exclusions.cpp runs/test_fitted_pairs.cpp runs/test_geometry.cpp
  runs/test_host_lists.cpp runs/test_interlayer.cpp runs/test_large_atoms.cpp runs/test_manybody.cpp
  runs/test_meam.cpp runs/test_pair.cpp runs/test_pair_families.cpp runs/test_pppm.cpp
  runs/test_reaxff.cpp runs/test_snap.cpp runs/test_tip4p.cpp runs/test_variable_charges.cpp
  runs/test_workflows.cpp)
target_link_libraries(test_runs PRIVATE whole_run)

add_executable(test_steps
  solvent/test_solvent.cpp steps/test_analysis.cpp steps/test_atom_fixes.cpp
  steps/test_atom_samples.cpp steps/test_atom_sort.cpp steps/test_baths.cpp
  steps/test_bonded_shapes.cpp steps/test_bonded_styles.cpp steps/test_centroid_stress.cpp
  steps/test_charges.cpp steps/test_chunks.cpp steps/test_cmap.cpp steps/test_dipole_angles.cpp
  steps/test_dpd.cpp steps/test_drude.cpp steps/test_dump_rows.cpp steps/test_edits.cpp
  steps/test_ellipsoids.cpp steps/test_external.cpp steps/test_failures.cpp
  steps/test_force_fields.cpp steps/test_formulas.cpp steps/test_free_energy.cpp
  steps/test_grains.cpp steps/test_groups.cpp steps/test_heat_flow.cpp steps/test_histograms.cpp
  steps/test_host_code.cpp steps/test_host_steps.cpp steps/test_hybrids.cpp
  steps/test_integrators.cpp steps/test_langevin.cpp steps/test_mesoscale.cpp
  steps/test_minimizers.cpp steps/test_molecules.cpp steps/test_monte_carlo.cpp
  steps/test_motion.cpp steps/test_noisy_fixes.cpp steps/test_open_faces.cpp steps/test_output.cpp
  steps/test_quartic_bonds.cpp steps/test_rattle.cpp steps/test_reactions.cpp
  steps/test_reaxff_output.cpp steps/test_regions.cpp steps/test_residence.cpp steps/test_rigid.cpp
  steps/test_sampling.cpp steps/test_schedule.cpp steps/test_shock.cpp steps/test_spheres.cpp
  steps/test_tables.cpp steps/test_temperatures.cpp steps/test_text_dumps.cpp
  steps/test_verification.cpp)
target_link_libraries(test_steps PRIVATE trajectory)

add_executable(test_ranks
  ranks/scenes.cpp ranks/test_balancing.cpp ranks/test_interruptions.cpp ranks/test_langevin.cpp
  ranks/test_leeway.cpp ranks/test_migration.cpp ranks/test_subdomains.cpp
  ranks/test_ellipsoid_examples.cpp)
target_link_libraries(test_ranks PRIVATE whole_run trajectory)

add_executable(test_faults
  faults/kinds.cpp faults/test_access.cpp faults/test_changes.cpp faults/test_cpu_styles.cpp
  faults/test_differences.cpp faults/test_each_kind.cpp faults/test_extremes.cpp
  faults/test_gradients.cpp faults/test_limits.cpp faults/test_many_atoms.cpp
  faults/test_restarts.cpp faults/test_stale_state.cpp faults/test_unannounced.cpp
  faults/test_wrapping.cpp)
target_link_libraries(test_faults PRIVATE whole_run trajectory)

add_executable(test_package
  package/memory_shortage_${TESSERA_BACKEND}.cpp package/test_bad_ellipsoids.cpp
  package/test_bad_input.cpp package/test_bad_manybody.cpp package/test_bad_pairs.cpp
  package/test_package.cpp package/test_snap_files.cpp)
target_link_libraries(test_package PRIVATE lammps_test_support
                      $<$<STREQUAL:${TESSERA_BACKEND},cuda>:CUDA::cudart_static>)

add_library(other_lammps_version MODULE launch/other_lammps_version.cpp)
set_target_properties(other_lammps_version PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The plugin's entry point, built against a class Pair that has one more member.
add_library(plantedplugin MODULE ../src/plugin/layouts.cpp ../src/plugin/shim.cpp)
set_target_properties(plantedplugin PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/planted)
target_compile_definitions(plantedplugin PRIVATE "tail_flag=planted[2],tail_flag")
target_compile_options(plantedplugin PRIVATE ${unoptimized})
target_include_directories(plantedplugin PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(plantedplugin SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(plantedplugin PRIVATE LAMMPS::headers ${CMAKE_DL_LIBS})
add_executable(test_launch
  launch/process.cpp launch/test_launch.cpp launch/test_relay.cpp launch/test_several_ranks.cpp)
target_link_libraries(test_launch PRIVATE test_support)
add_dependencies(test_launch other_lammps_version plantedplugin)

foreach(target lammps_test_support test_lib test_styles test_runs test_steps test_ranks test_faults
               test_package)
  tessera_precompile_headers(${target} filesystem gmock/gmock.h)
endforeach()

# One entry runs many cases, because MPI and CUDA each take about a second to start.
function(tessera_add_suite name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skipped_exit_code} TIMEOUT 1500)
endfunction()

foreach(precision Mixed Double)
  string(TOLOWER ${precision} label)
  tessera_add_suite(styles.${label} test_styles --gtest_filter=*_${precision})
  tessera_add_suite(runs.${label} test_runs --gtest_filter=*_${precision})
  tessera_add_suite(steps.${label} test_steps --gtest_filter=*_${precision})
endforeach()
tessera_add_suite(steps.messages test_steps --gtest_filter=-*_Mixed:*_Double)
tessera_add_suite(styles.coverage test_styles --gtest_filter=-*_Mixed:*_Double)
tessera_add_suite(ranks.np1 test_ranks)
tessera_add_suite(faults.np1 test_faults)
tessera_add_suite(package test_package)
tessera_add_suite(launch test_launch)
tessera_add_suite(install ${CMAKE_CURRENT_SOURCE_DIR}/launch/moved_prefix.sh ${CMAKE_CPACK_COMMAND}
                  ${PROJECT_BINARY_DIR})
if(TESSERA_BACKEND STREQUAL "host")
  tessera_add_suite(own_lammps ${CMAKE_CURRENT_SOURCE_DIR}/launch/own_lammps.sh ${CMAKE_COMMAND}
                    ${LAMMPS_PROGRAM} ${LAMMPS_DATE})
  tessera_add_suite(layers ${CMAKE_CURRENT_SOURCE_DIR}/launch/planted_includes.sh)
  tessera_add_suite(speed_table ${CMAKE_CURRENT_SOURCE_DIR}/launch/speed_table.sh)
endif()
set(tree_and_lammps --src ${LAMMPS_SOURCE_DIR} ${PROJECT_BINARY_DIR}/bin/lmp-tessera)
tessera_add_suite(style_table ${PROJECT_SOURCE_DIR}/scripts/style_table.py --check ${tree_and_lammps})
# One of its tests takes all the device's memory.
set_tests_properties(package PROPERTIES RUN_SERIAL TRUE)

# Ranks outnumber the cores, so one that waits must give its core away.
set(mpi_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none)

tessera_add_suite(random ${PROJECT_SOURCE_DIR}/scripts/compare_random.py --seeds 0:12 --jobs 1
                  ${tree_and_lammps})
tessera_add_suite(explosions ${PROJECT_SOURCE_DIR}/scripts/compare_random.py --explode --seeds 0:8
                  --jobs 1 ${tree_and_lammps})
set_tests_properties(random explosions PROPERTIES ENVIRONMENT "${mpi_environment}")

# Further arguments are environment settings.
function(tessera_add_mpi_suite name ranks program filter)
  tessera_add_suite(${name}.np${ranks} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                    $<TARGET_FILE:${program}> --gtest_filter=${filter})
  set(environment ${mpi_environment} ${ARGN})
  set_tests_properties(${name}.np${ranks} PROPERTIES PROCESSORS ${ranks} ENVIRONMENT "${environment}")
endfunction()

tessera_add_mpi_suite(fields 1 test_fields *)
tessera_add_mpi_suite(fields 3 test_fields *)
tessera_add_mpi_suite(faults 3 test_faults -*_Mixed)

# Each rank count takes a quarter of the one-rank cases in double and another quarter in mixed. A
# YAML file makes several cases, so there an eighth is enough.
set(styles_shards 8)
set(runs_shards 4)
set(steps_shards 4)
set(rank_counts 2 3 4 8)
set(double_shards 0 1 2 3)
set(mixed_shards 3 2 1 0)
foreach(ranks double mixed IN ZIP_LISTS rank_counts double_shards mixed_shards)
  tessera_add_mpi_suite(ranks ${ranks} test_ranks *)
  foreach(suite styles runs steps)
    tessera_add_mpi_suite(${suite}.double ${ranks} test_${suite} -*_Mixed
                          GTEST_TOTAL_SHARDS=${${suite}_shards} GTEST_SHARD_INDEX=${double})
    tessera_add_mpi_suite(${suite}.mixed ${ranks} test_${suite} *_Mixed
                          GTEST_TOTAL_SHARDS=${${suite}_shards} GTEST_SHARD_INDEX=${mixed})
  endforeach()
endforeach()
