// Reads a LAMMPS region into the device library's terms. Styles use src/core/regions.h.
#pragma once

#include <string>
#include <vector>

#include "lib/atoms/shape.h"

namespace LAMMPS_NS {
class LAMMPS;
class Region;
}  // namespace LAMMPS_NS

namespace tessera {

LAMMPS_NS::LAMMPS* instance_of(const LAMMPS_NS::Region& region);

// Names a region within this one whose style has no device form; empty if there is none.
std::string style_obstacle(const LAMMPS_NS::Region& region);
// The same for the distances to its surface.
std::string surface_obstacle(const LAMMPS_NS::Region& region);

// The names of all variables that move or shape it.
std::vector<const char*> variables_of(const LAMMPS_NS::Region& region);

// As of its last prematch(). Its style must have a device form.
std::vector<ShapePart> read_parts(const LAMMPS_NS::Region& region);

}  // namespace tessera
