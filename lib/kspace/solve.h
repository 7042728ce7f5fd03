#pragma once

#include "lib/force/sums.h"
#include "lib/kspace/modes.h"
#include "lib/runtime/fft.h"

namespace tessera {

// What one round of solve, inverse transforms and gather brings to the atoms.
enum class Field { gradient, potential, virial_diagonal, virial_shear };

// With diff ik only per-atom energies need the potential, so it reuses the plan for three meshes.
TESSERA_HOST_DEVICE int meshes_of(const Mesh& mesh, Field field) {
  return field == Field::potential && mesh.analytic_gradient ? 1 : 3;
}

template <class Real>
struct Solve {
  Mesh mesh;
  Brick block;  // of the half spectrum
  Field field;
  const Mode<Real>* modes;
  const Complex<Real>* charge;
  Complex<Real>* spectra;  // null if only the sums are wanted
  Accumulator* sums;       // energy and virial; null if not wanted
  // Its virial gets the self-force amplitudes of diff ad. Null if not wanted.
  Accumulator* self_force;
};

template <class Real>
void solve_poisson(Stream& stream, const Solve<Real>& solve);

}  // namespace tessera
