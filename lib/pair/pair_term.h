#pragma once

#include <memory>

#include "force/force_term.h"
#include "pair/potential.h"

namespace tessera {

// One pair style: its neighbour list and its kernels.
class PairTerm final : public ForceTerm {
 public:
  explicit PairTerm(System& system);

  // Returns whether the list must be rebuilt for them.
  bool set_kernels(std::unique_ptr<PairKernels> kernels) {
    kernels_ = std::move(kernels);
    return filters();
  }
  void set_special_weights(const SpecialWeights<double>& weights) { weights_ = weights; }
  // Returns whether anything changed, in which case the list must be rebuilt.
  bool set_list_rules(double cutoff, const ExclusionRules& rules);

  Shell shell() const override { return wants_tiles() ? Shell::half : Shell::full; }
  bool pushes_ghosts() const override { return wants_tiles() || filters(); }
  bool has_interior() const override { return !filters(); }
  void reserve() override;
  void rebuild(Stream& stream) override;
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  bool filters() const { return kernels_ && kernels_->filters(); }
  bool wants_tiles() const;

  double cutoff_ = -1;
  SpecialWeights<double> weights_{};
  Exclusions exclusions_;
  // At most one of the two exists.
  std::unique_ptr<TileList> tiles_;
  std::unique_ptr<AtomList> atom_list_;
  std::unique_ptr<PairKernels> kernels_;
};

}  // namespace tessera
