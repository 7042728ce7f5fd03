// One thread takes one atom. Blocks add to different copies of the sums, since one address takes
// atomic additions in series.
#include "lib/observe/bin_sums.h"

#include "lib/observe/sampler.h"
#include "lib/runtime/kernel.h"

namespace tessera {

namespace {

constexpr int no_bin = -1;
constexpr int addresses_wanted = 1024;

// Subdivides bin `index` by `intervals`, and returns the part that holds `value`.
TESSERA_DEVICE int refine(int index, const Intervals& intervals, double value) {
  const double place = std::floor((value - intervals.start) * intervals.inverse_width);
  if (index == no_bin || (intervals.drops_below && place < 0) ||
      (intervals.drops_above && place >= intervals.count)) {
    return no_bin;
  }
  return index * intervals.count + static_cast<int>(clamp(place, 0.0, intervals.count - 1.0));
}

// The CPU wraps each coordinate by itself, also in a tilted box.
TESSERA_DEVICE Vec3d wrapped(Vec3d at, Vec3d lo, Vec3d period, Vec3i periodic) {
  for (int axis = 0; axis < 3; ++axis) {
    const double periods = std::floor((at[axis] - lo[axis]) / period[axis]);
    if (periodic[axis] != 0) at.set(axis, at[axis] - periods * period[axis]);
  }
  return at;
}

struct FindBins {
  SampledAtoms atoms;
  Bins bins;
  int* bin_of_atom;

  TESSERA_DEVICE void operator()(int atom) const {
    const Box& box = *atoms.box;
    const Vec3d period = box.cell.diagonal();
    const Vec3d at = wrapped(atoms.position[atom], box.lo, period, box.periodic);
    Vec3d arm = at - bins.centre;
    if (bins.nearest_image) arm = wrapped(arm, period * -0.5, period, box.periodic);
    const Vec3d across =
        bins.fractional ? wrapped(box.fractional(atoms.position[atom]), {}, {1, 1, 1}, box.periodic)
                        : at;

    int bin = bins.types > 1 ? atoms.type[atom] : 0;
    if (!atoms.in_group(atom, bins.group) || !atoms.in_group(atom, bins.other_group)) bin = no_bin;
    bin = refine(bin, bins.shells, std::sqrt(norm_sq(arm * bins.radial_axes.as<double>())));
#pragma unroll
    for (const Bins::Layer& layer : bins.layers) {
      bin = refine(bin, layer.intervals, across[layer.axis]);
    }
    bin_of_atom[atom] = bin;
  }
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
