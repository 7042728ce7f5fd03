#pragma once

#include <string>

namespace tessera {

// Builds of LAMMPS that report one date may differ in their classes, and the plugin would then
// misread their memory. Returns the first class that the running LAMMPS lays out otherwise than the
// headers that the plugin was built with, or nothing.
std::string class_with_other_layout();

}  // namespace tessera
