if(TESSERA_BACKEND STREQUAL "cuda")
  target_sources(tessera_device PRIVATE
    cuda/device.cpp cuda/fft.cpp cuda/shared_memory.cpp cuda/sort.cu cuda/stream.cpp)
  target_compile_definitions(tessera_device PUBLIC TESSERA_CUDA)
  target_link_libraries(tessera_device PUBLIC CUDA::cudart_static PRIVATE CUDA::cufft)
else()
  target_sources(tessera_device PRIVATE
    host/block_runner.cpp host/device.cpp host/fft.cpp host/shared_memory.cpp host/sort.cpp
    host/stream.cpp)
  target_link_libraries(tessera_device PRIVATE Boost::context PkgConfig::FFTW)
endif()
