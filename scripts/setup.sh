# shellcheck shell=bash
# Set-up shared by run.sh, test.sh and .ci/run. Source it.

tessera_root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# Where the CUDA Toolkit's installer puts nvcc, without adding it to PATH.
PATH=$PATH:/usr/local/cuda/bin

has() { command -v "$1" >/dev/null; }

has_header() {
  # shellcheck disable=SC2086  # conda puts its include folder among these flags
  "${CXX:-c++}" ${CPPFLAGS:-} -x c++ -E - <<<"#include <$1>" &>/dev/null
}

has_cmake() {
  has cmake && printf 'cmake version 3.22\n%s\n' "$(cmake --version | head -1)" | sort -VC
}

has_gpu() {
  [[ $(nvidia-smi --list-gpus 2>/dev/null) == GPU* ]]
}

# It never tries sudo for a user who has no right to it.
can_install() {
  has apt-get && { ((EUID == 0)) || { has sudo && id -nG | grep -qwE 'sudo|admin|wheel'; }; }
}

# Installs those of the named Debian packages that are missing, or stops and names them.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  if ! can_install; then
    echo "Install these Debian packages, or their equivalents: ${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Usage: find_missing [cuda] [host] [tests]. Fills `missing` with names, and `packages` with
# Debian's for them.
find_missing() {
  missing=() packages=()
  lacks() {
    missing+=("$1")
    packages+=("${@:2}")
  }
  has "${CXX:-c++}" || lacks "a C++17 compiler" g++
  has_cmake || lacks "CMake 3.22 or later" cmake ca-certificates
  has ninja || has make || lacks "Ninja or Make" ninja-build
  has mpicxx || [[ -n ${MPI_HOME:-}${CRAY_MPICH_DIR:-} ]] || lacks "MPI (mpicxx)" libopenmpi-dev openmpi-bin
  has_header yaml-cpp/yaml.h || lacks yaml-cpp libyaml-cpp-dev
  if [[ $* == *cuda* ]]; then
    has "${CUDACXX:-nvcc}" || lacks "the CUDA Toolkit 12.1 or later (nvcc)"
  fi
  if [[ $* == *host* ]]; then
    has pkg-config || lacks pkg-config pkg-config
    has_header fftw3.h || lacks FFTW libfftw3-dev
    has_header boost/context/fiber.hpp || lacks Boost.Context libboost-context-dev
  fi
  if [[ $* == *tests* ]]; then
    has ninja || lacks Ninja ninja-build
    has python3 || lacks "Python 3" python3
    has_header gmock/gmock.h || lacks GoogleTest libgtest-dev libgmock-dev
  fi
  # LAMMPS does without these, but then writes no compressed dumps or images.
  has_header zlib.h || packages+=(zlib1g-dev)
  has_header png.h || packages+=(libpng-dev)
  has_header jconfig.h || packages+=(libjpeg-dev)
}

# Takes the same arguments. Installs what is missing if it may, and stops if anything still is.
require_tools() {
  local missing packages
  find_missing "$@"
  if ((${#packages[@]} > 0)) && can_install; then
    install_packages "${packages[@]}"
    find_missing "$@"
  fi
  ((${#missing[@]} > 0)) || return 0
  {
    echo "Tessera needs these, and has not found them:"
    printf '  %s\n' "${missing[@]}"
    echo "Load the modules that have them, or get all that a GPU build needs from conda-forge:"
    echo "  conda env create -f $tessera_root/environment.yml && conda activate tessera-build"
  } >&2
  exit 1
}

# Usage: build PRESET [CMAKE_OPTION...]. CMake itself fetches and builds LAMMPS, the first time.
build() (
  preset=$1
  options=("${@:2}")
  has ninja || options+=(-G "Unix Makefiles")
  if [[ $preset == cuda ]] && has_gpu; then
    gpus=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d . | sort -u | paste -sd ';')
    options+=(-DCMAKE_CUDA_ARCHITECTURES="$gpus")
  fi
  cd "$tessera_root" || exit
  cmake --preset "$preset" "${options[@]}"
  cmake --build --preset "$preset" --parallel "$(nproc)"
)
