#!/bin/bash
# Builds Tessera and runs LAMMPS with -sf gpu: on the rhodopsin example, or, given arguments, on
# those (./run.sh -in my.in). With --build it only builds, for a GPU that may be on another node.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/scripts/setup.sh"

if [[ ${1:-} == --build ]]; then
  require_tools cuda
  build cuda "${@:2}"
  echo "Built $tessera_root/build/cuda/bin/lmp-tessera"
  exit
fi

if has_gpu; then
  preset=cuda steps=1000
else
  preset=host steps=4
fi
require_tools $preset
build $preset -DBUILD_TESTING=OFF
if [[ $preset == host ]]; then
  echo "No GPU found: running the same kernels on the host back end, which is very slow."
fi

lammps=("$tessera_root/build/$preset/bin/lmp-tessera" -sf gpu)
if (($# > 0)); then
  exec "${lammps[@]}" "$@"
fi

cd "$tessera_root"
log=build/$preset/log.rhodo
"${lammps[@]}" -in examples/in.rhodo -var steps $steps -log $log -nocite
printf '\nRhodopsin, 32,000 atoms, %s steps on the %s back end\n' $steps $preset
grep -E '^(Tessera device:|Tessera step:|Performance:)' $log
