# Builds LAMMPS once for all presets and checkouts, in the cache.

set(TESSERA_EXTRA_LAMMPS_PACKAGES "" CACHE STRING "More packages for the LAMMPS that Tessera builds")

function(tessera_build_lammps source_dir cache_dir build_dir_out)
  # LAMMPS's "most" preset, less what needs a library other than MPI and those for compression and
  # images, so that an installed prefix runs on another machine.
  set(options
      -C ${source_dir}/cmake/presets/most.cmake -DPKG_MACHDYN=OFF -DPKG_VORONOI=OFF -DBUILD_TOOLS=OFF
      -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DBUILD_MPI=ON -DFFT=KISS -DWITH_FFMPEG=OFF
      -DWITH_CURL=OFF -DUSE_INTERNAL_LINALG=ON -DDOWNLOAD_POTENTIALS=OFF -DMPI_CXX_SKIP_MPICXX=ON
      -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DMPI_CXX_COMPILER=${MPI_CXX_COMPILER})
  # Debian's tarball leaves out LAMMPS's own copy of LAPACK.
  if(NOT EXISTS ${source_dir}/lib/linalg)
    list(APPEND options -DPKG_ELECTRODE=OFF -DPKG_ML-POD=OFF -DPKG_RHEO=OFF)
  endif()
  foreach(package IN LISTS TESSERA_EXTRA_LAMMPS_PACKAGES)
    list(APPEND options -DPKG_${package}=ON)
  endforeach()
  # A module may put another compiler or MPI behind the same name.
  set(libraries "")
  foreach(library IN LISTS MPI_CXX_LIBRARIES)
    file(REAL_PATH ${library} library)
    list(APPEND libraries ${library})
  endforeach()
  string(SHA256 key "${source_dir};${options};${CMAKE_CXX_COMPILER_VERSION};${libraries}")
  string(SUBSTRING ${key} 0 8 key)
  set(build_dir ${cache_dir}/build-${key})
  set(${build_dir_out} ${build_dir} PARENT_SCOPE)
  if(EXISTS ${build_dir}/finished)
    return()
  endif()

  message(STATUS "Building LAMMPS in ${build_dir}; this takes some minutes, once")
  # Unlike the machine's count, this one heeds a job's share of the cores.
  include(ProcessorCount)
  ProcessorCount(cores)
  # An unfinished build may be another generator's.
  file(REMOVE ${build_dir}/CMakeCache.txt)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${source_dir}/cmake -B ${build_dir} ${options}
                  -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
                  -DCMAKE_PROJECT_INCLUDE=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PrecompileLammps.cmake
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${build_dir} --parallel ${cores}
                  COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${build_dir}/finished)
endfunction()
