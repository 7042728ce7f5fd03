#include "src/core/sampling.h"

#include "error.h"
#include "modify.h"
#include "src/core/fix_forces.h"
#include "src/core/force_styles.h"

namespace tessera {
namespace {

unsigned source_of(const ForceStyle* style) {
  using namespace LAMMPS_NS;
  if (dynamic_cast<const Bond*>(style) != nullptr) return tally_of::bond;
  if (dynamic_cast<const Angle*>(style) != nullptr) return tally_of::angle;
  if (dynamic_cast<const Dihedral*>(style) != nullptr) return tally_of::dihedral;
  if (dynamic_cast<const Improper*>(style) != nullptr) return tally_of::improper;
  if (dynamic_cast<const KSpace*>(style) != nullptr) return tally_of::kspace;
  if (dynamic_cast<const FixForces*>(style) != nullptr) return tally_of::fix;
  // The 1-4 pairs of a dihedral style count as the pair style's.
  return tally_of::pair;
}

}  // namespace

void Sampling::start_step(Request tallied) {
  tallied_ = tallied;
  sampler.forget_tallies();
}

std::vector<AtomValue> Sampling::values_of(const AtomQuantities& quantities) {
  std::vector<AtomValue> values;
  for (const AtomQuantity& quantity : quantities) {
    values.push_back(quantity.value);
    if (quantity.compute == nullptr) continue;
    const bool energy = quantity.value.kind == AtomValue::Kind::energy;
    if (!(energy ? tallied_.atom_energy : tallied_.atom_virial)) {
      lmp_->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                       std::string("Per-atom ") + (energy ? "energy" : "virial") +
                           " was not tallied on needed timestep" + LAMMPS_NS::utils::errorurl(22));
    }
    // Any bit schedules the tallies. The per-atom one would claim that the host has the values.
    quantity.compute->invoked_flag |= LAMMPS_NS::Compute::INVOKED_SCALAR;
    values.back().tallies = tallies_of(quantity.sources, energy);
  }
  return values;
}

const AtomSums* Sampling::tallies_of(unsigned sources, bool energy) {
  const LAMMPS_NS::Pair* pair = lmp_->force->pair;
  if (pair == nullptr || pair->compute_flag == 0) sources &= ~tally_of::pair;
  std::vector<const AtomSums*> parts;
  const auto add = [&](const ForceTerm& term) {
    const Request answered = term.answerable(tallied_);
    if (forces_.has(term) && (energy ? answered.atom_energy : answered.atom_virial))
      parts.push_back(forces_.atom_sums(term));
  };
  for (ForceStyle* style : styles_.all()) {
    if ((source_of(style) & sources) != 0) add(style->term());
  }
  for (LAMMPS_NS::Fix* fix : lmp_->modify->get_fix_list()) {
    auto* on_device = dynamic_cast<DeviceFix*>(fix);
    const bool counts = energy ? fix->energy_peratom_flag != 0 && fix->thermo_energy != 0
                               : fix->virial_peratom_flag != 0 && fix->thermo_virial != 0;
    if (on_device != nullptr && counts && (sources & tally_of::fix) != 0) add(on_device->term());
  }
  return sampler.total_tallies(2 * sources + (energy ? 1 : 0), parts);
}

}  // namespace tessera
