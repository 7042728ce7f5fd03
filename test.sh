#!/bin/bash
# Builds Tessera and runs every test: on the host back end, and on the GPU if there is one.
# Arguments go to CTest (./test.sh -R styles).
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/scripts/setup.sh"

presets=(host)
if has_gpu; then
  presets+=(cuda)
else
  echo "No GPU found: testing on the host back end only."
fi

require_tools tests "${presets[@]}"
cd "$tessera_root"
for preset in "${presets[@]}"; do
  build "$preset" -DBUILD_TESTING=ON
  ctest --preset "$preset" --parallel "$(nproc)" "$@"
done
