# The build folder and an installed prefix have one layout, with no absolute path in it:
#   bin/lmp-tessera, bin/lmp, lib/liblammps.so.0, lib/tessera/{tesseraplugin,libtessera}.so

configure_file(cmake/lmp-tessera bin/lmp-tessera COPYONLY)
configure_file(${LAMMPS_BINARY_DIR}/lmp bin/lmp COPYONLY)
configure_file(${LAMMPS_BINARY_DIR}/liblammps.so.0 lib/liblammps.so.0 COPYONLY)
# The name that LAMMPS's Python module opens.
file(CREATE_LINK liblammps.so.0 ${PROJECT_BINARY_DIR}/lib/liblammps.so SYMBOLIC)
set_target_properties(tessera tesseraplugin PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tessera)

install(PROGRAMS cmake/lmp-tessera ${LAMMPS_BINARY_DIR}/lmp DESTINATION bin)
install(PROGRAMS ${LAMMPS_BINARY_DIR}/liblammps.so.0 DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/lib/liblammps.so DESTINATION lib)
install(TARGETS tessera tesseraplugin LIBRARY DESTINATION lib/tessera)
install(FILES LICENSE README.md DESTINATION share/doc/tessera)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME tessera-${PROJECT_VERSION}-${TESSERA_BACKEND})
set(CPACK_STRIP_FILES ON)
include(CPack)
