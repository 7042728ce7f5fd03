#pragma once

#include "lib/qeq/equations.h"

namespace tessera {

// ACKS2's system for the charges q and the potentials u, by BiCGStab with the diagonal as the
// preconditioner:
//
//   H q + u + mu = -chi      sum of u = 0
//   q + X u + nu = 0         sum of q = 0
//
// The multipliers (mu, nu) are the border: one more row, behind the first rank's atoms. The system
// is indefinite and takes hundreds of iterations, so all is in double.
struct Acks2Method {
  using Real = double;
  static constexpr bool bonds = true;
  static constexpr int sum_count = 4;
  enum Vector { solution, residual, shadow, direction, image, second_image, scaling, vectors };
  // The passes from new_direction on repeat.
  enum Pass {
    ones,
    diagonal,
    guess,
    first_product,
    first_residual,
    new_direction,
    product,
    new_image,
    half_step,
    second_product,
    new_second_image,
    whole_step,
    passes
  };
  // Besides two scalar products, a pass that sets the inputs sums what the border couples.
  enum Sum { products, of_atoms, of_border };

  struct Scalars {
    Duo<double> atoms_input, border_input;
    double norm, error;
    double rho, alpha, beta, omega;
    int iterations;
  };

  Equations<double> in;

  static TESSERA_HOST_DEVICE int kind_of(int pass) {
    return pass < passes ? pass : new_direction + (pass - passes) % (passes - new_direction);
  }
  static TESSERA_HOST_DEVICE bool multiplies(int pass) {
    const int kind = kind_of(pass);
    return kind == diagonal || kind == first_product || kind == product || kind == second_product;
  }
  static TESSERA_DEVICE double reach(int pass) { return pass == diagonal ? 0 : 1; }
  TESSERA_DEVICE int rows() const {
    return in.atoms.count + (in.border_history != nullptr ? 1 : 0);
  }

  TESSERA_DEVICE void update(const Scalars& of, int pass, int row,
                             Duo<double> (&sums)[sum_count]) const {
    const auto at = [&](Vector which) -> Duo<double>& { return in.vector(which, row); };
    const auto set_input = [&](Duo<double> input) {
      if (!is_border(row)) in.set_input(row, input);
      sums[of_atoms] += select(is_border(row), {}, input);
      sums[of_border] += select(is_border(row), input, {});
    };
    switch (kind_of(pass)) {
      case ones:
        return set_input({0, 1});
      case guess:
        at(scaling) = preconditioner(row);
        at(solution) = {in.cubic_guess(history(row)), in.cubic_guess(history(row) + in.depth)};
        at(residual) = {is_border(row) ? 0 : in.drive(row), 0};
        sums[products].a += square(at(residual).a);
        return set_input(at(solution));
      case first_residual:
        at(shadow) = at(residual) = at(residual) - applied(of, row);
        at(direction) = at(image) = {};
        sums[products] += Duo<double>{1, 1} * dot(at(residual), at(residual));
        return;
      case new_direction:
        at(direction) = at(residual) + (at(direction) - at(image) * of.omega) * of.beta;
        return set_input(at(direction) * at(scaling));
      case new_image:
        at(image) = applied(of, row);
        sums[products].a += dot(at(shadow), at(image));
        return;
      case half_step:
        at(solution) += at(direction) * at(scaling) * of.alpha;
        at(residual) += at(image) * -of.alpha;
        sums[products].a += dot(at(residual), at(residual));
        return set_input(at(residual) * at(scaling));
      case new_second_image:
        at(second_image) = applied(of, row);
        sums[products] +=
            {dot(at(second_image), at(residual)), dot(at(second_image), at(second_image))};
        return;
      default:
        at(solution) += at(residual) * at(scaling) * of.omega;
        at(residual) += at(second_image) * -of.omega;
        sums[products] += {dot(at(residual), at(residual)), dot(at(shadow), at(residual))};
    }
  }

  TESSERA_DEVICE bool advance(Scalars& of, int pass, const Duo<double>* totals) const {
    if (multiplies(pass)) return false;
    const Duo<double> sum = totals[products];
    of.atoms_input = totals[of_atoms];
    of.border_input = totals[of_border];
    switch (kind_of(pass)) {
      case guess:
        of.norm = sum.a > 0 ? std::sqrt(sum.a) : 1;
        of.rho = of.alpha = of.omega = 1;
        of.iterations = 0;
        return false;
      case new_image:
        of.alpha = of.rho / sum.a;
        return false;
      case half_step:
        // The CPU's test, although it compares a square with the tolerance.
        return sum.a < in.model.tolerance;
      case new_second_image:
        of.omega = sum.a / sum.b;
        return false;
      case first_residual:
      case whole_step:
        if (of.omega == 0) return true;
        of.beta = sum.b / of.rho * (of.alpha / of.omega);
        of.rho = sum.b;
        of.error = std::sqrt(sum.a) / of.norm;
        return !in.goes_on(++of.iterations, of.error) || of.rho == 0;
      default:
        return false;
    }
  }

  TESSERA_DEVICE void store(const Scalars& /*of*/, int row) const {
    if (!is_border(row)) in.atoms.charge[row] = in.vector(solution, row).a;
    in.remember(history(row), in.vector(solution, row));
  }

  // A breakdown counts as a failure too.
  TESSERA_DEVICE void report(const Scalars& of) const {
    in.status->iterations = of.iterations;
    const bool broke_down = of.omega == 0 || (of.rho == 0 && of.error > in.model.tolerance);
    if (broke_down || in.has_run_out(of.iterations)) in.note_failure(of.iterations, of.error);
  }

 private:
  static TESSERA_DEVICE double dot(Duo<double> x, Duo<double> y) { return (x * y).total(); }
  TESSERA_DEVICE bool is_border(int row) const { return row == in.atoms.count; }
  TESSERA_DEVICE double* history(int row) const {
    return is_border(row) ? in.border_history : in.history_of(row);
  }

  TESSERA_DEVICE Duo<double> preconditioner(int row) const {
    if (is_border(row)) return {1, 1};
    const double of_bonds = in.products[row].b;
    return {1 / in.element(row).hardness, of_bonds != 0 ? 1 / of_bonds : 1};
  }

  // The whole matrix times the inputs, after a product.
  TESSERA_DEVICE Duo<double> applied(const Scalars& of, int row) const {
    if (is_border(row)) return of.atoms_input;
    const Duo<double> input = in.inputs[row];
    return in.products[row] + of.border_input +
           Duo<double>{in.element(row).hardness * input.a + input.b, input.a};
  }
};

}  // namespace tessera
