# The parents whose private members of 2025 are protected in 2026, and are used by a subclass here.
# For 2025 the plugin is compiled against copies of their headers with that one change, which moves
# no member and renames no symbol.
set(tessera_opened_parents
  compute_angmom_chunk.h
  compute_centro_atom.h
  compute_cna_atom.h
  compute_com_chunk.h
  compute_gyration_chunk.h
  compute_inertia_chunk.h
  compute_msd_chunk.h
  compute_omega_chunk.h
  compute_property_chunk.h
  compute_rdf.h
  compute_reduce_region.h
  compute_torque_chunk.h
  compute_vcm_chunk.h
  fix_addforce.h
  fix_aveforce.h
  fix_external.h
  fix_lineforce.h
  fix_planeforce.h
  fix_spring.h
  EXTRA-MOLECULE/improper_distance.h
  YAFF/improper_distharm.h
  YAFF/improper_sqdistharm.h
  EXTRA-FIX/fix_drag.h
  EXTRA-FIX/fix_electron_stopping.h)

# Writes the copies to `folder`. Further arguments name the targets that get them.
function(tessera_open_parents folder)
  foreach(header IN LISTS tessera_opened_parents)
    set(original ${LAMMPS_SOURCE_DIR}/src/${header})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
    file(READ ${original} text)
    string(REPLACE "private:" "protected:" text "${text}")
    cmake_path(GET header FILENAME name)
    file(CONFIGURE OUTPUT ${folder}/${name} CONTENT "@text@" @ONLY)
  endforeach()
  foreach(target IN LISTS ARGN)
    target_include_directories(${target} SYSTEM BEFORE PRIVATE ${folder})
  endforeach()
endfunction()
