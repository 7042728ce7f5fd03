#!/bin/bash
# Configures against a LAMMPS build of the user's: one that fits, and some that do not.
# Usage: own_lammps.sh CMAKE LAMMPS_PROGRAM LAMMPS_DATE
set -euo pipefail
cmake=$1 build=$(dirname "$2") date=$3
project=$(dirname "$(readlink -f "$0")")/../..

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

configure() {
  "$cmake" -S "$project" -B tessera -G Ninja -DTESSERA_BACKEND=host -DLAMMPS_BUILD_DIR="$1" 2>&1
}

# Usage: is_refused OPTION VALUE CURE
is_refused() {
  sed -E "s/^($1:[A-Z]+)=.*/\1=$2/" "$build/CMakeCache.txt" >CMakeCache.txt
  if configure "$scratch" >output; then return 1; fi
  grep -e "-D$1=$3" output
}

is_refused BUILD_MPI OFF ON
is_refused LAMMPS_SIZES bigbig smallbig
is_refused PKG_PLUGIN OFF ON

configure "$build"
grep -q "TESSERA_LAMMPS_DATE=$date" tessera/build.ninja
cmp "$build/lmp" tessera/bin/lmp
