#pragma once

#include <array>

#include "lib/pair/fitted/curve_library.h"
#include "lib/pair/potential.h"
#include "lib/pair/potentials/fitted.h"

namespace tessera {

// One of the two parts of a fitted style, on the host.
struct FittedPart {
  struct TypePair {
    int i, j;                           // from 0
    std::array<ScaledCurve, 4> curves;  // by PairKind, with the special weights in them
    std::array<EwaldShare, 4> shares;
  };

  std::vector<TypePair> pairs;
  std::vector<EwaldLine> ewald_lines;  // empty if no pair has a share
  EwaldTable ewald;                    // without its pointers
};

struct FittedPotential {
  CurveFrame frame;
  int types;
  double coulomb_constant;
  SpecialWeights<double> weights;
  // The second is per charge product, which includes the Coulomb constant.
  FittedPart neutral, charged;
};

// A FittedPart on the device. It must outlive the evaluator that it gives out.
class FittedTable {
 public:
  // Blocks.
  FittedTable(Device& device, Stream& stream, const FittedPart& part, int types,
              const CurveFrame& frame);

  Fitted<double> evaluator() const { return {arrays_, frame_.inner_sq, frame_.core_sq}; }
  // For plain pairs, types x types.
  const std::vector<CurvePlace<double>>& coefficients() const { return coefficients_; }

 private:
  template <class Real>
  void upload(Stream& stream, const FittedPart& part, int types);

  CurveFrame frame_;
  Buffer<std::byte> virials_, energies_, by_kind_;
  Buffer<EwaldLine> ewald_lines_;
  Buffer<EwaldShare> ewald_shares_;
  FittedArrays arrays_{};
  std::vector<CurvePlace<double>> coefficients_;
};

// The kernels own their tables, and ignore any special weights but the potential's. Blocks.
std::unique_ptr<PairKernels> make_fitted_kernels(System& system, const FittedPotential& potential);

}  // namespace tessera
