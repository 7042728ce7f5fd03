#include "lib/neighbor/atom_list.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/neighbor/atom_list_builder.h"
#include "lib/runtime/tuning.h"

namespace tessera {
namespace {

constexpr double headroom = 1.15;

struct CheckCapacity {
  int* longest;  // of this build, then of the last finished one
  int capacity;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    longest[1] = longest[0];
    longest[0] = 0;
    if (longest[1] > capacity) raise_interrupt(interrupt, InterruptCause::overflow);
  }
};

}  // namespace

AtomList::AtomList(System& system)
    : system_(system),
      batches_(system.device, "per-atom list"),
      counts_(system.device, "per-atom list"),
      near_ghosts_(system.device, "per-atom list"),
      longest_(system.device, "per-atom list"),
      rough_(system.device, "per-atom list") {
  longest_.upload(system.stream, {0, 0});
}

void AtomList::reserve(double cutoff, int lanes, int entries) {
  cutoff_ = cutoff;
  const int atoms = system_.atoms.count();
  const double reach = cutoff + system_.slots.ranges().skin;
  const double typical = min(system_.density * system_.atoms.host_box().ball_volume(reach),
                             1.0 * system_.slots.capacity());
  // Allows for the spread of a liquid's counts, so that the list need not grow as a lattice melts.
  const double longest =
      max(typical + std::sqrt(typical), 1.0 * longest_.download(system_.stream, 2)[1]);

  in_teams_ = lanes != 1 && atoms < tuning::most_atoms_built_in_teams(system_.device.properties());
  if (lanes == 0) {
    const std::int64_t enough = tuning::list_threads(system_.device.properties());
    lanes = 1;
    while (lanes < warp_size && std::int64_t{atoms} * lanes < enough &&
           2 * lanes * tuning::min_neighbors_per_lane <= typical) {
      lanes *= 2;
    }
  }
  lane_bits_ = bits_for(lanes);
  rows_ = divide_up(max(entries, static_cast<int>(headroom * longest) + 2),
                    lanes * NeighborBatch::size);
  batches_.reserve(divide_up<std::size_t>(std::size_t{1} * atoms * lanes, warp_size) * rows_ *
                   warp_size);
  counts_.reserve(atoms);
  rough_.reserve(rough_count());
  near_ghosts_.reserve(divide_up(atoms, warp_size));
}

int AtomList::rough_count() const { return system_.slots.capacity() + SlotSearch::slots_at_once; }

void AtomList::rebuild(Stream& stream, const Exclusions& exclusions) {
  for_each(stream, rough_count(),
           MakeRoughSlots{system_.slots.view(), exclusions.view(), rough_.data()});
  const AtomStore::View atoms = system_.atoms.view();
  const ListBuild build{{atoms, system_.slots.view(), rough_.data(),
                         exclusions.view().of_any_size(), cutoff_ + system_.slots.ranges().skin},
                        view(),
                        longest_.data()};
  const auto launch_builder = [&](auto specials) {
    using Teams = BuildByTeams<specials>;
    if (in_teams_) {
      launch_threads(stream, std::int64_t{atoms.count} * Teams::team_size, Teams{build});
    } else {
      launch_threads(stream, atoms.count, BuildByThreads<specials>{build});
    }
  };
  if (atoms.specials != nullptr) {
    launch_builder(std::true_type{});
  } else {
    launch_builder(std::false_type{});
  }
  for_each(stream, 1, CheckCapacity{longest_.data(), view().capacity(), system_.interrupt.data()});
}

}  // namespace tessera
