add_library(tessera_device STATIC
  atoms/cell_grid.cpp
  kspace/modes.cpp
  kspace/pppm_term.cpp
  runtime/ledger.cpp
  runtime/stage_timer.cpp
  step/force_set.cpp
  step/offload.cpp
  step/rebuild_schedule.cpp
  step/resident.cpp
  step/status.cpp)
tessera_kernel_sources(tessera_device
  atoms/atom_store.cu
  atoms/density.cu
  atoms/pair_atoms.cu
  atoms/sites.cu
  bonded/bonded_term.cu
  bonded/topology.cu
  integrate/applied_force.cu
  integrate/langevin.cu
  integrate/nose_hoover.cu
  integrate/shake.cu
  integrate/velocity_verlet.cu
  kspace/brick_exchange.cu
  kspace/corrections.cu
  kspace/gather.cu
  kspace/mesh_order.cu
  kspace/solve.cu
  kspace/spread.cu
  neighbor/atom_list.cu
  neighbor/tile_list.cu
  observe/kinetic_sum.cu
  runtime/publisher.cu
  step/step_launcher.cu)
target_include_directories(tessera_device PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(pair)
add_subdirectory(runtime)
