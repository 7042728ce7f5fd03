#pragma once

#include "lib/actions/step_action.h"

namespace tessera {

// What a minimizer needs to know of this rank's atoms. The direction is that of the line search, or
// the velocity in damped dynamics. The last four are maxima.
struct DescentSums {
  double force_sq;
  double force_along;         // the direction
  double force_on_last_line;  // the product with the force at the line's start
  double direction_sq;
  double largest_force_sq;  // of an atom
  double largest_force;     // this and the next two: of one component
  double largest_direction;
  double largest_acceleration;
};

// A point on the line of a search.
struct LinePoint {
  double alpha;
  int dilated_group;  // 0 unless the box relaxes
  Box first_box;      // at the line's start
  Box box;
};

// One update of damped dynamics, in the order of its members. A kick multiplies force over mass.
struct DampedMove {
  double first_kick = 0;
  double velocity_share = 1;
  double force_share = 0;
  double max_speed = HUGE_VAL;  // along each axis
  double dt = 0;
  bool stops = false;
  double second_kick = 0;
  double kick_with_new_forces = 0;  // at the end of the next evaluation
};

// The per-atom work of the minimizers. They move the atoms with its calls, and have a resident step
// without an integrator evaluate the forces. That step ends with this action's sums.
class Descent final : public StepAction {
 public:
  enum class Method { line_search, damped_dynamics };
  static constexpr FieldSet line_fields{field::line_start, field::line_force,
                                        field::line_direction};

  Descent(System& system, Method method);

  Method method() const { return method_; }
  // Around a minimization, with the atoms in the store.
  void start();
  void finish() { system_.atoms.drop(line_fields); }

  // Starts a line here, along the force plus `beta` times the last direction. Blocks, for the sums.
  void aim(double beta);
  void move(const LinePoint& point);
  void move(const DampedMove& move);
  // Takes the sums outside a step. Blocks.
  void measure();
  // Once the device is idle.
  DescentSums sums() const;

  void final_integrate(Stream& stream, Accumulators accumulators) override;
  bool tames_overlaps() const override { return true; }

 private:
  int blocks() const;
  template <template <class> class Term, class... Arguments>
  void sum(Stream& stream, const Arguments&... arguments);

  Method method_;
  Buffer<double> late_kick_;  // on the device, so that the step can be a graph
  PinnedBuffer<DescentSums> of_block_;
};

}  // namespace tessera
