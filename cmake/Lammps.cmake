# Provides the targets LAMMPS::headers and LAMMPS::lammps, LAMMPS_SOURCE_DIR and LAMMPS_BINARY_DIR.

include(FetchLammps)
include(BuildLammps)

set(LAMMPS_VERSION_NUMBER 20260704)

if(DEFINED ENV{XDG_CACHE_HOME})
  set(user_cache $ENV{XDG_CACHE_HOME})
else()
  set(user_cache $ENV{HOME}/.cache)
endif()
set(TESSERA_CACHE_DIR ${user_cache}/tessera CACHE PATH "Where LAMMPS is downloaded and built")
set(LAMMPS_SOURCE_DIR "" CACHE PATH "A LAMMPS 4 Jul 2026 source tree; empty to download one")

block(SCOPE_FOR VARIABLES PROPAGATE LAMMPS_SOURCE_DIR LAMMPS_BINARY_DIR)
  set(cache ${TESSERA_CACHE_DIR}/lammps-${TESSERA_LAMMPS_TAG})
  file(LOCK ${cache} DIRECTORY)
  if(NOT LAMMPS_SOURCE_DIR)
    set(LAMMPS_SOURCE_DIR ${cache}/src)
    tessera_fetch_lammps(${LAMMPS_SOURCE_DIR})
  endif()
  file(STRINGS ${LAMMPS_SOURCE_DIR}/src/version.h version_line REGEX "define LAMMPS_VERSION")
  if(NOT version_line MATCHES "4 Jul 2026")
    message(FATAL_ERROR "Tessera needs LAMMPS 4 Jul 2026, but ${LAMMPS_SOURCE_DIR} has: ${version_line}")
  endif()
  tessera_build_lammps(${LAMMPS_SOURCE_DIR} ${cache} LAMMPS_BINARY_DIR)
  file(LOCK ${cache} DIRECTORY RELEASE)
endblock()

if(PROJECT_BINARY_DIR PATH_EQUAL "${PROJECT_SOURCE_DIR}/build/${TESSERA_BACKEND}")
  file(CREATE_LINK ${LAMMPS_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/build/lammps-src SYMBOLIC)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

list(TRANSFORM TESSERA_LAMMPS_PACKAGES PREPEND ${LAMMPS_SOURCE_DIR}/src/ OUTPUT_VARIABLE package_dirs)
# The plugin takes its LAMMPS symbols from whichever program loads it, so it needs only the headers.
add_library(LAMMPS::headers INTERFACE IMPORTED)
target_include_directories(LAMMPS::headers INTERFACE ${LAMMPS_SOURCE_DIR}/src ${package_dirs}
                           ${LAMMPS_SOURCE_DIR}/third_party)
target_compile_definitions(LAMMPS::headers INTERFACE LAMMPS_SMALLBIG)
target_link_libraries(LAMMPS::headers INTERFACE MPI::MPI_CXX)

add_library(LAMMPS::lammps SHARED IMPORTED)
set_target_properties(LAMMPS::lammps PROPERTIES IMPORTED_LOCATION ${LAMMPS_BINARY_DIR}/liblammps.so.0)
target_link_libraries(LAMMPS::lammps INTERFACE LAMMPS::headers)
