# The build folder and an installed prefix have one layout, with no absolute path in it:
#   bin/lmp-tessera, bin/lmp, lib/liblammps.so.0, lib/tessera/{tesseraplugin,libtessera}.so,
#   lib/python/{tessera.py,lammps}, share/tessera/{examples,lammps/potentials}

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

  # LAMMPS's module looks for the library beside itself first.
  set(python ${PROJECT_BINARY_DIR}/lib/python)
  file(COPY ${LAMMPS_SOURCE_DIR}/python/lammps DESTINATION ${python})
  file(CREATE_LINK ../../${library} ${python}/lammps/liblammps.so SYMBOLIC)
  configure_file(python/tessera.py ${python} COPYONLY)
  install(DIRECTORY ${python} DESTINATION lib PATTERN __pycache__ EXCLUDE)
endif()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tessera)
file(CREATE_LINK ${LAMMPS_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/tessera/lammps SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/share/tessera/examples SYMBOLIC)
install(DIRECTORY ${LAMMPS_SOURCE_DIR}/potentials DESTINATION share/tessera/lammps)
install(FILES ${LAMMPS_SOURCE_DIR}/bench/data.rhodo DESTINATION share/tessera/lammps/bench)
install(DIRECTORY examples DESTINATION share/tessera USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

set_target_properties(tessera tesseraplugin PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tessera)
install(TARGETS tessera tesseraplugin LIBRARY DESTINATION lib/tessera)
install(FILES LICENSE README.md DESTINATION share/doc/tessera)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME tessera-${PROJECT_VERSION}-${TESSERA_BACKEND})
set(CPACK_STRIP_FILES ON)
include(CPack)
