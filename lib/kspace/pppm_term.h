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
  void reserve() override;
  void rebuild(Stream& stream) override;
  void compute(Stream& stream, const Outputs& outputs) override;

  class Solver;

 private:
  Mesh mesh() const;

  MeshSettings settings_{};
  MeshOrder order_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace tessera
