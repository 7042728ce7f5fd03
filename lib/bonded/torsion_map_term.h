#pragma once

#include <array>

#include "lib/bonded/bonded_term.h"
#include "lib/bonded/potentials/torsion_map.h"

namespace tessera {

// The force term of fix cmap. It sums its energy on every step, since the output of a fix may be
// read without a request beforehand.
class TorsionMapTerm final : public ForceTerm {
 public:
  static constexpr int cells = TorsionMap<double>::cells;

  // The derivatives are by angles measured in cells.
  struct Node {
    double energy, by_phi, by_psi, by_both;
  };
  // Over phi and psi, from -pi.
  using Map = std::array<std::array<Node, cells>, cells>;

  // Which tallies count towards the system's.
  struct Contributes {
    bool energy, virial;
  };

  // One map for each type. Blocks.
  TorsionMapTerm(System& system, const std::vector<Map>& maps);

  Topology& topology() { return groups_.topology(); }
  void set_contributions(Contributes contributes) { contributes_ = contributes; }

  Copy report() const { return last_.to_host(); }
  double reported_energy() const { return last_.host().total().energy; }

  Track track() const override { return Track::bonded; }
  Request answerable(Request request) const override;
  void reserve() override { groups_.reserve(); }
  void rebuild(Stream& stream) override;
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  BondedTerm<TorsionMap> groups_;
  Contributes contributes_{};
  Buffer<Accumulator> running_;
  Mirrored<Accumulator> last_;
};

}  // namespace tessera
