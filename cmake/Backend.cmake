# Sets up the chosen back end. tessera_kernel_sources() adds .cu files to a target for either one.

if(TESSERA_BACKEND STREQUAL "cuda")
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures to build for")
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  find_package(CUDAToolkit 12.1 REQUIRED)
  # The fast forms apply to float alone; double stays IEEE.
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--ftz=true;--prec-div=false;--prec-sqrt=false>")
elseif(TESSERA_BACKEND STREQUAL "host")
  set(Boost_USE_STATIC_LIBS ON)
  find_package(Boost REQUIRED CONFIG COMPONENTS context)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3)
  option(TESSERA_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
  if(TESSERA_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
  endif()
else()
  message(FATAL_ERROR "TESSERA_BACKEND must be cuda or host, not '${TESSERA_BACKEND}'")
endif()

function(tessera_kernel_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  if(TESSERA_BACKEND STREQUAL "host")
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
    set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target}
                                PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -Wno-unknown-pragmas)
  endif()
endfunction()
