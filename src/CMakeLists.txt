find_package(Threads REQUIRED)

# Styles whose parents a LAMMPS may lack. Their references to it are made weak, so that the library
# still loads there, and they are registered only where their package is.
add_library(tessera_optional_styles STATIC
  asphere/integrators.cpp
  asphere/pair_styles.cpp
  bonded/optional_styles.cpp
  fep/adapt_fixes.cpp
  fep/compute_fep_gpu.cpp
  fix/colloid_wall.cpp
  fix/csvr_style.cpp
  manybody/eam_styles.cpp
  manybody/three_body_styles.cpp
  pair/dpd_styles.cpp
  pair/optional_styles.cpp
  pair/stock_names.cpp)
target_include_directories(tessera_optional_styles PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera_optional_styles PRIVATE tessera_device LAMMPS::headers)
add_custom_command(TARGET tessera_optional_styles POST_BUILD VERBATIM
  COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=_Z*N9LAMMPS_NS* --weaken-symbol=_Z*NK9LAMMPS_NS*
          --weaken-symbol=!_ZN7tessera* $<TARGET_FILE:tessera_optional_styles>)

add_library(tessera MODULE
  bonded/charmm_end_pairs.cpp
  bonded/cmap_gpu.cpp
  bonded/styles.cpp
  bonded/topology_reader.cpp
  compute/atom_quantity.cpp
  compute/chunk_bins.cpp
  compute/pressure_parts.cpp
  compute/samplers.cpp
  compute/temp_gpu.cpp
  compute/temperatures.cpp
  fep/adaptations.cpp
  fep/pair_parameter.cpp
  fix/bath_styles.cpp
  fix/deform_gpu.cpp
  fix/force_fixes.cpp
  fix/indenter.cpp
  fix/nve_gpu.cpp
  fix/region_reader.cpp
  fix/restraint_fixes.cpp
  fix/shake_gpu.cpp
  fix/styles.cpp
  fix/wall_fixes.cpp
  kspace/styles.cpp
  lambda/lambda_pair.cpp
  lambda/own_pair.cpp
  lambda/soft_core_styles.cpp
  pair/cpu_reasons.cpp
  pair/list_packer.cpp
  pair/pair_bridge.cpp
  pair/scale_factors.cpp
  pair/styles.cpp
  pair/table_style.cpp
  plugin/context.cpp
  plugin/device_choice.cpp
  plugin/fix_gpu.cpp
  plugin/lammps_${LAMMPS_DATE}.cpp
  plugin/options.cpp
  plugin/placement_report.cpp
  plugin/registry.cpp
  plugin/report.cpp
  rigid/host_body.cpp
  rigid/styles.cpp
  solvent/bonded_overlaps.cpp
  solvent/born_styles.cpp
  step/atom_link.cpp
  step/chunk_averages.cpp
  step/dump_text.cpp
  step/dumps.cpp
  step/force_style.cpp
  step/global_values.cpp
  step/host_atoms.cpp
  step/host_integration.cpp
  step/host_lists.cpp
  step/host_migration.cpp
  step/host_properties.cpp
  step/host_steps.cpp
  step/host_visits.cpp
  step/list_settings.cpp
  step/moved_ghosts.cpp
  step/obstacles.cpp
  step/offload_forces.cpp
  step/precision_choice.cpp
  step/resident_run.cpp
  step/sampling.cpp
  step/step_tallies.cpp
  step/style_set.cpp
  step/verification.cpp
  step/verlet_gpu.cpp
  step/wrapping.cpp)
# A LAMMPS that was built as C++20 has no fmt library of its own.
target_sources(tessera PRIVATE ${LAMMPS_SOURCE_DIR}/src/fmtlib_format.cpp)
target_include_directories(tessera PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera PRIVATE tessera_optional_styles tessera_device LAMMPS::headers Threads::Threads)
foreach(target tessera tessera_optional_styles)
  tessera_precompile_headers(${target} pointers.h)
  # Many members that subclasses may read in later versions are private in this one.
  if(LAMMPS_DATE EQUAL 20250204)
    target_compile_options(${target} PRIVATE -fno-access-control)
  endif()
endforeach()

add_library(tesseraplugin MODULE plugin/shim.cpp)
set_target_properties(tesseraplugin PROPERTIES PREFIX "")
target_link_libraries(tesseraplugin PRIVATE LAMMPS::headers ${CMAKE_DL_LIBS})
add_dependencies(tesseraplugin tessera)

# LAMMPS may close a plugin while objects of its classes still live.
foreach(target tessera tesseraplugin)
  target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:--as-needed LINKER:--exclude-libs,ALL)
endforeach()
