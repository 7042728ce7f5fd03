# Builds LAMMPS once for all presets and checkouts, in the cache.

set(TESSERA_EXTRA_LAMMPS_PACKAGES "" CACHE STRING "More packages for the LAMMPS that Tessera builds")
set(TESSERA_LAMMPS_PACKAGES
    PLUGIN MOLECULE KSPACE MANYBODY ASPHERE RIGID FEP CORESHELL CLASS2 COLLOID CG-SPICA DPD-BASIC MC
    REPLICA EXTRA-PAIR EXTRA-MOLECULE EXTRA-FIX ${TESSERA_EXTRA_LAMMPS_PACKAGES})

function(tessera_build_lammps source_dir cache_dir build_dir_out)
  # No optional library is linked, so that an installed prefix needs only MPI on another machine.
  set(options
      -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DBUILD_MPI=ON -DBUILD_OMP=OFF -DFFT=KISS
      -DWITH_JPEG=OFF -DWITH_PNG=OFF -DWITH_FFMPEG=OFF -DWITH_CURL=OFF -DDOWNLOAD_POTENTIALS=OFF
      -DMPI_CXX_SKIP_MPICXX=ON)
  foreach(package IN LISTS TESSERA_LAMMPS_PACKAGES)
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
