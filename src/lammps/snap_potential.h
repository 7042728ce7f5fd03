// The potentials that pair styles snap and mliap have read from their files.
#pragma once

#include <string>

#include "ML-IAP/pair_mliap.h"
#include "ML-SNAP/pair_snap.h"
#include "lib/snap/snap.h"

namespace tessera {

// What has no device form, or nothing. The functions after these need it to be nothing.
std::string snap_obstacle(const LAMMPS_NS::PairSNAP& pair);
std::string snap_obstacle(const LAMMPS_NS::PairMLIAP& pair);

snap::BasisSettings snap_basis_settings(const LAMMPS_NS::PairSNAP& pair);
snap::BasisSettings snap_basis_settings(const LAMMPS_NS::PairMLIAP& pair);

// All but the basis.
snap::Parameters read_snap(const LAMMPS_NS::PairSNAP& pair);
snap::Parameters read_snap(const LAMMPS_NS::PairMLIAP& pair);

}  // namespace tessera
