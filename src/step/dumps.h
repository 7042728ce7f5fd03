#pragma once

#include <optional>
#include <set>
#include <vector>

#include "atoms/atom_store.h"
#include "lammps.h"
#include "lmptype.h"
#include "step/dump_text.h"

namespace tessera {

// The fields that the dump with this index reads, if besides those it reads only what the host
// keeps during a resident run: IDs, types, masses and the like.
std::optional<std::set<AtomStore::Field>> fields_of_dump(const LAMMPS_NS::LAMMPS& lmp, int index);

// Dumps whose atoms are on the host, and that wait until the device has its next steps to work on.
class LateDumps {
 public:
  explicit LateDumps(LAMMPS_NS::LAMMPS* lmp) : lmp_(lmp), text_(lmp) {}

  // Takes the dumps that are due off LAMMPS's schedule. fields_of_dump() must know them all.
  void postpone();
  bool waiting() const { return !dumps_.empty(); }
  LAMMPS_NS::bigint step() const { return step_; }
  void write();
  // Returns once all that has been written is in the files, and LAMMPS may use its dumps again.
  void finish() { text_.finish(); }

 private:
  LAMMPS_NS::LAMMPS* lmp_;
  LAMMPS_NS::bigint step_ = 0;
  std::vector<int> dumps_;
  DumpText text_;
};

}  // namespace tessera
