// One thread takes one entry of the structure factors: two waves that mirror each other along z.
#include "lib/analysis/group_waves.h"

#include "lib/force/add_sums.h"
#include "lib/kspace/structure_factors.h"

namespace tessera {
namespace {

using namespace ewald;

struct MultiplyFactors {
  static constexpr int block_size = 128;
  EwaldSettings settings;
  const Box* box;
  double charge_unit;
  Rows rows;
  const int* row_lengths;
  const double *first, *second;
  Accumulator* sums;

  TESSERA_DEVICE GroupInteraction of_wave(const Waves& waves, Vec3i periods, Complex<double> a,
                                          Complex<double> b) const {
    if (!waves.has(periods)) return {};
    const Vec3d k = waves.vector(periods.as<double>());
    const double k_sq = norm_sq(k) / square(settings.g_ewald);
    return GroupInteraction{a.re * b.re + a.im * b.im, k * (2 * (a.im * b.re - a.re * b.im))} *
           (std::exp(-k_sq / 4) / k_sq);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int entry = thread.global_index();
    const int row = entry / rows.depth();
    const int z = entry % rows.depth();
    GroupInteraction part{};
    if (row < rows.count() && z < load(row_lengths + row)) {
      const Waves waves(settings, box->cell);
      const MirroredFactors a = MirroredFactors::at(first, entry);
      const MirroredFactors b = MirroredFactors::at(second, entry);
      part = of_wave(waves, rows.periods(row, z), a.up, b.up);
      if (z > 0) part += of_wave(waves, rows.periods(row, -z), a.down, b.down);
    }
    add_sums(thread, sums, AnalysisSums::of(part), energy_unit(settings, *box, charge_unit));
  }
};

}  // namespace

GroupInteraction GroupWaves::interaction(const EwaldSettings& settings,
                                         const GroupCharges& charges) {
  Stream& stream = system_.stream;
  const AtomStore& store = charges.store();
  const AtomStore::View atoms = store.view();
  const double unit = charge_unit_of(store);
  // One more period allows for different rounding on the device.
  const Rows rows{Waves(settings, store.host_box().cell).extent() + Vec3i{1, 1, 1}};
  rows.check_size(atoms.count);
  const std::size_t each = std::size_t{sums_per_entry} * rows.entries();
  const int groups = charges.distinct_groups();
  row_lengths_.reserve(rows.count());
  phases_.reserve(static_cast<std::size_t>(rows.phases()) * atoms.count);
  structures_.reserve(2 * each);

  system_.timer.time(stream, "analysis", [&] {
    for (int group = 0; group < groups; ++group) {
      sum_structure_factors(stream, settings, charges.of_group(group), unit,
                            Phases<double>{rows, atoms.count, phases_.data()}, row_lengths_.data(),
                            structures_.data() + group * each);
    }
  });
  if (system_.ranks.several()) {
    std::vector<double> shared = structures_.download(stream, groups * each);
    for (int group = 0; group < groups; ++group)
      system_.ranks.sum(&shared[group * each], static_cast<int>(each));
    structures_.upload(stream, shared);
  }
  launch_threads(
      stream, system_.ranks.me() == 0 ? rows.entries() : 0,
      MultiplyFactors{settings, atoms.box, unit, rows, row_lengths_.data(), structures_.data(),
                      structures_.data() + (groups - 1) * each, sums_.cleared()});
  return charges.corrected(sums_.total_interaction(), settings);
}

}  // namespace tessera
