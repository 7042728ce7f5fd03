find_package(OpenMP REQUIRED COMPONENTS CXX)

# The only files that may reach the private members of LAMMPS's classes.
add_library(tessera_lammps STATIC
  lammps/atom_order.cpp
  lammps/atom_quantity.cpp
  lammps/atom_samplers.cpp
  lammps/boundaries.cpp
  lammps/charge_fixes.cpp
  lammps/chunk_averages.cpp
  lammps/chunk_computes.cpp
  lammps/chunk_temperatures.cpp
  lammps/chunks.cpp
  lammps/computes.cpp
  lammps/contact_models.cpp
  lammps/device_chunks.cpp
  lammps/dumps.cpp
  lammps/elastic_band.cpp
  lammps/exchange_fixes.cpp
  lammps/fixes.cpp
  lammps/free_energy.cpp
  lammps/groups.cpp
  lammps/histograms.cpp
  lammps/hybrids.cpp
  lammps/inputs.cpp
  lammps/meam_potential.cpp
  lammps/minimizers.cpp
  lammps/motion_fixes.cpp
  lammps/pair_probe.cpp
  lammps/potential_energy.cpp
  lammps/pressure.cpp
  lammps/reaction_fixes.cpp
  lammps/reaxff_potential.cpp
  lammps/regions.cpp
  lammps/shock_fixes.cpp
  lammps/snap_potential.cpp
  lammps/style_lists.cpp
  lammps/temperatures.cpp
  lammps/thermal_fixes.cpp
  lammps/topology_lists.cpp
  lammps/touched_atoms.cpp
  lammps/version_${LAMMPS_YEAR}.cpp)
target_compile_options(tessera_lammps PRIVATE -fno-access-control)

# Styles whose parents a LAMMPS may lack.
add_library(tessera_optional_styles STATIC
  output/compressed_dumps.cpp
  output/reaxff_outputs.cpp
  run/minimize/band_gpu.cpp
  styles/bonded/optional_styles.cpp
  styles/compute/drude_temperature.cpp
  styles/compute/fep_gpu.cpp
  styles/compute/temperatures.cpp
  styles/fix/adapt_fixes.cpp
  styles/fix/asphere_integrators.cpp
  styles/fix/brownian_style.cpp
  styles/fix/charge_styles.cpp
  styles/fix/colloid_wall.cpp
  styles/fix/csld_style.cpp
  styles/fix/csvr_style.cpp
  styles/fix/drude_fixes.cpp
  styles/fix/electron_stopping_gpu.cpp
  styles/fix/fluid_fixes.cpp
  styles/fix/gjf_style.cpp
  styles/fix/granular_walls.cpp
  styles/fix/shock_styles.cpp
  styles/fix/sphere_fixes.cpp
  styles/fix/steering_fixes.cpp
  styles/fix/swap_fixes.cpp
  styles/fix/tgnh_styles.cpp
  styles/pair/adp_style.cpp
  styles/pair/airebo_styles.cpp
  styles/pair/asphere_styles.cpp
  styles/pair/dipole_styles.cpp
  styles/pair/dpd_styles.cpp
  styles/pair/dpd_variant_styles.cpp
  styles/pair/drude_styles.cpp
  styles/pair/eam_styles.cpp
  styles/pair/fitted/styles.cpp
  styles/pair/granular/styles.cpp
  styles/pair/interlayer_styles.cpp
  styles/pair/meam_styles.cpp
  styles/pair/optional_styles.cpp
  styles/pair/reaxff_pair.cpp
  styles/pair/snap_styles.cpp
  styles/pair/sph_styles.cpp
  styles/pair/stock_names.cpp
  styles/pair/three_body_styles.cpp)

# The references of those two to LAMMPS are made weak, so that the library loads without some
# packages. Their styles are registered only where the package is.
foreach(target tessera_lammps tessera_optional_styles)
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=_Z*N9LAMMPS_NS* --weaken-symbol=_Z*NK9LAMMPS_NS*
            --weaken-symbol=_ZN6ReaxFF* --weaken-symbol=!_ZN7tessera* $<TARGET_FILE:${target}>)
endforeach()

