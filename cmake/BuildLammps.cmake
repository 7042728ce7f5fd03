# Builds LAMMPS once for all presets and checkouts, in the cache.

set(TESSERA_EXTRA_LAMMPS_PACKAGES "" CACHE STRING "More packages for the LAMMPS that Tessera builds")

function(tessera_build_lammps source_dir cache_dir build_dir_out)
  # LAMMPS's "most" preset, less what needs a library other than MPI and those for compression and
  # images, so that an installed prefix runs on another machine.
  set(options
      -C ${source_dir}/cmake/presets/most.cmake -DPKG_MACHDYN=OFF -DPKG_VORONOI=OFF -DBUILD_TOOLS=OFF
      -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DBUILD_MPI=ON -DFFT=KISS -DWITH_FFMPEG=OFF
      -DWITH_CURL=OFF -DUSE_INTERNAL_LINALG=ON -DDOWNLOAD_POTENTIALS=OFF -DMPI_CXX_SKIP_MPICXX=ON)
  # Debian's tarball leaves out LAMMPS's own copy of LAPACK.
  if(NOT EXISTS ${source_dir}/lib/linalg)
    list(APPEND options -DPKG_ELECTRODE=OFF -DPKG_ML-POD=OFF -DPKG_RHEO=OFF)
  endif()
  foreach(package IN LISTS TESSERA_EXTRA_LAMMPS_PACKAGES)
    list(APPEND options -DPKG_${package}=ON)
  endforeach()
  string(SHA256 key "${source_dir};${options}")
  string(SUBSTRING ${key} 0 8 key)
  set(build_dir ${cache_dir}/build-${key})
  set(${build_dir_out} ${build_dir} PARENT_SCOPE)
  if(EXISTS ${build_dir}/finished)
    return()
  endif()

  message(STATUS "Building LAMMPS in ${build_dir}; this takes some minutes, once")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${source_dir}/cmake -B ${build_dir} -G Ninja ${options}
                  -DCMAKE_PROJECT_INCLUDE=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PrecompileLammps.cmake
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${build_dir} --parallel ${cores}
                  COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${build_dir}/finished)
endfunction()
