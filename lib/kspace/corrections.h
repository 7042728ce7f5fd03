// The terms of a PPPM sum that do not go through the mesh.
#pragma once

#include "force/force_term.h"
#include "kspace/mesh.h"

namespace tessera {

// Each charge's energy with itself, and with the background that neutralizes a net charge.
void subtract_self_energy(Stream& stream, const System& system, const Mesh& mesh,
                          const Outputs& outputs);

// With diff ad an atom pushes itself, by an amount periodic in its place between mesh points.
void subtract_self_force(Stream& stream, const System& system, const Mesh& mesh,
                         const Account* amplitudes);

// Removes the dipole interaction between a slab and its images. `moments` is scratch, zeroed.
void correct_slab(Stream& stream, const System& system, const Mesh& mesh, const Outputs& outputs,
                  Account* moments);

}  // namespace tessera
