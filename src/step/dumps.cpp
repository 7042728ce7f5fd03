#include "step/dumps.h"

#include <algorithm>
#include <utility>

#include "dump_custom.h"
#include "output.h"
#include "step/among.h"
#include "update.h"

namespace tessera {

namespace {

using Field = AtomStore::Field;

// Names the protected members; it is never instantiated.
struct DumpMembers : LAMMPS_NS::DumpCustom {
  using Dump::key2col, Dump::refreshflag, Dump::skipflag;
  using DumpCustom::idregion, DumpCustom::nthresh;
};

std::optional<std::set<Field>> fields_of_columns(const LAMMPS_NS::DumpCustom& dump) {
  if (dump.*&DumpMembers::nthresh != 0 || dump.*&DumpMembers::idregion != nullptr) {
    return std::nullopt;
  }
  std::set<Field> fields;
  for (const auto& [column, place] : dump.*&DumpMembers::key2col) {
    if (among(column, "x y z xs ys zs xu yu zu xsu ysu zsu ix iy iz")) {
      fields.insert(Field::position);
    } else if (among(column, "vx vy vz")) {
      fields.insert(Field::velocity);
    } else if (among(column, "fx fy fz")) {
      fields.insert(Field::force);
    } else if (!among(column, "id mol proc procp1 type typelabel element mass q")) {
      return std::nullopt;
    }
  }
  return fields;
}

}  // namespace

std::optional<std::set<Field>> fields_of_dump(const LAMMPS_NS::LAMMPS& lmp, int index) {
  const LAMMPS_NS::Output& output = *lmp.output;
  const LAMMPS_NS::Dump& dump = *output.dump[index];
  const bool regular = output.mode_dump[index] == 0 && output.every_dump[index] > 0;
  if (!regular || dump.*&DumpMembers::skipflag != 0 || dump.*&DumpMembers::refreshflag != 0) {
    return std::nullopt;
  }
  if (among(dump.style, "custom custom/gz custom/zstd")) {
    return fields_of_columns(static_cast<const LAMMPS_NS::DumpCustom&>(dump));
  }
  if (among(dump.style, "atom atom/gz atom/zstd xyz xyz/gz xyz/zstd dcd xtc")) {
    return std::set{Field::position};
  }
  return std::nullopt;
}

void LateDumps::postpone() {
  LAMMPS_NS::Output& output = *lmp_->output;
  step_ = lmp_->update->ntimestep;
  for (int index = 0; index < output.ndump; ++index) {
    if (output.next_dump[index] != step_ || output.last_dump[index] == step_) continue;
    dumps_.push_back(index);
    output.last_dump[index] = step_;
    output.next_dump[index] += output.every_dump[index];
  }
}

void LateDumps::write() {
  const LAMMPS_NS::bigint now = std::exchange(lmp_->update->ntimestep, step_);
  for (const int index : std::exchange(dumps_, {})) text_.write(*lmp_->output->dump[index]);
  lmp_->update->ntimestep = now;
}

}  // namespace tessera