add_library(tessera MODULE
  core/access_survey.cpp
  core/adaptations.cpp
  core/atom_sort.cpp
  core/atoms/atom_editing.cpp
  core/atoms/atom_lending.cpp
  core/atoms/atom_owner.cpp
  core/atoms/host_atoms.cpp
  core/atoms/host_lists.cpp
  core/atoms/host_migration.cpp
  core/atoms/host_properties.cpp
  core/atoms/vector_transfers.cpp
  core/body_masses.cpp
  core/context.cpp
  core/device_choice.cpp
  core/force_style.cpp
  core/formula/compiled_variables.cpp
  core/formula/fix_variables.cpp
  core/formula/tree.cpp
  core/formula_tokens.cpp
  core/formulas.cpp
  core/ghost_room.cpp
  core/group_functions.cpp
  core/group_interactions.cpp
  core/host_costs.cpp
  core/host_fix.cpp
  core/host_threads.cpp
  core/moved_ghosts.cpp
  core/neighbor_settings.cpp
  core/offload_forces.cpp
  core/options.cpp
  core/placement_report.cpp
  core/precision_choice.cpp
  core/regions.cpp
  core/report.cpp
  core/sampling.cpp
  core/style_set.cpp
  core/temperature_reader.cpp
  output/device_rows.cpp
  output/dumps.cpp
  output/frame_writer.cpp
  output/host_readers.cpp
  output/row_format.cpp
  output/text_dumps.cpp
  plugin/registry.cpp
  run/edits/atom_edits.cpp
  run/edits/deposition.cpp
  run/edits/insertions.cpp
  run/edits/linked_cells.cpp
  run/edits/local_energy.cpp
  run/edits/reactions.cpp
  run/edits/type_swaps.cpp
  run/fix_gpu.cpp
  run/host_code.cpp
  run/host_integration.cpp
  run/host_steps.cpp
  run/host_styles.cpp
  run/list_settings.cpp
  run/minimize/damped_styles.cpp
  run/minimize/line_search_styles.cpp
  run/minimize/resident_minimization.cpp
  run/obstacles.cpp
  run/resident_run.cpp
  run/scale_factors.cpp
  run/step_tallies.cpp
  run/verification.cpp
  run/verlet_gpu.cpp
  run/wrapping.cpp
  styles/bonded/charmm_end_pairs.cpp
  styles/bonded/quartic_bond.cpp
  styles/bonded/styles.cpp
  styles/bonded/topology_reader.cpp
  styles/compute/centroid_stress_gpu.cpp
  styles/compute/chunk_atom_gpu.cpp
  styles/compute/chunk_computes.cpp
  styles/compute/group_group_gpu.cpp
  styles/compute/samplers.cpp
  styles/compute/structure.cpp
  styles/compute/temp_gpu.cpp
  styles/fix/atom_samplers.cpp
  styles/fix/bath_styles.cpp
  styles/fix/cmap_gpu.cpp
  styles/fix/deform_gpu.cpp
  styles/fix/dt_reset_gpu.cpp
  styles/fix/dynamic_group.cpp
  styles/fix/equilibration.cpp
  styles/fix/external_gpu.cpp
  styles/fix/force_fixes.cpp
  styles/fix/heat_fixes.cpp
  styles/fix/indenter.cpp
  styles/fix/move_gpu.cpp
  styles/fix/nve_gpu.cpp
  styles/fix/rattle_gpu.cpp
  styles/fix/restraint_fixes.cpp
  styles/fix/rigid/host_body.cpp
  styles/fix/rigid/styles.cpp
  styles/fix/shake_gpu.cpp
  styles/fix/styles.cpp
  styles/fix/wall_fixes.cpp
  styles/kspace/styles.cpp
  styles/pair/cpu_reasons.cpp
  styles/pair/device_pair.cpp
  styles/pair/fitted/style_fit.cpp
  styles/pair/fitted/style_fits.cpp
  styles/pair/granular/grain_pair.cpp
  styles/pair/granular/history_fix.cpp
  styles/pair/list_packer.cpp
  styles/pair/own/bonded_overlaps.cpp
  styles/pair/own/born_styles.cpp
  styles/pair/own/lambda_pair.cpp
  styles/pair/own/own_pair.cpp
  styles/pair/own/pace_style.cpp
  styles/pair/own/soft_core_styles.cpp
  styles/pair/snap_files.cpp
  styles/pair/styles.cpp
  styles/pair/table_style.cpp)
# A LAMMPS that was built as C++20 has no fmt library of its own.
target_sources(tessera PRIVATE ${LAMMPS_SOURCE_DIR}/src/fmtlib_format.cpp)
target_link_libraries(tessera PRIVATE tessera_optional_styles tessera_lammps OpenMP::OpenMP_CXX)
foreach(target tessera tessera_lammps tessera_optional_styles)
  target_link_libraries(${target} PRIVATE tessera_device LAMMPS::headers)
  tessera_precompile_headers(${target} pointers.h)
endforeach()
if(LAMMPS_YEAR EQUAL 2025)
  include(lammps/OpenParents.cmake)
  tessera_open_parents(${PROJECT_BINARY_DIR}/generated/parents tessera tessera_optional_styles)
endif()

include(LammpsClasses)
tessera_list_lammps_classes(${PROJECT_BINARY_DIR}/generated/lammps_classes.h)
add_library(tesseraplugin MODULE plugin/layouts.cpp plugin/shim.cpp)
target_include_directories(tesseraplugin PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(tesseraplugin SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
set_target_properties(tesseraplugin PROPERTIES PREFIX "")
target_link_libraries(tesseraplugin PRIVATE LAMMPS::headers ${CMAKE_DL_LIBS})
add_dependencies(tesseraplugin tessera)

# LAMMPS may close a plugin while objects of its classes still live.
foreach(target tessera tesseraplugin)
  target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:--as-needed LINKER:--exclude-libs,ALL)
endforeach()
