#include "src/lammps/dumps.h"

#include "dump_custom.h"

namespace tessera {

using LAMMPS_NS::Dump;

bool writes_unconditionally(const Dump& dump) {
  const auto* custom = dynamic_cast<const LAMMPS_NS::DumpCustom*>(&dump);
  const bool selects = custom != nullptr && (custom->nthresh != 0 || custom->idregion != nullptr);
  return !selects && dump.skipflag == 0 && dump.refreshflag == 0;
}

bool refreshes_compute(const Dump& dump) { return dump.refreshflag != 0; }

std::vector<std::string> columns_of(const Dump& dump) {
  std::vector<std::string> columns;
  if (dynamic_cast<const LAMMPS_NS::DumpCustom*>(&dump) == nullptr) return columns;
  for (const auto& [column, place] : dump.key2col) columns.push_back(column);
  return columns;
}

}  // namespace tessera
