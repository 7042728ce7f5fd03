#pragma once

#include <vector>

#include "force/force_term.h"
#include "step/status.h"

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

// Evaluates energies between two resident steps, on the lists of the last one. The next step finds
// the atoms as that one left them.
class TrialEnergy {
 public:
  explicit TrialEnergy(System& system);

  // This rank's share, with the terms' present settings. The store's largest charge must allow for
  // the shifts. Blocks, on all ranks together.
  double of(const std::vector<ForceTerm*>& terms, const std::vector<ChargeShift>& shifts,
            const Warn& warn);

 private:
  struct Span {
    void* data;
    std::size_t bytes;
  };

  std::vector<Span> overwritten(bool charges) const;
  void enqueue(const std::vector<ForceTerm*>& terms, const std::vector<ChargeShift>& shifts);

  System& system_;
  Buffer<std::byte> saved_;
  Mirrored<Account> account_;
};

}  // namespace tessera
