#pragma once

#include "bond_quartic.h"
#include "lib/bonded/breakable_bond_term.h"
#include "src/core/breaking_bonds.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

// Bond style quartic. It passes the device's breaks on to LAMMPS, and owns a second force style for
// the pairs that it subtracts.
class BondQuartic final
    : public BondedGPU<LAMMPS_NS::BondQuartic, BreakableBond, BreakableBondTerm>,
      public BreakingBonds {
 public:
  explicit BondQuartic(LAMMPS_NS::LAMMPS* lmp);
  ~BondQuartic() override;

  void init_style() override;
  void compute(int eflag, int vflag) override;

  Coefficients coefficients(int type) const override;
  std::string own_cpu_reason() override;
  void update_topology() override;

  void fetch_breaks() override;
  bool cancels_large_forces() const override { return cancels_large_forces_; }

 private:
  class SubtractedPairs;

  std::unique_ptr<SubtractedPairs> pairs_;
  bool cancels_large_forces_ = false;
};

}  // namespace tessera
