// One thread takes one atom. The first kernel embeds the atoms of both groups, and the second sums
// the pairs of the first group's.
#include "lib/analysis/group_embedding.h"

#include "lib/analysis/neighbors.h"
#include "lib/force/add_sums.h"
#include "lib/manybody/eam_passes.h"
#include "lib/pair/remote_values.h"

namespace tessera {
namespace {

using Embedded = GroupEmbedding::Embedded;

struct EamPairs {
  NeighborView near;
  GroupPairs::Groups groups;
  RadialSplines<double> radial;  // without its pairs
  const EamTypePair* pairs;

  TESSERA_DEVICE Sloped<double> spline(int index, double r) const {
    const Sloped<double> per_step = radial.at(index * (radial.last_interval + 1), radial.locate(r));
    return {per_step.value, per_step.slope * radial.per_step};
  }

  // Calls visit(NearAtom, EamTypePair) for each neighbour that the style acts on.
  template <class Visit>
  TESSERA_DEVICE void for_each_pair(int atom, Visit visit) const {
    const int row = near.atoms.type[atom] * radial.types;
    for_each_neighbor(near, atom, [&](const NearAtom& other) {
      if (!(other.distance_sq < radial.cutoff_sq)) return;
      const EamTypePair pair = pairs[row + near.atoms.type[other.source]];
      if (pair.scale != 0) visit(other, pair);
    });
  }
};

struct EmbedAtoms : EamPairs {
  EmbeddingSplines embedding;
  Embedded* embedded;

  TESSERA_DEVICE void operator()(int atom) const {
    embedded[atom] = {};
    if ((near.atoms.groups[atom] & (groups.first | groups.second)) == 0) return;
    double density = 0;
    int neighbors = 0;
    for_each_pair(atom, [&](const NearAtom& other, const EamTypePair& pair) {
      density += spline(pair.density_received, std::sqrt(other.distance_sq)).value;
      ++neighbors;
    });
    if (neighbors == 0) return;
    const Sloped<double> energy =
        embedding.at(embedding.types[near.atoms.type[atom]].embedding, density);
    embedded[atom] = {energy.slope, energy.value / neighbors};
  }
};

struct SumPairs : EamPairs {
  static constexpr int block_size = 128;
  const Embedded* embedded;
  Accumulator* sums;

  TESSERA_DEVICE GroupInteraction sum_of(int atom) const {
    const Embedded own = embedded[atom];
    GroupInteraction total{};
    for_each_pair(atom, [&](const NearAtom& other, const EamTypePair& pair) {
      if (!groups.joins(near.atoms, atom, other.source)) return;
      const Embedded theirs = embedded[other.source];
      const double r = std::sqrt(other.distance_sq);
      const double inverse = 1 / r;
      const Sloped<double> potential =
          spline(pair.energy_times_r, r) * Sloped<double>{inverse, -square(inverse)};
      const double slope = potential.slope + own.slope * spline(pair.density_received, r).slope +
                           theirs.slope * spline(pair.density_given, r).slope;
      const double energy = potential.value + own.energy_per_pair + theirs.energy_per_pair;
      total += {groups.lists_twice(near.atoms, atom, other.source) ? energy / 2 : energy,
                other.offset * (slope * inverse)};
    });
    return total;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    GroupInteraction part{};
    if (atom < near.atoms.count && (near.atoms.groups[atom] & groups.first) != 0)
      part = sum_of(atom);
    add_sums(thread, sums, AnalysisSums::of(part));
  }
};

}  // namespace

GroupEmbedding::GroupEmbedding(System& system, const EamParameters& parameters)
    : system_(system),
      parameters_(parameters),
      radial_(system, parameters.radial.cubics),
      embedding_(system, parameters.embedding.cubics),
      types_(system, parameters.types),
      pairs_(system, parameters.pairs),
      embedded_(system.device, "analysis"),
      sums_(system) {}

GroupInteraction GroupEmbedding::interaction(Neighborhood& neighborhood, const NeighborView& near,
                                             GroupPairs::Groups groups) {
  Stream& stream = system_.stream;
  const EamParameters& eam = parameters_;
  const RadialSplines<double> radial{radial_.data(),
                                     nullptr,
                                     {},
                                     static_cast<int>(eam.types.size()),
                                     eam.radial.intervals - 1,
                                     eam.radial.per_step,
                                     square(eam.cutoff)};
  const EmbeddingSplines embedding{embedding_.data(),       types_.data(),
                                   eam.embedding.intervals, eam.group,
                                   eam.embedding.per_step,  eam.largest_density};
  const EamPairs pairs{near, groups, radial, pairs_.data()};
  embedded_.reserve(near.atoms.count + near.atoms.remotes);
  Route& route = neighborhood.route_to_remotes();
  system_.timer.time(stream, "analysis", [&] {
    for_each(stream, near.atoms.count, EmbedAtoms{pairs, embedding, embedded_.data()});
    travel(stream, route, Route::Direction::to_remotes,
           StoreOrderField<Embedded>{embedded_.data(), near.atoms.store_index});
    launch_threads(stream, near.atoms.count, SumPairs{pairs, embedded_.data(), sums_.cleared()});
  });
  return sums_.total_interaction();
}

}  // namespace tessera
