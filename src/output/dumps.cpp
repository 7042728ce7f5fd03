#include "src/output/dumps.h"

#include <utility>

#include "error.h"
#include "output.h"
#include "src/lammps/dumps.h"
#include "update.h"

namespace tessera {

void LateDumps::postpone(const AtomOwner::Handle& atoms) {
  LAMMPS_NS::Output& output = *lmp_->output;
  step_ = lmp_->update->ntimestep;
  for (int index = 0; index < output.ndump; ++index) {
    if (output.next_dump[index] != step_ || output.last_dump[index] == step_) continue;
    dumps_.push_back(index);
    atoms_ = atoms;
    output.last_dump[index] = step_;
    output.next_dump[index] += output.every_dump[index];
  }
}

void LateDumps::write() {
  const LAMMPS_NS::bigint now = std::exchange(lmp_->update->ntimestep, step_);
  const AtomOwner::Handle atoms = std::move(atoms_);
  for (const int index : std::exchange(dumps_, {})) {
    LAMMPS_NS::Dump* dump = lmp_->output->dump[index];
    if (is_buffered_text(*dump)) {
      write_all_but_rows(*dump);
      failures_.push_back(std::async(std::launch::async, write_rows, dump));
    } else {
      dump->write();
    }
  }
  lmp_->update->ntimestep = now;
}

void LateDumps::finish() {
  for (std::future<std::string>& pending : std::exchange(failures_, {})) {
    const std::string failure = pending.get();
    if (!failure.empty()) lmp_->error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE, failure);
  }
}

}  // namespace tessera
