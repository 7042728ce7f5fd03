# Included in LAMMPS's own project. Every source file starts with this header, and reading it once
# halves the time of the build.
cmake_language(DEFER CALL target_precompile_headers lammps PRIVATE
               "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/../src/pointers.h>")
