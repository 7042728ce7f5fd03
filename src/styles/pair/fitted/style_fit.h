#pragma once

#include <optional>
#include <string>

#include "lib/pair/fitted/fitted_kernels.h"
#include "src/lammps/pair_probe.h"

namespace tessera {

// A CPU pair style as curves: for each pair of types and each kind of special pair, one that goes
// with the product of the charges and one that does not.
struct StyleFit {
  // What keeps the style from that form, or nothing. If there is one, the rest is not complete.
  std::string obstacle;
  FittedPotential potential{};
  // Over the squared charge and the Coulomb constant.
  double self_energy = 0;
  // How the style tallies the part without charges.
  bool as_vdw_energy = false, as_coulomb_energy = false;
  // For each of the potential's type pairs, a hash of what the style gave.
  std::vector<std::size_t> fingerprints;
  std::optional<CurveLibrary> library;

  // Brings it up to date. Only the type pairs for which the style has changed are fitted anew.
  void update(LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Pair& pair, const PairProbe::Compute& compute,
              Precision precision);
};

}  // namespace tessera
