#include "step/dump_text.h"

#include <cstdio>
#include <utility>

#include "error.h"
#include "plugin/lammps_version.h"
#include "step/among.h"

namespace tessera {
namespace {

using LAMMPS_NS::Dump;

// Names the protected members; it is never instantiated.
struct Members : Dump {
  using Dump::binary, Dump::buffer_flag, Dump::delay_flag, Dump::flush_flag, Dump::multifile,
      Dump::nclusterprocs;
  using Dump::buf, Dump::fp, Dump::nme, Dump::sbuf;
  using Dump::convert_string, Dump::openfile, Dump::write_data;
};

bool is_buffered_text(const Dump& dump) {
  return among(dump.style, "atom custom xyz") && dump.*&Members::binary == 0 &&
         dump.*&Members::buffer_flag != 0 && dump.*&Members::delay_flag == 0;
}

// The dump packs and sorts its rows and writes their header, but finds no rank to take rows from.
// The header waits in the file's buffer, so that a run that is killed leaves whole frames.
void write_all_but_rows(Dump& dump) {
  if (dump.*&Members::multifile != 0) (dump.*&Members::openfile)();
  std::pair<int Dump::*, int> settings[] = {{&Members::multifile, 0},
                                            {&Members::nclusterprocs, 0},
                                            {&Members::buffer_flag, 0},
                                            {&Members::flush_flag, 0}};
  for (auto& [setting, value] : settings) std::swap(dump.*setting, value);
  dump.write();
  for (auto& [setting, value] : settings) std::swap(dump.*setting, value);
}

std::string write_rows(Dump* dump) {
  const int length = (dump->*&Members::convert_string)(dump->*&Members::nme, dump->*&Members::buf);
  if (length < 0) return fmt::format("Too much buffered per-proc data for dump {}", dump->id);
  (dump->*&Members::write_data)(length, reinterpret_cast<double*>(dump->*&Members::sbuf));
  auto& file = dump->*&Members::fp;
  if (std::fflush(file) != 0 || std::ferror(file) != 0) {
    return fmt::format("Error writing dump {}: {}", dump->id, LAMMPS_NS::utils::getsyserror());
  }
  if (dump->*&Members::multifile != 0) close_file(*dump);
  return {};
}

}  // namespace

void DumpText::write(Dump& dump) {
  if (!is_buffered_text(dump)) return dump.write();
  write_all_but_rows(dump);
  failures_.push_back(std::async(std::launch::async, write_rows, &dump));
}

void DumpText::finish() {
  for (std::future<std::string>& pending : std::exchange(failures_, {})) {
    const std::string failure = pending.get();
    if (!failure.empty()) lmp_->error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE, failure);
  }
}

}  // namespace tessera
