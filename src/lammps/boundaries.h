// What LAMMPS's `boundary` command has set.
#pragma once

#include "domain.h"
#include "lib/step/face_rules.h"

namespace tessera {

FaceRules read_face_rules(const LAMMPS_NS::Domain& domain);

}  // namespace tessera
