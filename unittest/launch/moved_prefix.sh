#!/bin/bash
# Packs a build, unpacks it elsewhere, and runs it there, also from Python.
# Usage: moved_prefix.sh CPACK BUILD_FOLDER
set -euo pipefail
cpack=$1 build=$2
here=$(dirname "$(readlink -f "$0")")
input="moved here/share/tessera/examples/in.melt"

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

printf 'units metal\nregion r block 0 9 0 9 0 9\ncreate_box 1 r\npair_style eam\npair_coeff * * Cu_u3.eam' |
  "moved here/bin/lmp-tessera" -sf gpu

python3 -m venv --without-pip venv
venv/bin/python "moved here/lib/python/tessera.py"
venv/bin/python -B "$here/two_instances.py"
