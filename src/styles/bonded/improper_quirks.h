// What several of LAMMPS's improper styles have in common.
#pragma once

#include "modify.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

// Fix bond/create refuses these CPU styles, but recognizes them only by their exact names.
inline void refuse_new_bonds(const LAMMPS_NS::LAMMPS& lmp, const char* style) {
  if (lmp.modify->get_fix_by_style("^bond/create").empty()) return;
  lmp.error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                 "Cannot yet use fix bond/create with improper style {}, whose atoms it would "
                 "put in the wrong order. Use another improper style",
                 style);
}

// An improper whose CPU class tallies its first two atoms in each other's place.
template <class Cpu, template <class> class Evaluator>
struct CentreFirstImproper : BondedGPU<Cpu, Evaluator> {
  using CentreFirstImproper::BondedGPU::BondedGPU;
  std::string difference() const override {
    if (!this->has_centroid_stress()) return {};
    return "each atom of an improper gets its own centroid stress. The CPU's distance, distharm, "
           "sqdistharm and inversion/harmonic swap those of the first two, and differ here";
  }
};

}  // namespace tessera
