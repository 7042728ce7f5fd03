// One thread translates one group to the store's order.
#include "bonded/topology.h"

#include "runtime/kernel.h"

namespace tessera {
namespace {

struct FollowAtoms {
  AtomStore::View atoms;
  const Members* host_members;
  const Placement* host_placements;
  Topology::View topology;

  TESSERA_DEVICE void operator()(int index) const {
    const Members host = load(host_members + index);
    const Placement original = load(host_placements + index);
    const Vec3i first_wraps = load(atoms.wraps + host.atom[0]);
    Members members{{load(atoms.store_index + host.atom[0])}};
    Placement placement = Placement::of_type(original.type());
#pragma unroll
    for (int k = 1; k < max_members; ++k) {
      members.atom[k] = load(atoms.store_index + host.atom[k]);
      placement.set_shift(k, original.shift(k) + load(atoms.wraps + host.atom[k]) - first_wraps);
    }
    topology.members[index] = members;
    topology.placements[index] = placement;
  }
};

}  // namespace

Topology::Topology(System& system, const char* name)
    : system_(system),
      host_members_(system.device, name),
      members_(system.device, name),
      host_placements_(system.device, name),
      placements_(system.device, name) {}

void Topology::load(const HostTopology& topology) {
  count_ = static_cast<int>(topology.members.size());
  host_members_.upload(system_.stream, topology.members);
  host_placements_.upload(system_.stream, topology.placements);
  members_.reserve(count_);
  placements_.reserve(count_);
  store_loads_ = system_.atoms.loads();
  rebuild(system_.stream);
}

void Topology::rebuild(Stream& stream) {
  if (view().count == 0) return;
  system_.timer.time(stream, "topology", [&] {
    for_each(
        stream, count_,
        FollowAtoms{system_.atoms.view(), host_members_.data(), host_placements_.data(), view()});
  });
}

}  // namespace tessera
