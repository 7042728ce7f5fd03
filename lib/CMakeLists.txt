add_library(tessera_device STATIC
  atoms/cell_grid.cpp
  kspace/modes.cpp
  kspace/pppm_term.cpp
  runtime/ledger.cpp
  runtime/stage_timer.cpp
  step/force_set.cpp
  step/offload.cpp)
tessera_kernel_sources(tessera_device
  atoms/atom_store.cu
  atoms/density.cu
  atoms/pair_atoms.cu
  atoms/sites.cu
  kspace/brick_exchange.cu
  kspace/corrections.cu
  kspace/gather.cu
  kspace/mesh_order.cu
  kspace/solve.cu
  kspace/spread.cu
  neighbor/tile_list.cu)
target_include_directories(tessera_device PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(pair)
add_subdirectory(runtime)
