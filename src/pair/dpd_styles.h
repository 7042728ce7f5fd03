#pragma once

namespace tessera {

class Registry;

// Where LAMMPS has the DPD-BASIC package.
void add_dpd_styles(Registry& registry);

}  // namespace tessera
