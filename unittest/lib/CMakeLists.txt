add_library(scenes OBJECT all_pairs.cpp device_scene.cpp scene.cpp)
target_link_libraries(scenes PUBLIC tessera_device test_support)

add_executable(test_fields test_fields.cpp)
target_link_libraries(test_fields PRIVATE scenes MPI::MPI_CXX)

add_executable(test_lib
  listed_pairs.cpp main.cpp test_fft.cpp test_lists.cpp
  test_memory.cpp test_migration.cpp test_pair_forces.cpp test_placement.cpp test_random.cpp
  test_rebuild_schedule.cpp test_resident.cpp test_size_classes.cpp test_sort.cpp test_splines.cpp
  test_ellipsoid_forces.cpp test_fast_atoms.cpp test_form_lists.cpp test_long_range.cpp)
tessera_kernel_sources(test_lib
  test_bonded_evaluators.cu test_kernel_dialect.cu test_pair_evaluators.cu test_streams.cu
  test_fitted_curves.cu)
if(TESSERA_BACKEND STREQUAL "host")
  tessera_kernel_sources(test_lib test_strict_host.cu)
endif()
target_link_libraries(test_lib PRIVATE scenes)
# Unlike the other tests, these compute a lot.
set_source_files_properties(all_pairs.cpp listed_pairs.cpp PROPERTIES COMPILE_OPTIONS -O2
                            SKIP_PRECOMPILE_HEADERS ON)

add_test(NAME lib COMMAND test_lib)
set_tests_properties(lib PROPERTIES SKIP_RETURN_CODE ${skipped_exit_code} TIMEOUT 1500)
