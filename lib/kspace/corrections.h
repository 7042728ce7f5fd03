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

// Adds this rank's charges to the first and second moments along z.
void sum_slab_moments(Stream& stream, const System& system, Account* moments);

// Removes the dipole interaction between a slab and its images.
void correct_slab(Stream& stream, const System& system, const Mesh& mesh, const Outputs& outputs,
                  const Account* moments);

}  // namespace tessera
