# The build folder and an installed prefix have one layout, with no absolute path in it:
#   bin/lmp-tessera, bin/lmp, lib/liblammps.so.0, lib/tessera/{tesseraplugin,libtessera}.so

configure_file(cmake/lmp-tessera bin/lmp-tessera COPYONLY)
configure_file(${LAMMPS_PROGRAM} bin/lmp COPYONLY)
install(PROGRAMS cmake/lmp-tessera ${PROJECT_BINARY_DIR}/bin/lmp DESTINATION bin)

if(LAMMPS_LIBRARY)
  cmake_path(GET LAMMPS_LIBRARY FILENAME library)
  configure_file(${LAMMPS_LIBRARY} lib/${library} COPYONLY)
  # The name that LAMMPS's Python module opens.
  cmake_path(REMOVE_EXTENSION library LAST_ONLY OUTPUT_VARIABLE link)
  file(CREATE_LINK ${library} ${PROJECT_BINARY_DIR}/lib/${link} SYMBOLIC)
  install(PROGRAMS ${LAMMPS_LIBRARY} DESTINATION lib)
  install(FILES ${PROJECT_BINARY_DIR}/lib/${link} DESTINATION lib)
endif()

set_target_properties(tessera tesseraplugin PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tessera)
install(TARGETS tessera tesseraplugin LIBRARY DESTINATION lib/tessera)
install(FILES LICENSE README.md DESTINATION share/doc/tessera)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME tessera-${PROJECT_VERSION}-${TESSERA_BACKEND})
set(CPACK_STRIP_FILES ON)
include(CPack)
