#pragma once

#include "lib/ace/fade.h"
#include "lib/ace/views.h"
#include "lib/force/force_term.h"

namespace tessera {

// An odd function that tends to x^exponent, and turns linear below 1e-6.
TESSERA_DEVICE Sloped<double> blended_power(double size, double exponent) {
  constexpr double width = 1e-6;
  const double line = std::pow(width, exponent - 1);
  if (size <= 1e-10) return {line * size, line};
  const double power = std::pow(size, exponent);
  const double cube = size / width * square(size / width);
  if (cube > 30) return {power, exponent * power / size};
  const double blend = std::exp(-cube);
  const double gap = line * size - power;
  return {power + blend * gap,
          (1 - blend) * exponent * power / size + blend * (line - 3 * cube * gap / size)};
}

// The same, but shifted so that its slope at zero is finite.
TESSERA_DEVICE Sloped<double> shifted_power(double size, double exponent) {
  const double decay = std::exp(-size);
  const double shift = std::pow(exponent, 1 / (1 - exponent)) * decay;
  const double drop = shift / exponent;
  const double power = std::pow(size + shift, exponent);
  return {power - drop, drop + exponent * (1 - shift) * power / (size + shift)};
}

TESSERA_DEVICE Sloped<double> embed(double density, AcePower power, bool shifted) {
  if (std::fabs(power.exponent - 1) < 1e-10) return {power.weight * density, power.weight};
  const double size = std::fabs(density);
  const Sloped<double> odd =
      shifted ? shifted_power(size, power.exponent) : blended_power(size, power.exponent);
  return Sloped<double>{density < 0 ? -odd.value : odd.value, odd.slope} * power.weight;
}

// A warp totals an atom's densities, tallies its energy, and writes that energy's derivative by
// each projection. The embedding is in double, since a pressure is a small difference of its terms.
template <class Real>
struct EmbedDensities {
  static constexpr int warps = 4;
  static constexpr int block_size = warps * warp_size;

  AceTables<Real> tables;
  AceChunk<Real> chunk;
  const SlotInfo* slots;
  const double* scales;  // of each type
  Outputs outputs;

  // The share of the expansion in an atom's energy.
  struct Share {
    Sloped<double> value;
    int nearest;
  };

  // Under zbl the neighbour that is least beyond the start of its inner cutoff sets the share. The
  // slope is by its distance.
  TESSERA_DEVICE Share share_by_nearest(Thread thread, int atom, const AceSite& site) const {
    struct Candidate {
      Real gap, width;
      int index;
    };
    const auto nearer = [](const Candidate& a, const Candidate& b) {
      return select(a.gap < b.gap || (a.gap == b.gap && a.index < b.index), a, b);
    };
    Candidate best{static_cast<Real>(1e30), 0, -1};
    for (int index = thread.lane(); index < site.neighbors; index += warp_size) {
      const std::size_t at = chunk.first_neighbor(atom) + index;
      const BondSpline<Real> bond = tables.bond(site.element, load(chunk.neighbors + at).element);
      const Real gap = load(chunk.separations + at).w - (bond.inner - bond.inner_width);
      best = nearer(best, {gap, bond.inner_width, index});
    }
    best = warp_reduce(thread, best, nearer);
    const Sloped<double> share = fade_out(-best.gap, 0, best.width);
    return {{share.value, -share.slope}, best.index};
  }

  // Returns the energy of the expansion, and writes its derivatives times `factor`.
  TESSERA_DEVICE double embed_all(Thread thread, int atom, int element,
                                  const AceEmbedding& embedding, double factor) const {
    const int count = tables.layout.projections();
    Real* weights = chunk.weights_of(tables.layout, atom);
    double energy = 0;
    for (int first = 0; first < embedding.densities; first += 2) {
      double parts[2] = {};
#pragma unroll
      for (int k = 0; k < GradientProgram::shares; k += warp_size) {
        const auto part = load(chunk.parts_of(tables.layout, atom, first / 2) + k + thread.lane());
        parts[0] += part.of[0];
        parts[1] += part.of[1];
      }
      // Each half of the warp embeds one density.
      const double density = warp_sum_each(thread, parts);
      const int index = first + thread.lane() / (warp_size / 2);
      Sloped<double> own{};
      if (index < embedding.densities) {
        own = embed(density, load(tables.powers + element * tables.layout.densities + index),
                    embedding.shifted != 0);
      }
      energy += own.value + thread.shuffle_xor(own.value, warp_size / 2);
      const auto slope = static_cast<Real>(own.slope * factor);
      const Real by[] = {thread.shuffle(slope, 0), thread.shuffle(slope, warp_size / 2)};
#pragma unroll 4
      for (int k = thread.lane(); k < count; k += warp_size) {
        const auto entry = load(chunk.slopes_of(tables.layout, atom, first / 2) + k);
        weights[k] = (first == 0 ? 0 : weights[k]) + by[0] * entry.of[0] + by[1] * entry.of[1];
      }
    }
    return energy;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.block() * warps + thread.warp();
    if (atom >= chunk.atoms) return;
    const AceSite site = load(chunk.sites + atom);
    if (site.element == AceSite::no_element) return;
    const AceEmbedding embedding = load(tables.embeddings + site.element);
    const double scale = load(scales + load(&slots[chunk.first_atom + atom].type));

    const bool zbl = tables.zbl != 0;
    const auto [share, nearest] =
        zbl ? share_by_nearest(thread, atom, site)
            : Share{fade_out(site.core, embedding.core_limit, embedding.core_width), -1};
    const double expansion = embed_all(thread, atom, site.element, embedding, share.value * scale);
    const double core_share = zbl ? 1 - share.value : 1;
    const double by_core = zbl ? core_share : 1 + expansion * share.slope;
    thread.sync_warp();
    Real* weights = chunk.weights_of(tables.layout, atom);
    for (int element = thread.lane(); element < tables.layout.elements; element += warp_size)
      weights[element * tables.layout.quads * quad_size] = static_cast<Real>(by_core * scale);
    if (thread.lane() != 0) return;

    chunk.pulls[atom] = {nearest, static_cast<Real>((expansion - site.core) * share.slope * scale)};
    const double energy =
        (embedding.lone_energy + expansion * share.value + site.core * core_share) * scale *
        outputs.scale;
    if (outputs.request.any())
      atomic_add(&outputs.accumulator->copy[atom % Accumulator::copies].energy, energy);
    if (outputs.atom_sums != nullptr)
      atomic_add(&outputs.atom_sums[chunk.first_atom + atom].energy, energy);
  }
};

}  // namespace tessera
