# Provides LAMMPS::lammps, LAMMPS_SOURCE_DIR, LAMMPS_BINARY_DIR and LAMMPS_VERSION.

include(FetchLammps)
include(BuildLammps)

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
  tessera_build_lammps(${LAMMPS_SOURCE_DIR} ${cache} LAMMPS_BINARY_DIR)
  file(LOCK ${cache} DIRECTORY RELEASE)
endblock()

file(STRINGS ${LAMMPS_SOURCE_DIR}/src/version.h LAMMPS_VERSION REGEX "define LAMMPS_VERSION")
string(REGEX REPLACE ".*\"(.*)\".*" "\\1" LAMMPS_VERSION "${LAMMPS_VERSION}")

if(PROJECT_BINARY_DIR PATH_EQUAL "${PROJECT_SOURCE_DIR}/build/${TESSERA_BACKEND}")
  file(CREATE_LINK ${LAMMPS_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/build/lammps-src SYMBOLIC)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

list(TRANSFORM TESSERA_LAMMPS_PACKAGES PREPEND ${LAMMPS_SOURCE_DIR}/src/ OUTPUT_VARIABLE package_dirs)
add_library(LAMMPS::lammps SHARED IMPORTED)
set_target_properties(LAMMPS::lammps PROPERTIES IMPORTED_LOCATION ${LAMMPS_BINARY_DIR}/liblammps.so.0)
target_include_directories(LAMMPS::lammps INTERFACE ${LAMMPS_SOURCE_DIR}/src ${package_dirs})
target_compile_definitions(LAMMPS::lammps INTERFACE LAMMPS_SMALLBIG)
target_link_libraries(LAMMPS::lammps INTERFACE MPI::MPI_CXX)
