#!/bin/bash
# Packs a build, unpacks it elsewhere, and runs it there, also from Python.
# Usage: moved_prefix.sh CPACK BUILD_FOLDER LAMMPS_TREE
set -euo pipefail
cpack=$1 build=$2 tree=$3
here=$(dirname "$(readlink -f "$0")")
input=$here/../../examples/in.melt

scratch=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$cpack" --config "$build/CPackConfig.cmake" -B packed
mkdir "moved here"
tar -xf packed/tessera-*.tar.gz -C "moved here" --strip-components 1

# The loader's trace shows where each library came from; the originals are still in place.
LD_DEBUG=libs LD_DEBUG_OUTPUT=loader \
  "moved here/bin/lmp-tessera" -sf gpu -in "$input" -var cells 4 -var steps 2 | tee output || true
for library in liblammps.so.0 tesseraplugin.so libtessera.so; do
  grep -h "calling init: $scratch/moved here/.*/$library" loader.*
done

if grep -q "no usable CUDA device" output; then
  exit 77
fi
grep -q "^Tessera step:" output
grep -q "^Total wall time" output

PYTHONPATH=$tree/python LD_LIBRARY_PATH="$scratch/moved here/lib:${LD_LIBRARY_PATH:-}" \
  LAMMPS_PLUGIN_PATH="$scratch/moved here/lib/tessera" python3 -B "$here/two_instances.py"
