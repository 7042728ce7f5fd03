#pragma once

#include <vector>

#include "lib/bonded/coefficient_table.h"
#include "lib/bonded/potentials/curves.h"
#include "lib/bonded/topology.h"
#include "lib/force/force_term.h"
#include "lib/pair/potentials/lennard_jones.h"

namespace tessera {

// The coefficients of bond style quartic. The bond breaks beyond the well's centre.
template <class Real>
struct BreakableBond {
  static constexpr int members = 2;
  QuarticWell<Real> well;
  Real offset;
};

struct BrokenBond {
  int holder_id, partner_id;
  int type;  // from 0
};

// The force term of bond style quartic. A whole bond replaces the pair style's interaction of its
// atoms, which the term therefore subtracts. The kernel removes an overstretched bond from the
// topology and lists it, so a break interrupts nothing, and a repeated step does not find it again.
class BreakableBondTerm final : public ForceTerm {
 public:
  using Pair = LennardJones<double>::Coefficients;

  BreakableBondTerm(System& system, const char* name);

  Topology& topology() { return topology_; }
  // One for each type of bond, and for each pair of atom types. Both block if they have changed.
  void set_coefficients(const std::vector<BreakableBond<double>>& coefficients);
  void set_pairs(const std::vector<Pair>& pairs, int atom_types);

  // The bonds of this rank that have broken since the last call. The device must be idle. It blocks
  // only if there are some.
  std::vector<BrokenBond> take_broken();

  // A term with no forces, which tallies the subtracted pairs.
  ForceTerm& pair_tallies() { return pair_tallies_; }

  Track track() const override { return Track::bonded; }
  void reserve() override;
  void rebuild(Stream& stream) override { topology_.rebuild(stream); }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  class PairTallies final : public ForceTerm {
   public:
    explicit PairTallies(BreakableBondTerm& bonds) : ForceTerm(bonds.system_), bonds_(bonds) {}

    Track track() const override { return Track::bonded; }
    void reserve() override {}
    void rebuild(Stream& /*stream*/) override {}
    void compute(Stream& stream, const Outputs& outputs) override;

   private:
    BreakableBondTerm& bonds_;
  };

  template <class Kernel, class... Extras>
  void launch_bonds(Stream& stream, const Outputs& outputs, Extras... extras);

  const char* name_;
  Topology topology_;
  CoefficientTable coefficients_, pairs_;
  int atom_types_ = 0;
  Buffer<BrokenBond> broken_;
  Buffer<int> broken_count_;
  PinnedBuffer<int> any_broken_;
  PairTallies pair_tallies_;
};

}  // namespace tessera
