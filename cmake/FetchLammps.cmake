# Gets the pinned LAMMPS source into the cache.

set(TESSERA_LAMMPS_TAG patch_4Jul2026)
set(TESSERA_LAMMPS_DEBIAN_TARBALL lammps_20260704+dfsg.orig.tar.gz)
set(TESSERA_LAMMPS_DEBIAN_SHA256 cddbc45a047416bd48a4a0b87f24a5b61b3446982b74d18cafe619c22b17eb62)

# Asks the machine's own Debian mirror, which is reachable where GitHub often is not.
function(_tessera_download_from_debian tarball)
  execute_process(COMMAND apt-get indextargets --format "$(REPO_URI)" "Origin: Debian" "Label: Debian"
                  OUTPUT_VARIABLE mirrors ERROR_QUIET)
  string(REGEX MATCH "^[^\n]+" mirror "${mirrors}")
  if(NOT mirror)
    return()
  endif()
  cmake_path(GET tarball PARENT_PATH folder)
  execute_process(
    COMMAND /usr/lib/apt/apt-helper -o APT::Sandbox::User=root download-file
            ${mirror}pool/main/l/lammps/${TESSERA_LAMMPS_DEBIAN_TARBALL} ${tarball}
            SHA256:${TESSERA_LAMMPS_DEBIAN_SHA256}
    RESULT_VARIABLE failed OUTPUT_QUIET)
  if(failed)
    file(REMOVE ${tarball})
  endif()
endfunction()

function(tessera_fetch_lammps source_dir)
  if(EXISTS ${source_dir})
    return()
  endif()
  message(STATUS "Downloading LAMMPS ${TESSERA_LAMMPS_TAG}")
  set(staging ${source_dir}.partial)
  set(tarball ${staging}/lammps.tar.gz)
  file(REMOVE_RECURSE ${staging})
  file(MAKE_DIRECTORY ${staging})

  _tessera_download_from_debian(${tarball})
  set(tree ${staging}/tree)
  if(NOT EXISTS ${tarball})
    file(DOWNLOAD https://github.com/lammps/lammps/archive/refs/tags/${TESSERA_LAMMPS_TAG}.tar.gz
         ${tarball} STATUS status TLS_VERIFY ON)
    list(GET status 0 failed)
    if(failed)
      message(FATAL_ERROR "Could not download LAMMPS ${TESSERA_LAMMPS_TAG} (${status}). "
                          "Name a source tree of that version with -DLAMMPS_SOURCE_DIR=<tree>.")
    endif()
    set(tree ${staging}/tree/lammps-${TESSERA_LAMMPS_TAG})
  endif()
  file(ARCHIVE_EXTRACT INPUT ${tarball} DESTINATION ${staging}/tree)
  file(RENAME ${tree} ${source_dir})
  file(REMOVE_RECURSE ${staging})
endfunction()
