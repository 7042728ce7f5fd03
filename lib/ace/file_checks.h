// What the readers of the two file formats share. All of these throw an Error with the cause.
#pragma once

#include "lib/ace/potential.h"
#include "lib/runtime/error.h"
#include "lib/runtime/vec.h"

namespace tessera {

RadialBasis radial_basis_named(const std::string& name);
InnerCutoff inner_cutoff_named(const std::string& name);
// `parameters` holds a weight and an exponent for each density.
void set_embedding(AceElement& element, const std::string& name, int densities,
                   const std::vector<double>& parameters);

// After this, no index in the potential is out of range.
void check_potential(const AcePotential& potential);

}  // namespace tessera
