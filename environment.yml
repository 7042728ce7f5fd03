# All that a build for a GPU needs, without root:
#   conda env create -f environment.yml && conda activate tessera-build && ./run.sh
# CUDA 12 runs on older drivers than CUDA 13 does, and on Volta. For Blackwell, name 12.8 or later.
name: tessera-build
channels:
  - conda-forge
dependencies:
  - cuda-version=12.4
  - cuda-nvcc
  - cuda-cccl
  - cuda-cudart-dev
  - cuda-cudart-static
  - libcufft-dev
  - gxx_linux-64=11
  - cmake>=3.22
  - ninja
  - openmpi=4.1
  - yaml-cpp
  - zlib
  - libpng
  - libjpeg-turbo
