#pragma once

#include <memory>

#include "force/force_term.h"
#include "kspace/mesh_order.h"

namespace tessera {

// The long-range part of a PPPM sum.
class PppmTerm final : public ForceTerm {
 public:
  explicit PppmTerm(System& system);
  ~PppmTerm() override;

  // Returns whether the mesh changed, in which case a rebuild must follow.
  bool configure(const MeshSettings& settings);

  Track track() const override { return Track::mesh; }
  bool has_interior() const override { return true; }
  bool limits_drift() const override { return true; }
  void reserve() override;
  void rebuild(Stream& stream) override;
  void compute(Stream& stream, const Outputs& outputs) override;

  class Solver;

 private:
  Mesh mesh(const Brick& home) const;

  MeshSettings settings_{};
  Brick home_{};
  MeshOrder order_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace tessera
