#pragma once

#include "lib/qeq/equations.h"

namespace tessera {

// QEq's two systems, H s = -chi and H t = -1, by conjugate gradients with the diagonal as the
// preconditioner. Each stops on its own iteration, as on the CPU. The recurrences are those of
// Chronopoulos and Gear, which need two passes an iteration, not three.
//
// Only the couplings' inputs and products are in `R`. The solution is built from the inputs as they
// were rounded, so that rounding does not part it from its residual.
template <class R>
struct QeqMethod {
  using Real = R;
  static constexpr bool bonds = false;
  static constexpr int sum_count = 2;
  enum Vector { solution, residual, direction, image, vectors };  // image = H direction
  enum Pass { guess, first_product, first_residual };

  struct Recurrence {
    double norm;  // of the right-hand side
    double rho, alpha, beta;
    double total;  // of the solution
    int iterations;
    bool active;

    TESSERA_DEVICE double error() const { return std::sqrt(rho) / norm; }
  };
  struct Scalars {
    Recurrence s, t;
  };

  Equations<Real> in;

  static TESSERA_HOST_DEVICE bool multiplies(int pass) { return pass % 2 == 1; }
  static TESSERA_DEVICE Real reach(int /*pass*/) { return 1; }
  TESSERA_DEVICE int rows() const { return in.atoms.count; }

  TESSERA_DEVICE void update(const Scalars& of, int pass, int atom,
                             Duo<double> (&sums)[sum_count]) const {
    if (!in.takes_part(atom)) return in.set_input(atom, {});
    if (pass == guess) {
      const double* past = in.history_of(atom);
      const Duo<double> first{in.cubic_guess(past), in.quadratic_guess(past + in.depth)};
      const Duo<double> right_side{in.drive(atom), -1};
      in.set_input(atom, first.as<Real>());
      in.vector(residual, atom) = right_side;
      sums[0] += right_side * right_side;
      return;
    }
    const double hardness = in.element(atom).hardness;
    Duo<double> step = in.inputs[atom].template as<double>();
    Duo<double> change = step * hardness + in.products[atom].template as<double>();
    if (pass == first_residual) {
      in.vector(direction, atom) = in.vector(image, atom) = {};
    } else {
      const Duo<double> alpha{of.s.alpha, of.t.alpha};
      const Duo<double> beta{of.s.beta, of.t.beta};
      step = (in.vector(direction, atom) = step + in.vector(direction, atom) * beta) * alpha;
      change = (in.vector(image, atom) = change + in.vector(image, atom) * beta) * alpha;
      step += in.vector(solution, atom);
    }
    const Duo<double> rest = in.vector(residual, atom) - change;
    const Duo<double> input = rest * reciprocal(hardness);
    in.vector(solution, atom) = step;
    in.vector(residual, atom) = rest;
    in.set_input(atom, input.as<Real>());
    sums[0] += rest * input;
    sums[1] += step;
  }

  TESSERA_DEVICE bool advance(Scalars& of, int pass, const Duo<double>* totals) const {
    advance(of.s, pass, totals[0].a, totals[1].a);
    advance(of.t, pass, totals[0].b, totals[1].b);
    return !of.s.active && !of.t.active;
  }

  // The mixture of the two that is neutral.
  TESSERA_DEVICE void store(const Scalars& of, int atom) const {
    if (!in.takes_part(atom)) return;
    const Duo<double> found = in.vector(solution, atom);
    in.atoms.charge[atom] = found.a - of.s.total / of.t.total * found.b;
    in.remember(in.history_of(atom), found);
  }

  TESSERA_DEVICE void report(const Scalars& of) const {
    in.status->iterations = of.s.iterations + of.t.iterations;
    if (in.has_run_out(of.s.iterations)) in.note_failure(of.s.iterations, of.s.error());
    if (in.has_run_out(of.t.iterations)) in.note_failure(of.t.iterations, of.t.error());
  }

 private:
  TESSERA_DEVICE void advance(Recurrence& of, int pass, double product, double total) const {
    if (pass == guess) of = {std::sqrt(product), 0, 1, 0, 0, 0, true};
    if (pass < first_residual || !of.active) return;
    if (multiplies(pass)) {
      // The diagonal's part of input . H input is rho.
      of.alpha = of.rho / (of.rho + 2 * product - of.beta * of.rho / of.alpha);
      return;
    }
    if (pass > first_residual) of.beta = product / of.rho;
    of.rho = product;
    of.total = total;
    of.active = in.goes_on(++of.iterations, of.error());
    if (!of.active) of.alpha = of.beta = 0;
  }
};

}  // namespace tessera
