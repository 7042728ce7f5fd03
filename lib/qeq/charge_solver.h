#pragma once

#include <array>
#include <vector>

#include "lib/actions/pre_force_action.h"
#include "lib/actions/step_values.h"
#include "lib/atoms/carried_values.h"
#include "lib/atoms/shape.h"
#include "lib/neighbor/tile_list.h"

namespace tessera {

// The parameters of one atom type, in eV and Angstrom.
struct ChargeElement {
  double electronegativity;
  double hardness;
  double shielding;    // gamma^-3/2
  double bond_cutoff;  // of ACKS2
  bool takes_part;
};

struct ChargeModel {
  enum class Kind { qeq, acks2 };

  Kind kind;
  int groups;  // an atom must be in all of these; the others are ignored
  double taper_start, cutoff;
  double tolerance;
  int max_iterations;
  double bond_softness;  // of ACKS2
};

// Where a uniform electric field adds to the electronegativities.
struct FieldExtent {
  int group;  // 0 without a field
  Shape region;
};

// A solve that has run out of iterations.
struct FailedSolve {
  std::int64_t step;
  int iterations;
  double residual;
};

// What the device tells the host of its solves.
struct SolverStatus {
  static constexpr int kept_failures = 1024;

  int finished;    // whether the step in progress has its charges
  int iterations;  // of the last solve, as the CPU counts them
  int passes;      // before it stored its result
  unsigned solves, failures;
};

// Finds the charges of QEq or ACKS2, with the CPU's methods, first guesses and stopping rules. It
// is a term so that its list is sized and rebuilt with the others, but it adds no force.
class ChargeSolver final : public ForceTerm {
 public:
  // An atom's history has this many solutions, newest first, of each of the two unknowns.
  static constexpr int history_depth = 4;
  using History = std::array<double, 2 * history_depth>;

  explicit ChargeSolver(System& system);

  // Both block. A rebuild must follow the first.
  void configure(const ChargeModel& model, const std::vector<ChargeElement>& elements,
                 const ExclusionRules& exclusions, const FieldExtent& field);
  void set_field(Vec3d volts_per_length) { field_.set_current(&volts_per_length); }
  // For a resident step, before it is queued.
  void plan_field(std::int64_t step, Vec3d volts_per_length);
  void fetch_planned_field(Stream& stream) const;

  // Writes the charges of owned and remote atoms into the store, and advances the history. It then
  // does nothing until rearm(), so a step may be repeated. On several ranks it blocks.
  void solve(Stream& stream);
  void rearm(Stream& stream);

  CarriedValues& history() { return history_; }
  // That of ACKS2's two multipliers, which the first rank has.
  Buffer<History>& border_history() { return border_history_; }

  const Mirrored<SolverStatus>& status() const { return status_; }
  // The last SolverStatus::kept_failures are valid, once reported.
  const FailedSolve& failure(unsigned number) const {
    return failures_[number % SolverStatus::kept_failures];
  }

  Shell shell() const override { return Shell::half; }
  bool pushes_ghosts() const override { return false; }
  Request answerable(Request /*request*/) const override { return {}; }
  void reserve() override;
  void rebuild(Stream& stream) override;
  void compute(Stream& /*stream*/, const Outputs& /*outputs*/) override {}

 private:
  template <class Method>
  void solve_by(Stream& stream);
  // Whether the solve has ended, or any rank is interrupted. Blocks.
  bool has_stopped(Stream& stream);

  ChargeModel model_{};
  FieldExtent field_extent_{};
  Exclusions exclusions_;
  TileList tiles_;
  StepValues field_;
  CarriedValues history_;
  Buffer<History> border_history_;
  Buffer<ChargeElement> elements_;
  Buffer<PairAtom<double>> sites_;
  Buffer<double> vectors_, inputs_, products_, totals_;
  Buffer<std::byte> progress_;
  Mirrored<SolverStatus> status_;
  PinnedBuffer<FailedSolve> failures_;
};

// Has a solver find the charges every few resident steps.
class ChargeAction final : public PreForceAction {
 public:
  using PreForceAction::PreForceAction;

  void configure(ChargeSolver& solver, int every) {
    solver_ = &solver;
    every_ = every;
    solver.rearm(system_.stream);
  }

  int prepare(std::int64_t step, Reports /*reports*/) override {
    due_ = step % every_ == 0;
    if (!due_) return 0;
    return system_.ranks.several() ? blocks : 1;
  }
  bool is_due() const override { return due_; }
  void pre_force(Stream& stream) override {
    solver_->fetch_planned_field(stream);
    solver_->solve(stream);
  }
  // A step that has come this far is not repeated.
  void compute(Stream& stream, const Outputs& /*outputs*/) override {
    if (due_) solver_->rearm(stream);
  }
  std::vector<Copy> reports() const override { return {solver_->status().to_host()}; }

 private:
  ChargeSolver* solver_ = nullptr;
  int every_ = 1;
  bool due_ = false;
};

}  // namespace tessera
