#pragma once

#include <future>
#include <string>
#include <vector>

#include "dump.h"
#include "lammps.h"

namespace tessera {

// Most of a text dump's time goes into formatting its rows. That needs only the dump's own buffer,
// so another thread does it while the run goes on. For one rank.
class DumpText {
 public:
  explicit DumpText(LAMMPS_NS::LAMMPS* lmp) : lmp_(lmp) {}

  // Like dump.write(), but the rows may be in the file only after finish(). That must come before
  // anything else uses the dump.
  void write(LAMMPS_NS::Dump& dump);
  void finish();

 private:
  LAMMPS_NS::LAMMPS* lmp_;
  std::vector<std::future<std::string>> failures_;  // empty if all went well
};

}  // namespace tessera
