#!/bin/bash
# The layer check passes on the sources, and fails on a copy with each kind of wrong include.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/../..
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

"$root/scripts/check_layers.py"
while read -r file included; do
  cp -r "$root/src" "$root/lib" "$copy"
  echo "#include \"$included\"" >>"$copy/$file"
  if output=$("$root/scripts/check_layers.py" "$copy"); then
    echo "Passed with $included in $file"
    exit 1
  fi
  grep "^$file includes $included" <<<"$output"
done <<END
lib/atoms/box.h lib/step/stepper.h
lib/atoms/box.h lammps.h
src/core/context.h src/run/verlet_gpu.h
src/styles/fix/nve_gpu.h src/styles/pair/pair_gpu.h
END
