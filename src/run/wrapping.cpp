#include "src/run/wrapping.h"

#include <algorithm>

#include "compute.h"
#include "domain.h"
#include "fix.h"
#include "input.h"
#include "library.h"
#include "modify.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/device_compute.h"
#include "src/core/device_fix.h"
#include "src/core/formula/fix_variables.h"
#include "src/core/formulas.h"
#include "src/lammps/chunk_averages.h"
#include "src/lammps/device_chunks.h"
#include "src/lammps/histograms.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"
#include "src/lammps/version.h"

namespace tessera {
namespace {

// These read no position, or only unwrapped ones and separations.
constexpr const char* computes_blind_to_wrapping =
    "temp temp/asphere temp/sphere temp/partial temp/com pressure pe ke ke/atom pe/atom "
    "stress/atom heat/flux msd vacf com gyration displace/atom pair bond angle dihedral improper "
    "fep rdf coord/atom cna/atom centro/atom cluster/atom orientorder/atom group/group "
    "erotate/asphere erotate/sphere angmom/chunk com/chunk dipole/chunk gyration/chunk "
    "gyration/shape/chunk inertia/chunk msd/chunk omega/chunk property/chunk torque/chunk "
    "vcm/chunk centroid/stress/atom sph/rho/atom sph/e/atom sph/t/atom edpd/temp/atom temp/drude";

bool any_sees_wrapping(const LAMMPS_NS::LAMMPS& lmp, const AtomQuantities& inputs) {
  return std::any_of(inputs.begin(), inputs.end(), [&](const AtomQuantity& input) {
    if (input.variable.empty()) return input.value.kind == AtomValue::Kind::position;
    return FixVariables::see_wrapping(lmp, {input.variable.c_str()});
  });
}

bool sees_wrapping(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix* fix) {
  const auto* chunks = dynamic_cast<const LAMMPS_NS::FixAveChunk*>(fix);
  const auto inputs = chunks != nullptr ? chunk_inputs(lmp, *chunks) : histogram_inputs(*fix);
  return inputs && any_sees_wrapping(lmp, *inputs);
}

bool sees_wrapping(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Compute* compute) {
  if (const auto* chunks = dynamic_cast<const LAMMPS_NS::ComputeChunkAtom*>(compute))
    return source_of_chunks(*chunks) == ChunkSource::nothing;
  if (!among(compute->style, "reduce reduce/chunk"))
    return !among(compute->style, computes_blind_to_wrapping);
  const auto* sample = dynamic_cast<const DeviceSample*>(compute);
  const auto inputs = sample != nullptr ? sample->inputs() : std::nullopt;
  return !inputs || any_sees_wrapping(lmp, *inputs);
}

bool any_variable_sees_wrapping(LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::Variable& variables = *lmp.input->variable;
  for (int index = 0; index < lammps_id_count(&lmp, "variable"); ++index) {
    const char* style = variable_style(variables, index);
    if (style == nullptr || !among(style, "equal vector atom")) continue;
    for (const std::string& word : words_of_formula(variable_definition(variables, index))) {
      if (among(word, "x y z bound") || lmp.domain->get_region_by_id(word) != nullptr) return true;
    }
  }
  return false;
}

}  // namespace

bool wrapping_matters(LAMMPS_NS::LAMMPS& lmp, const HostReaders& readers) {
  if (read_box(lmp).periodic == Vec3i{}) return false;
  for (const DeviceFix* fix : device_fixes(lmp)) {
    if (fix->sees_wrapping()) return true;
  }
  const auto any_of = [&](const auto& styles) {
    return std::any_of(styles.begin(), styles.end(),
                       [&](const auto* style) { return sees_wrapping(lmp, style); });
  };
  const Access read = readers.total();
  return readers.has_unknown_fix() || any_of(all_computes(lmp.modify)) ||
         any_of(all_fixes(lmp.modify)) || read.sees_wrapping ||
         (read.whole_atoms && any_variable_sees_wrapping(lmp));
}

}  // namespace tessera
