#pragma once

#include <vector>

#include "lib/pair/pair_term.h"
#include "lib/step/status.h"

namespace tessera {

// Added to the charge of each atom that is in the group and has one of the types.
struct ChargeShift {
  int first_type, last_type;  // from 0
  int group_bit;
  double amount;

  TESSERA_HOST_DEVICE bool applies(int type, int groups) const {
    return type >= first_type && type <= last_type && (groups & group_bit) != 0;
  }
};

// A small change of the force field, and what evaluates it.
struct Perturbation {
  struct Pairs {
    PairTerm* term;
    std::unique_ptr<PairKernels> before, after;  // `after` is null if only charges change
  };

  Precision precision;  // of the kernels; no narrower than that of the steps
  std::vector<Pairs> pairs;
  ForceTerm* long_range = nullptr;
  std::vector<ChargeShift> shifts;
  // Of every pair that changes, one atom is in a group that this has for its type.
  std::vector<int> groups_by_type;
  // Goes between the plain and the perturbed sums of charges, which the host keeps.
  std::function<void()> swap_charge_sums;
};

// For compute fep: evaluates a perturbation's energy between two resident steps, on the lists of
// the last one. It saves and restores the forces and charges, so the next step sees no change.
class TrialEnergy {
 public:
  // Blocks.
  TrialEnergy(System& system, Perturbation perturbation);

  // This rank's share. Blocks, on all ranks together.
  double change(const Warn& warn);

 private:
  struct Span {
    void* data;
    std::size_t bytes;
  };

  enum class State { plain, perturbed };
  std::vector<Span> overwritten() const;
  void enqueue();
  void evaluate(State state);
  void restore_terms(Precision precision);

  System& system_;
  Perturbation perturbation_;
  Buffer<int> groups_by_type_;
  Buffer<std::byte> saved_;
  Mirrored<Accumulator> before_, after_;
};

}  // namespace tessera
