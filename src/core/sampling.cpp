#include "src/core/sampling.h"

#include <array>

#include "error.h"
#include "force.h"
#include "input.h"
#include "lib/formula/atom_formulas.h"
#include "library.h"
#include "modify.h"
#include "src/core/errors.h"
#include "src/core/fix_forces.h"
#include "src/core/force_styles.h"
#include "src/core/formula/compiled_variables.h"
#include "src/lammps/centroid_stress.h"
#include "src/lammps/lists.h"
#include "src/lammps/version.h"
#include "update.h"

namespace tessera {
namespace {

// Beside the bits of tally_of: leaves out the fixes that have centroid virials of their own.
constexpr unsigned for_centroid_stress = 2 * tally_of::fix;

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

struct Sampling::SampledVariable {
  SampledVariable(CompiledVariables variable, System& system, int group)
      : compiled(std::move(variable)), formulas(system) {
    formulas.load(compiled.program(), group);
  }

  CompiledVariables compiled;
  AtomFormulas formulas;
};

Sampling::Sampling(LAMMPS_NS::LAMMPS* lmp, System& system, const ForceSet& forces,
                   const StyleSet& styles)
    : sampler(system),
      bin_sums(system),
      lmp_(lmp),
      system_(system),
      forces_(forces),
      styles_(styles) {}

Sampling::~Sampling() = default;

// All are parsed now, since host code may see formulas with the values of group functions filled
// in.
void Sampling::begin_run() {
  variables_.clear();
  compiled_.clear();
  for (int index = 0; index < lammps_id_count(lmp_, "variable"); ++index) {
    const char* style = variable_style(*lmp_->input->variable, index);
    if (style == nullptr || !among(style, "atom")) continue;
    std::array<char, 1024> name{};
    lammps_id_name(lmp_, "variable", index, name.data(), name.size() - 1);
    if (auto compiled = CompiledVariables::compile(*lmp_, {name.data()}))
      compiled_[name.data()] = std::make_unique<CompiledVariables>(std::move(*compiled));
  }
}

void Sampling::start_step(Request tallied) {
  tallied_ = tallied;
  sampler.forget_tallies();
}

std::vector<AtomValue> Sampling::values_of(const AtomQuantities& quantities, int group) {
  std::vector<AtomValue> values;
  std::map<DeviceAtomValues*, const double*> evaluated;
  for (const AtomQuantity& quantity : quantities) {
    AtomValue value = with_tallies(quantity);
    if (!quantity.variable.empty())
      value.stored = evaluate(quantity.variable, group, values.size());
    if (quantity.rows != nullptr) {
      const auto [entry, is_new] = evaluated.try_emplace(quantity.rows);
      if (is_new)
        entry->second =
            with_lammps_errors(lmp_, [&] { return quantity.rows->evaluate_on_device(); });
      value.stored = entry->second;
    }
    values.push_back(value);
  }
  return values;
}

AtomValue Sampling::with_tallies(const AtomQuantity& quantity) {
  AtomValue value = quantity.value;
  if (quantity.compute == nullptr) return value;
  const bool energy = value.kind == AtomValue::Kind::energy;
  const bool centroid = quantity.compute->pressatomflag == reads_centroid_virials;
  const bool has_virials = centroid ? tallied_.centroid_virial : tallied_.atom_virial;
  if (!(energy ? tallied_.atom_energy : has_virials)) {
    lmp_->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                     std::string("Per-atom ") + (energy ? "energy" : "virial") +
                         " was not tallied on needed timestep" + LAMMPS_NS::utils::errorurl(22));
  }
  // Any bit schedules the tallies. The per-atom one would claim that the host has the values.
  quantity.compute->invoked_flag |= LAMMPS_NS::Compute::INVOKED_SCALAR;
  value.tallies = tallies_of(quantity.sources | (centroid ? for_centroid_stress : 0), energy);
  return value;
}

const double* Sampling::evaluate(const std::string& variable, int group, std::size_t column) {
  std::unique_ptr<SampledVariable>& sampled = variables_[{variable, group, column}];
  if (!sampled)
    sampled = std::make_unique<SampledVariable>(*compiled_.at(variable), system_, group);
  auto& [compiled, formulas] = *sampled;
  compiled.evaluate(*lmp_);
  formulas.set_inputs(compiled.inputs());
  if (compiled.waits_for_step()) formulas.set_values(values_of(compiled.quantities()));
  formulas.set_noise_stream(new_noise_stream());
  formulas.reserve();
  system_.timer.time(system_.stream, "samples", [&] { formulas.evaluate(system_.stream); });
  if (formulas.can_fail()) {
    // The step itself is whole, so this is an error like those of LAMMPS's own computes.
    with_lammps_errors(lmp_, [&] {
      fetch_status(system_);
      review_status(system_, lmp_->update->ntimestep, lammps_warnings(lmp_));
    });
  }
  return formulas.outputs().of_atom[0];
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
  for (LAMMPS_NS::Fix* fix : all_fixes(lmp_->modify)) {
    if ((sources & for_centroid_stress) != 0 &&
        fix->centroidstressflag == LAMMPS_NS::CENTROID_AVAIL)
      continue;
    DeviceFix* on_device = device_form(fix);
    const bool counts = energy ? fix->energy_peratom_flag != 0 && fix->thermo_energy != 0
                               : fix->virial_peratom_flag != 0 && fix->thermo_virial != 0;
    if (on_device != nullptr && counts && (sources & tally_of::fix) != 0) add(on_device->term());
  }
  return sampler.total_tallies(2 * sources + (energy ? 1 : 0), parts);
}

}  // namespace tessera
