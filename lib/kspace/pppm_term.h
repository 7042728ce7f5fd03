#pragma once

#include <memory>
#include <optional>
#include <tuple>

#include "lib/force/force_term.h"
#include "lib/kspace/mesh_order.h"
#include "lib/kspace/water_charges.h"

namespace tessera {

// The force term of the pppm styles: the long-range part of the Coulomb sum. It owns the order of
// the atoms on the mesh, any TIP4P charge sites, and a solver for each precision in use.
class PppmTerm final : public ForceTerm {
 public:
  explicit PppmTerm(System& system);
  ~PppmTerm() override;

  // Throws, on all ranks, if a mesh is over the limit.
  static void check_size(Vec3i size, int order);

  // Returns whether the mesh or the water changed, in which case a rebuild must follow.
  bool configure(const MeshSettings& settings,
                 const std::optional<WaterCharges::Settings>& water = std::nullopt);

  // The mesh track neither waits for the remote atoms nor returns their forces.
  Track track() const override { return reads_remotes() ? Track::main : Track::mesh; }
  bool has_interior() const override { return !reads_remotes(); }
  bool limits_drift() const override { return true; }
  Request answerable(Request request) const override { return settings_.answerable(request); }
  void reserve() override;
  void reserve_for_precision() override;
  void rebuild(Stream& stream) override;
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  template <class Real>
  class Solver;
  template <class Real>
  using SolverPointer = std::unique_ptr<Solver<Real>>;

  bool reads_remotes() const { return water_ && system_.ranks.several(); }
  Mesh mesh(const Brick& home) const;

  MeshSettings settings_{};
  Brick home_{};
  MeshOrder order_;
  std::unique_ptr<WaterCharges> water_;
  std::vector<Brick> bricks_;  // of each rank
  std::tuple<SolverPointer<float>, SolverPointer<double>> solvers_;
  PerPrecision<bool> has_bricks_{};
};

}  // namespace tessera
