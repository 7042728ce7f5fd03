#!/bin/bash
# Installs a build, moves the prefix, and runs it there. Usage: moved_prefix.sh CMAKE BUILD_FOLDER
set -euo pipefail
cmake=$1 build=$2
input=$(dirname "$(readlink -f "$0")")/../../examples/in.melt

scratch=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$cmake" --install "$build" --prefix "$scratch/installed"
mv installed "moved here"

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
