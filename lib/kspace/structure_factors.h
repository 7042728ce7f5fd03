// The structure factors of an Ewald sum. A row is the waves with the same periods along x and y. An
// entry of it is two waves that mirror each other along z, which share all their products.
//
//   MeasureRows      a thread finds how many entries of one row the present box needs
//   TabulatePhases   a thread takes one atom, and one number of periods along one axis
//   SumStructure     a warp takes 8 entries of a row and up to 512 atoms, which its lanes share
#pragma once

#include "lib/kspace/waves.h"
#include "lib/runtime/error.h"
#include "lib/runtime/fft.h"
#include "lib/runtime/kernel.h"

namespace tessera::ewald {

inline constexpr int entries_per_warp = 8;
inline constexpr int sums_per_entry = 4;
inline constexpr int atoms_per_warp = 512;

template <class Real>
TESSERA_DEVICE Complex<Real> times(Complex<Real> a, Complex<Real> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

struct Rows {
  Vec3i capacity;

  TESSERA_HOST_DEVICE int width() const { return 2 * capacity.y + 1; }
  TESSERA_HOST_DEVICE int count() const { return (capacity.x + 1) * width(); }
  TESSERA_HOST_DEVICE int chunks() const { return divide_up(capacity.z + 1, entries_per_warp); }
  TESSERA_HOST_DEVICE int depth() const { return chunks() * entries_per_warp; }
  TESSERA_HOST_DEVICE int entries() const { return count() * depth(); }
  TESSERA_HOST_DEVICE int phases() const { return capacity.x + capacity.y + capacity.z + 3; }
  TESSERA_HOST_DEVICE Vec3i periods(int row, int z) const {
    return {row / width(), row % width() - capacity.y, z};
  }

  void check_size(double atoms) const {
    const double all_entries = (capacity.x + 1.0) * width() * depth();
    const double warps = all_entries / entries_per_warp * std::ceil(atoms / atoms_per_warp);
    if (max(all_entries * sums_per_entry, max(atoms * phases(), warps)) >= 0x1p31) {
      throw Error("the Ewald sum is over the limit of 2^31 phases or sums. Use kspace_style pppm");
    }
  }
};

// exp(i k x) of each atom, for the waves along x, then y, then z. Those along x hold the charge.
template <class Real>
struct Phases {
  Rows rows;
  int atoms;
  Complex<Real>* table;

  TESSERA_DEVICE Complex<Real> at(int line, int atom) const {
    return load(table + (line * atoms + atom));
  }
  TESSERA_DEVICE Complex<Real> of_row(Vec3i periods, int atom) const {
    Complex<Real> along_y = at(rows.capacity.x + 1 + max(periods.y, -periods.y), atom);
    if (periods.y < 0) along_y.im = -along_y.im;
    return times(at(periods.x, atom), along_y);
  }
  TESSERA_DEVICE Complex<Real> along_z(int periods, int atom) const {
    return at(rows.capacity.x + rows.capacity.y + 2 + periods, atom);
  }
};

struct MeasureRows {
  EwaldSettings settings;
  const Box* box;
  Rows rows;
  int* lengths;

  TESSERA_DEVICE void operator()(int row) const {
    const Waves waves(settings, box->cell);
    int z = rows.capacity.z;
    while (z >= 0 && !waves.has(rows.periods(row, z)) && !waves.has(rows.periods(row, -z))) --z;
    lengths[row] = z + 1;
  }
};

template <class Real>
struct TabulatePhases {
  AtomStore::View atoms;
  double slab_factor;
  double charge_unit;
  Phases<Real> phases;

  TESSERA_DEVICE void operator()(int index) const {
    const int atom = index % atoms.count;
    int periods = index / atoms.count;
    int axis = 0;
    while (periods > phases.rows.capacity[axis]) periods -= phases.rows.capacity[axis++] + 1;
    const double turns = atoms.box->fractional(load(atoms.position + atom))[axis] * periods /
                         (axis == 2 ? slab_factor : 1);
    const auto angle = static_cast<Real>(2 * pi * (turns - std::rint(turns)));
    const auto size = static_cast<Real>(axis == 0 ? load(atoms.charge + atom) / charge_unit : 1);
    phases.table[index] = {size * std::cos(angle), size * std::sin(angle)};
  }
};

// An entry gets the four real products of the row's phase and the phase along z.
template <class Real>
struct SumStructure {
  static constexpr int block_size = warp_size;
  static_assert(entries_per_warp * sums_per_entry == warp_size);
  Phases<Real> phases;
  const int* row_lengths;
  double* structure;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Rows& rows = phases.rows;
    const int all_chunks = rows.count() * rows.chunks();
    const int chunk = thread.block() % all_chunks;
    const int row = chunk / rows.chunks();
    const Vec3i periods = rows.periods(row, chunk % rows.chunks() * entries_per_warp);
    if (periods.z >= load(row_lengths + row)) return;

    const int first = thread.block() / all_chunks * atoms_per_warp;
    const int end = min(first + atoms_per_warp, phases.atoms);
    Real sums[warp_size]{};
    for (int atom = first + thread.lane(); atom < end; atom += warp_size) {
      const Complex<Real> across = phases.of_row(periods, atom);
      const Complex<Real> step = phases.along_z(1, atom);
      Complex<Real> along = phases.along_z(periods.z, atom);
#pragma unroll
      for (int k = 0; k < warp_size; k += sums_per_entry) {
        sums[k] += across.re * along.re;
        sums[k + 1] += across.im * along.im;
        sums[k + 2] += across.re * along.im;
        sums[k + 3] += across.im * along.re;
        along = times(along, step);
      }
    }
    atomic_add(structure + (chunk * warp_size + thread.lane()),
               static_cast<double>(warp_sum_each(thread, sums)));
  }
};

// The energy of a wave of unit weight.
TESSERA_DEVICE double energy_unit(const SumSettings& sum, const Box& box, double charge_unit) {
  return 4 * pi * sum.coulomb_constant * square(charge_unit / sum.g_ewald) / sum.cell_volume(box);
}

// Sums this rank's atoms into `structure`, and fills the phases and the rows' lengths on the way.
template <class Real>
void sum_structure_factors(Stream& stream, const EwaldSettings& settings,
                           const AtomStore::View& atoms, double charge_unit,
                           const Phases<Real>& phases, int* row_lengths, double* structure) {
  const Rows& rows = phases.rows;
  stream.zero(structure, sizeof(double) * sums_per_entry * rows.entries());
  for_each(stream, rows.count(), MeasureRows{settings, atoms.box, rows, row_lengths});
  for_each(stream, rows.phases() * atoms.count,
           TabulatePhases<Real>{atoms, settings.slab_factor, charge_unit, phases});
  launch(stream, rows.count() * rows.chunks() * divide_up(atoms.count, atoms_per_warp),
         SumStructure<Real>{phases, row_lengths, structure});
}

// The structure factors of an entry's two waves.
struct MirroredFactors {
  Complex<double> up, down;

  static TESSERA_DEVICE MirroredFactors at(const double* structure, int entry) {
    const double* const s = structure + static_cast<std::size_t>(entry) * sums_per_entry;
    return {{s[0] - s[1], s[3] + s[2]}, {s[0] + s[1], s[3] - s[2]}};
  }
};

}  // namespace tessera::ewald
