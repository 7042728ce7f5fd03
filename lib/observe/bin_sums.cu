// One thread takes one atom. Blocks add to different copies of the sums, since one address takes
// atomic additions in series.
#include "lib/observe/bin_sums.h"

#include "lib/observe/sampler.h"
#include "lib/runtime/kernel.h"

namespace tessera {

namespace {

constexpr int addresses_wanted = 1024;

struct FindBins {
  SampledAtoms atoms;
  Bins bins;
  int* bin_of_atom;

  TESSERA_DEVICE void operator()(int atom) const { bin_of_atom[atom] = bins.find(atoms, atom); }
};

struct AddToBins {
  static constexpr int atoms_per_copy = 128;

  SampledAtoms atoms;
  AtomValue value;
  const int* bin_of_atom;
  int copies;
  double* sums;

  TESSERA_DEVICE void operator()(int atom) const {
    const std::int64_t bin = bin_of_atom[atom];
    if (bin == no_bin) return;
    atomic_add(sums + bin * copies + atom / atoms_per_copy % copies, value(atoms, atom));
  }
};

}  // namespace

BinSums::BinSums(System& system)
    : system_(system),
      bin_of_atom_(system.device, "samples"),
      sums_(system.device, "samples"),
      host_sums_(system.device) {}

std::vector<double> BinSums::measure(const Bins& bins, const std::vector<AtomValue>& values) {
  Stream& stream = system_.stream;
  const SampledAtoms atoms = sampled_atoms(system_);
  const int copies = divide_up(addresses_wanted, bins.count());
  const std::size_t per_value = static_cast<std::size_t>(bins.count()) * copies;
  const std::size_t size = per_value * values.size();
  bin_of_atom_.reserve(atoms.count);
  sums_.reserve(size);
  system_.timer.time(stream, "samples", [&] {
    sums_.zero(stream, size);
    for_each(stream, atoms.count, FindBins{atoms, bins, bin_of_atom_.data()});
    for (std::size_t k = 0; k < values.size(); ++k) {
      for_each(
          stream, atoms.count,
          AddToBins{atoms, values[k], bin_of_atom_.data(), copies, sums_.data() + k * per_value});
    }
    host_sums_.copy_from(stream, sums_.data(), size);
  });
  stream.synchronize();
  std::vector<double> totals(size / copies);
  for (std::size_t k = 0; k < size; ++k) totals[k / copies] += host_sums_[k];
  return totals;
}

}  // namespace tessera
