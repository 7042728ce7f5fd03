// Reads a LAMMPS region into the device library's terms.
#pragma once

#include <string>

#include "lib/atoms/shape.h"

namespace LAMMPS_NS {
class Region;
}

namespace tessera {

// What keeps a region off the device, or nothing. A null region is all of space.
std::string region_obstacle(const LAMMPS_NS::Region* region);

// Of a region that has no obstacle.
Shape read_shape(const LAMMPS_NS::Region* region);

}  // namespace tessera
