// What the iterative methods share. A method is a series of passes, each of which either multiplies
// the inputs by the couplings, or updates each row alone. A pass ends with a few sums over all
// ranks, from which one thread advances the method's scalars. A method defines
//
//   Real, bonds          for its Couplings
//   vectors, sum_count   how many vectors and sums it needs; a product's sum is the first
//   multiplies(pass)     whether a pass is a product, and reach(pass) for that
//   rows()               on this rank
//   update(scalars, pass, row, sums)
//   advance(scalars, pass, totals)   which returns whether the iteration is over
//   store(scalars, row), report(scalars)
#pragma once

#include "lib/qeq/charge_solver.h"
#include "lib/qeq/duo.h"

namespace tessera {

template <class Real>
struct Equations {
  static constexpr int depth = ChargeSolver::history_depth;

  AtomStore::View atoms;
  ChargeModel model;
  const ChargeElement* elements;
  FieldExtent field_extent;
  const double* field;
  double* history;
  double* border_history;  // null but on the first rank
  Duo<double>* vectors;
  Duo<Real>*inputs, *products;
  const StepLog* step_log;
  SolverStatus* status;
  FailedSolve* failures;

  TESSERA_DEVICE const ChargeElement& element(int atom) const {
    return elements[load(atoms.type + atom)];
  }
  TESSERA_DEVICE bool takes_part(int atom) const {
    return (load(atoms.groups + atom) & model.groups) == model.groups && element(atom).takes_part;
  }
  // Minus the electronegativity. The field has no part along a periodic edge of the box.
  TESSERA_DEVICE double drive(int atom) const {
    const double own = -element(atom).electronegativity;
    if ((load(atoms.groups + atom) & field_extent.group) == 0) return own;
    const Vec3d position = atoms.position[atom];
    if (!field_extent.region.contains(position)) return own;
    return own + dot(position, {field[0], field[1], field[2]});
  }

  // Each has a spare row, for ACKS2's border.
  TESSERA_DEVICE Duo<double>& vector(int which, int row) const {
    return vectors[std::int64_t{which} * (atoms.count + 1) + row];
  }
  TESSERA_DEVICE void set_input(int atom, Duo<Real> input) const {
    inputs[atom] = input;
    products[atom] = {};
  }

  TESSERA_DEVICE double* history_of(int atom) const {
    return history + std::int64_t{load(atoms.host_index + atom)} * 2 * depth;
  }
  static TESSERA_DEVICE double quadratic_guess(const double* past) {
    return past[2] + 3 * (past[0] - past[1]);
  }
  static TESSERA_DEVICE double cubic_guess(const double* past) {
    return 4 * (past[0] + past[2]) - (6 * past[1] + past[3]);
  }
  static TESSERA_DEVICE void remember(double* past, Duo<double> solution) {
    for (int k = 2 * depth - 1; k > 0; --k) past[k] = past[k - 1];
    past[0] = solution.a;
    past[depth] = solution.b;
  }

  // A count starts at one, as on the CPU.
  TESSERA_DEVICE bool has_run_out(int iterations) const {
    return iterations >= model.max_iterations;
  }
  TESSERA_DEVICE bool goes_on(int iterations, double residual) const {
    return !has_run_out(iterations) && residual > model.tolerance;
  }
  TESSERA_DEVICE void note_failure(int iterations, double residual) const {
    failures[status->failures++ % SolverStatus::kept_failures] = {step_log->step, iterations,
                                                                  residual};
  }
};

}  // namespace tessera
