# shellcheck shell=bash
# Set-up shared by run.sh, test.sh and .ci/run. Source it.

tessera_root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# Where the CUDA Toolkit's installer puts nvcc, without adding it to PATH.
PATH=$PATH:/usr/local/cuda/bin

# Installs those of the named Debian packages that are missing. Other systems get a hint.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here. If the build fails, install this system's equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_build_packages() {
  install_packages ca-certificates cmake ninja-build g++ pkg-config python3 libopenmpi-dev \
    openmpi-bin libfftw3-dev libboost-context-dev libyaml-cpp-dev libgtest-dev libgmock-dev \
    librandom123-dev zlib1g-dev libpng-dev libjpeg-dev
}

has_gpu() {
  [[ $(nvidia-smi --list-gpus 2>/dev/null) == GPU* ]]
}

# Usage: build PRESET [TARGET...]. CMake itself fetches and builds LAMMPS, the first time.
build() (
  preset=$1
  shift
  options=()
  if [[ $preset == cuda ]]; then
    if ! command -v "${CUDACXX:-nvcc}" >/dev/null; then
      echo "Found no nvcc. Install the CUDA Toolkit, 12.1 or later, and put it on PATH." >&2
      exit 1
    fi
    if has_gpu; then options=(-DCMAKE_CUDA_ARCHITECTURES=native); fi
  fi
  cd "$tessera_root" || exit
  cmake --preset "$preset" "${options[@]}"
  cmake --build --preset "$preset" --parallel "$(nproc)" --target "${@:-all}"
)
