#include "src/lammps/dumps.h"

#include <cstdio>
#include <utility>

#include "dump_custom.h"
#include "src/lammps/style_names.h"
#include "src/lammps/version.h"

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

bool is_buffered_text(const Dump& dump) {
  return among(dump.style, "atom custom xyz") && dump.binary == 0 && dump.buffer_flag != 0 &&
         dump.delay_flag == 0;
}

// The dump packs and sorts its rows and writes their header, but finds no rank to take rows from.
void write_all_but_rows(Dump& dump) {
  if (dump.multifile != 0) dump.openfile();
  std::pair<int Dump::*, int> settings[] = {{&Dump::multifile, 0},
                                            {&Dump::nclusterprocs, 0},
                                            {&Dump::buffer_flag, 0},
                                            {&Dump::flush_flag, 0}};
  for (auto& [setting, value] : settings) std::swap(dump.*setting, value);
  dump.write();
  for (auto& [setting, value] : settings) std::swap(dump.*setting, value);
}

std::string write_rows(Dump* dump) {
  const int length = dump->convert_string(dump->nme, dump->buf);
  if (length < 0) return fmt::format("Too much buffered per-proc data for dump {}", dump->id);
  dump->write_data(length, reinterpret_cast<double*>(dump->sbuf));
  auto& file = dump->fp;
  if (std::fflush(file) != 0 || std::ferror(file) != 0)
    return fmt::format("Error writing dump {}: {}", dump->id, LAMMPS_NS::utils::getsyserror());
  if (dump->multifile != 0) close_file(*dump);
  return {};
}

}  // namespace tessera
