#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "fix.h"
#include "lib/qeq/charge_solver.h"
#include "src/core/fix_forces.h"

namespace tessera {

// The host's side of a ChargeSolver, for a fix of charge equilibration. It joins the force styles,
// so that the solver has its list in resident steps and in offloaded evaluations alike. It copies
// the charges and their history to and from LAMMPS's arrays.
class Equilibration final : public FixForces {
 public:
  // What a CPU class has parsed. Its arrays are by type, from 1.
  struct Settings {
    ChargeModel model;
    const double *electronegativity, *hardness, *gamma;
    const double* bond_cutoff = nullptr;
    const LAMMPS_NS::Fix* efield = nullptr;
    // The pair style whose list the CPU class reads, unless it has one of its own.
    const LAMMPS_NS::Pair* list_owner = nullptr;
  };

  // Where a CPU class keeps the history of each unknown. LAMMPS moves these arrays.
  struct Histories {
    double **first, **second;
    double** border = nullptr;  // ACKS2's multipliers, the second first
  };

  Equilibration(LAMMPS_NS::LAMMPS* lmp, const LAMMPS_NS::Fix& fix,
                std::function<Histories()> histories)
      : FixForces(lmp), fix_(fix), histories_(std::move(histories)) {}

  // At each init(). It leaves the solves to the CPU class if it finds a cpu_reason().
  void start(const Settings& settings);

  // For the atoms in LAMMPS's arrays, which get their charges and history. Blocks.
  void solve_for_host();
  // Before a resident step is queued.
  void plan(LAMMPS_NS::bigint step);

  // Returns whether the last report tells of a new solve.
  bool fetch_charges();
  int iterations() const { return solver_->status().host().iterations; }
  // Calls `warn` for each failure that has been reported since the last call.
  void review_failures(const std::function<void(const FailedSolve&)>& warn);
  void fetch_history();
  void fetch_history(const std::vector<int>& atoms);

  ChargeSolver& term() override { return *solver_; }
  double list_cutoff() const override { return settings_.model.cutoff; }
  bool update_term() override;
  void update_topology() override;
  Request start_tallies(int /*eflag*/, int /*vflag*/) override { return {}; }
  void add_sums(Request /*request*/, const Sums<double>& /*sums*/) override {}
  void add_atom_sums(Request /*request*/, const std::vector<AtomSums>& /*sums*/) override {}

 private:
  std::string find_cpu_reason() const;
  std::string field_obstacle() const;
  bool is_listed(int i, int j) const;
  bool has_rows(int type) const;
  Vec3d present_field() const;
  void keep_history(int atom, const Histories& histories) const;

  const LAMMPS_NS::Fix& fix_;
  std::function<Histories()> histories_;
  Settings settings_{};
  std::unique_ptr<ChargeSolver> solver_;
  bool configured_ = false;
  unsigned solves_seen_ = 0;
  unsigned failures_seen_ = 0;
  // The device's clock stands still for a solve that LAMMPS calls for.
  std::optional<LAMMPS_NS::bigint> host_step_;
  std::vector<double> rows_;
};

}  // namespace tessera
