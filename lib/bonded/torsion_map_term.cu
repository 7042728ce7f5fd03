// One thread moves one copy of the step's sums to where the host reads them, and clears it.
#include "lib/bonded/torsion_map_term.h"

#include "lib/force/add_sums.h"

namespace tessera {

namespace {

using Cubic = std::array<double, 4>;
using Patch = TorsionMap<double>::Row;

// The cubic with these values and slopes at 0 and 1.
Cubic hermite(double low, double high, double low_slope, double high_slope) {
  const double rise = high - low;
  return {low, low_slope, 3 * rise - 2 * low_slope - high_slope, low_slope + high_slope - 2 * rise};
}

Patch patch_of(const TorsionMapTerm::Map& map, int row, int column) {
  constexpr int cells = TorsionMapTerm::cells;
  // Along psi, on the cell's two edges.
  Cubic energy[2];
  Cubic by_phi[2];
  for (int edge = 0; edge < 2; ++edge) {
    const TorsionMapTerm::Node& low = map[(row + edge) % cells][column];
    const TorsionMapTerm::Node& high = map[(row + edge) % cells][(column + 1) % cells];
    energy[edge] = hermite(low.energy, high.energy, low.by_psi, high.by_psi);
    by_phi[edge] = hermite(low.by_phi, high.by_phi, low.by_both, high.by_both);
  }
  Patch patch{};
  for (int j = 0; j < 4; ++j) {
    const Cubic along_phi = hermite(energy[0][j], energy[1][j], by_phi[0][j], by_phi[1][j]);
    for (int i = 0; i < 4; ++i) patch.of[i][j] = along_phi[i];
  }
  return patch;
}

struct PublishSums {
  Accumulator* running;
  Accumulator* last;
  Accumulator* requested;  // may be null

  TESSERA_DEVICE void operator()(int copy) const {
    const Sums<double> sums = running->copy[copy];
    running->copy[copy] = {};
    last->copy[copy] = sums;
    if (requested != nullptr) requested->copy[copy].virial = sums.virial;
  }
};

}  // namespace

TorsionMapTerm::TorsionMapTerm(System& system, const std::vector<Map>& maps)
    : ForceTerm(system),
      groups_(system, "CMAP"),
      running_(system.device, "tallies", 1),
      last_(system.device, "tallies") {
  constexpr double least_area_sq = 1e-4;  // the CPU's, in every unit system
  std::vector<Patch> patches;
  for (const Map& map : maps) {
    for (int cell = 0; cell < cells * cells; ++cell) {
      patches.push_back(patch_of(map, cell / cells, cell % cells));
    }
  }
  groups_.set_coefficients(std::vector<TorsionMap<double>>(maps.size(), {least_area_sq}));
  groups_.set_rows(patches, cells * cells);
  last_.upload(system.stream, {});
}

Request TorsionMapTerm::answerable(Request request) const {
  Request answered;
  answered.virial = request.virial && contributes_.virial;
  answered.atom_virial = request.atom_virial && contributes_.virial;
  answered.atom_energy = request.atom_energy && contributes_.energy;
  return answered;
}

// An interrupt may have cut an evaluation short, and a rebuild follows every interrupt.
void TorsionMapTerm::rebuild(Stream& stream) {
  clear_accumulator(stream, running_.data());
  groups_.rebuild(stream);
}

void TorsionMapTerm::compute(Stream& stream, const Outputs& outputs) {
  Outputs own = outputs;
  own.request.energy = true;
  own.accumulator = running_.data();
  groups_.compute(stream, own);
  for_each(stream, Accumulator::copies,
           PublishSums{running_.data(), last_.data(),
                       outputs.request.virial ? outputs.accumulator : nullptr});
}

}  // namespace tessera
