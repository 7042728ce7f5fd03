// Fix ave/chunk sums, averages and writes in one function. It runs here as it is, but over no
// atoms, and with one more input: a compute that, when called upon, fills in the device's sums.
#include "src/lammps/chunk_averages.h"

#include "arg_info.h"
#include "src/lammps/device_chunks.h"
#include "src/lammps/no_atoms.h"
#include "update.h"

namespace tessera {

using LAMMPS_NS::ArgInfo, LAMMPS_NS::FixAveChunk;

namespace {

// The column after the fix's own is that of the counts.
void set_column(FixAveChunk& fix, std::size_t column, std::size_t columns, const double* sums) {
  for (int chunk = 0; chunk < fix.nchunk; ++chunk)
    (column < columns ? fix.values_one[chunk][column] : fix.count_one[chunk]) = sums[chunk];
}

}  // namespace

std::optional<AtomQuantities> chunk_inputs(const LAMMPS_NS::LAMMPS& lmp, const FixAveChunk& fix) {
  const bool has_chunks = has_device_bins(*fix.cchunk) || DeviceChunks::of(fix.cchunk) != nullptr;
  if (fix.biasflag != 0 || !has_chunks) return std::nullopt;
  return quantities_of(lmp, fix.values);
}

void average_chunks(LAMMPS_NS::LAMMPS* lmp, FixAveChunk& fix, BinSums& bin_sums,
                    const ValuesOf& values_of) {
  AtomQuantities quantities = chunk_inputs(*lmp, fix).value();
  const std::size_t columns = quantities.size();
  quantities.push_back({{AtomValue::Kind::one}});

  DeviceChunks* chunks = has_device_bins(*fix.cchunk) ? nullptr : DeviceChunks::of(fix.cchunk);
  LAMMPS_NS::bigint& assigned_on = fix.cchunk->invoked_ichunk;
  // The fix's own calls must find these chunks counted and assigned, or they would see no atoms.
  if (chunks != nullptr) chunks->count_chunks();
  const LAMMPS_NS::bigint last_assigned_on = assigned_on;
  if (chunks != nullptr) assigned_on = lmp->update->ntimestep;

  Callback callback(lmp, [&] {
    if (chunks != nullptr) {
      assigned_on = last_assigned_on;
      const std::vector<AtomValue> values = values_of(quantities);
      ChunkSums& sums = chunks->assign_atoms(fix.groupbit);
      for (std::size_t k = 0; k <= columns; ++k)
        set_column(fix, k, columns, sums.sums_on_this_rank(values[k]));
      return;
    }
    Bins bins = read_bins(*fix.cchunk);
    bins.other_group = fix.groupbit;
    const std::vector<double> sums = bin_sums.measure(bins, values_of(quantities));
    for (std::size_t k = 0; k <= columns; ++k) set_column(fix, k, columns, &sums[k * bins.count()]);
  });

  auto& inputs = fix.values;
  const auto own_inputs = restore_later(inputs);
  const auto own_atoms = restore_later(lmp->atom->nlocal);
  lmp->atom->nlocal = 0;
  // A velocity is averaged as a compute's or a variable's value is, and calls upon nothing.
  for (auto& input : inputs) {
    if (input.which == ArgInfo::COMPUTE || input.which == ArgInfo::VARIABLE)
      input.which = ArgInfo::V;
  }
  inputs.push_back({ArgInfo::COMPUTE, 0, 0, "", {&callback}});
  fix.end_of_step();
}

}  // namespace tessera
