// One thread sums the density of one atom.
#include "lib/analysis/electron_densities.h"

#include "lib/analysis/neighbors.h"

namespace tessera {
namespace {

struct SumElectronDensity {
  NeighborView near;
  const Cubic<double>* cubics;
  const EamTypePair* pairs;
  int types, intervals;
  double per_step;
  double* densities;

  TESSERA_DEVICE void operator()(int atom) const {
    const EamTypePair* row = pairs + std::int64_t{near.atoms.type[atom]} * types;
    double density = 0;
    for_each_neighbor(near, atom, [&](const NearAtom& other) {
      if (other.distance_sq >= square(near.cutoff)) return;
      const std::int64_t spline = row[near.atoms.type[other.source]].density_received;
      density +=
          spline_at(cubics + spline * intervals, intervals, std::sqrt(other.distance_sq) * per_step)
              .value;
    });
    densities[near.atoms.host_index[atom]] = density;
  }
};

}  // namespace

ElectronDensities::ElectronDensities(System& system, const EamParameters& parameters)
    : system_(system),
      types_(static_cast<int>(parameters.types.size())),
      intervals_(parameters.radial.intervals),
      per_step_(parameters.radial.per_step),
      cubics_(system, parameters.radial.cubics),
      pairs_(system, parameters.pairs),
      densities_(system.device, "analysis") {}

std::vector<double> ElectronDensities::measure(const NeighborView& near) {
  densities_.reserve(near.atoms.count);
  for_each(system_.stream, near.atoms.count,
           SumElectronDensity{near, cubics_.data(), pairs_.data(), types_, intervals_, per_step_,
                              densities_.data()});
  return densities_.download(system_.stream, near.atoms.count);
}

}  // namespace tessera
