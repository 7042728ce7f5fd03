# The plugin with its LAMMPS, as one conda package: see doc/install.md.
context:
  version: 0.1.0

package:
  name: tessera
  version: ${{ version }}

source:
  path: ..

build:
  string: cuda${{ cuda_compiler_version | replace(".", "") }}_h${{ hash }}_0
  python:
    version_independent: true
  script:
    - >-
      cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release ${{ gpus }}
      -DTESSERA_CACHE_DIR="$SRC_DIR/build/cache" -DMPI_CXX_COMPILER="$PREFIX/bin/mpicxx"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --prefix "$PREFIX" --strip
    # The way from site-packages to lib/python.
    - echo ../../python > "$SP_DIR/tessera.pth"

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ compiler("cuda") }}
    - ${{ stdlib("c") }}
    - cmake >=3.22
    - ninja
  host:
    - cuda-version ${{ cuda_compiler_version }}.*
    - cuda-cccl
    - cuda-cudart-dev
    - cuda-cudart-static
    - libcufft-dev
    - libgomp
    - libjpeg-turbo
    - libpng
    - openmpi
    - python
    - yaml-cpp
    - zlib
    - zstd
  run:
    - numpy
    - python >=3.9
  run_constraints:
    # It has a bin/lmp and a liblammps of its own.
    - lammps <0a0
  ignore_run_exports:
    from_package:
      - cuda-cudart-dev
      - python

tests:
  - script:
      - bash unittest/launch/conda_package.sh
    files:
      source:
        - unittest/launch/conda_package.sh
        - unittest/launch/two_instances.py

about:
  summary: A CUDA accelerator package for LAMMPS, with its LAMMPS
  license: GPL-2.0-only
  license_file: LICENSE
