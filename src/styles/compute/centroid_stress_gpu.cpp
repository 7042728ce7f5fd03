#include "angle.h"
#include "compute_centroid_stress_atom.h"
#include "dihedral.h"
#include "improper.h"
#include "lib/observe/centroid_stress.h"
#include "src/core/registry.h"
#include "src/lammps/centroid_stress.h"
#include "src/styles/compute/atom_values_gpu.h"

namespace tessera {
namespace {

constexpr unsigned of_three_or_four = tally_of::angle | tally_of::dihedral | tally_of::improper;

// The bit of tally_of for the styles that have centroid virials of their own, and otherwise 0.
unsigned centroid_source_of(const ForceStyle* style) {
  if (dynamic_cast<const LAMMPS_NS::Angle*>(style) != nullptr) return tally_of::angle;
  if (dynamic_cast<const LAMMPS_NS::Dihedral*>(style) != nullptr) return tally_of::dihedral;
  return dynamic_cast<const LAMMPS_NS::Improper*>(style) != nullptr ? tally_of::improper : 0;
}

// Compute centroid/stress/atom. While the atoms are on the device it adds up the step's tallies
// there: the plain ones of pairs, bonds and most fixes, and the centroid virials of the rest.
class CentroidStressGPU final : public AtomValuesGPU<LAMMPS_NS::ComputeCentroidStressAtom> {
 public:
  using AtomValuesGPU::AtomValuesGPU;

  bool has_device_form() const override { return as_plain_stress(*lmp, *this).has_value(); }
  std::optional<AtomQuantities> inputs() const override {
    const std::optional<AtomQuantity> stress = as_plain_stress(*lmp, *this);
    return stress ? std::optional(AtomQuantities{*stress}) : std::nullopt;
  }

 private:
  bool takes_host_readers() const override { return atoms_on_device(); }

  void evaluate(double* values) override {
    AtomQuantity symmetric = as_plain_stress(*lmp, *this).value();
    const std::vector<const CentroidTallies*> terms = terms_of(symmetric.sources);
    symmetric.sources &= ~of_three_or_four;
    store_centroid_stresses(context_->system, context_->sampling.values_of({symmetric})[0], terms,
                            values);
  }

  std::vector<const CentroidTallies*> terms_of(unsigned sources) const {
    std::vector<const CentroidTallies*> terms;
    const auto add = [&](const ForceTerm& term) {
      const auto* tallies = dynamic_cast<const CentroidTallies*>(&term);
      if (tallies != nullptr && context_->pipeline.forces().has(term)) terms.push_back(tallies);
    };
    for (ForceStyle* style : context_->styles.all()) {
      if ((centroid_source_of(style) & sources) != 0) add(style->term());
    }
    for (LAMMPS_NS::Fix* fix : all_fixes(modify)) {
      DeviceFix* ours = device_form(fix);
      if (ours != nullptr && fix->thermo_virial != 0 && (sources & tally_of::fix) != 0)
        add(ours->term());
    }
    return terms;
  }
};

}  // namespace

void add_centroid_stress(Registry& registry) {
  registry.compute<CentroidStressGPU>("centroid/stress/atom/gpu");
}

}  // namespace tessera
