// Finds the atoms that other ranks need. One thread takes one atom, and tests it against each peer.
#include "lib/atoms/halo.h"

#include "lib/atoms/route_kernels.h"
#include "lib/atoms/wrap.h"

namespace tessera {
namespace {

// A sender looks a little farther than the receiver, whatever the rounding.
constexpr double sender_slack = 1 + 1e-7;

struct WrapAndBound {
  AtomStore::View atoms;
  Ranges ranges;
  Region subdomain;
  int* overshoot;  // the bits of six floats: below each axis, then above
  Interrupt* interrupt;

  TESSERA_DEVICE void note(int face, double distance) const {
    if (!(distance > 0)) return;
    const int rounded_up = bit_cast<int>(static_cast<float>(distance)) + 1;
    if (rounded_up > overshoot[face]) atomic_max(overshoot + face, rounded_up);
  }

  TESSERA_DEVICE void operator()(int atom) const {
    Vec3d position = atoms.position[atom];
    Vec3d at = atoms.box->fractional(position);
    if (!check_in_reach(atoms, ranges, atom, at, interrupt)) return;
    // The host wraps atoms as they migrate. Only one that is whole boxes away cannot wait for that.
    const Vec3i far = (at - subdomain.centre()).as<int>() * atoms.box->periodic;
    wrap(atoms, atom, far, position);
    at -= far.as<double>();
    for (int axis = 0; axis < 3; ++axis) {
      note(axis, subdomain.lo[axis] - at[axis]);
      note(3 + axis, at[axis] - subdomain.hi[axis]);
    }
  }
};

// Whether any image of `at` is within `margin` of the region. Also gives the highest such shift.
TESSERA_HOST_DEVICE bool comes_near(const Box& box, const Region& region, Vec3d margin, Vec3d at,
                                    Vec3i& last_shift) {
  for (int axis = 0; axis < box.dimension; ++axis) {
    const bool near =
        at[axis] >= region.lo[axis] - margin[axis] && at[axis] <= region.hi[axis] + margin[axis];
    if (box.periodic[axis] == 0 && !near) return false;
  }
  const ImageRange images(box.periodic, region, min(margin, Vec3d{2, 2, 2}), at);
  last_shift = images.last;
  return !images.empty();
}

// Runs twice: to count, and then with each counter at the start of its peer's part of the list.
struct OfferAtoms {
  static constexpr int block_size = 128;

  AtomStore::View atoms;
  const Halo::Peer* peers;
  int peer_count;
  Shell shell;
  Vec3d pair_margin, bonded_margin;
  int* counters;
  int* list;

  TESSERA_DEVICE bool wanted_by(const Halo::Peer& peer, Vec3d at) const {
    const Box& box = *atoms.box;
    Vec3i shift{};
    if (bonded_margin.x > 0 && comes_near(box, peer.region, bonded_margin, at, shift)) return true;
    return shell != Shell::none && comes_near(box, peer.region, pair_margin, at, shift) &&
           (shell == Shell::full || remote_in_half_shell(-peer.side, shift));
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool valid = atom < atoms.count;
    const Vec3d at = valid ? atoms.box->fractional(atoms.position[atom]) : Vec3d{};
    for (int peer = 0; peer < peer_count; ++peer) {
      const bool wanted = valid && wanted_by(peers[peer], at);
      if (thread.ballot(wanted) == 0) continue;
      const int entry = claim(thread, counters + peer, wanted ? 1 : 0);
      if (wanted && list != nullptr) list[entry] = atoms.host_index[atom];
    }
  }
};

struct ListRemotes {
  AtomStore::View atoms;
  const Halo::Peer* peers;
  int peer_count;
  int* list;
  Vec3i* sides;

  TESSERA_DEVICE void operator()(int remote) const {
    int peer = peer_count - 1;
    while (peers[peer].first_remote > remote) --peer;
    list[remote] = atoms.count + remote;
    atoms.place(list[remote], list[remote]);
    sides[remote] = peers[peer].side;
  }
};

template <class Real>
struct PositionField {
  using Value = Vec3d;

  AtomStore::View atoms;
  Vec4<Real>* force;

  TESSERA_DEVICE Value read(int host) const {
    return atoms.position[load(atoms.store_index + host)];
  }
  TESSERA_DEVICE void write(int remote, Vec3d position) const {
    atoms.position[remote] = position;
    force[remote] = {};
  }
};

template <class Real>
struct ForceField {
  using Value = Vec3<Real>;

  AtomStore::View atoms;
  Vec4<Real>* force;

  TESSERA_DEVICE Value read(int remote) const { return force[remote].xyz; }
  TESSERA_DEVICE void write(int host, Value value) const {
    atomic_add(force + load(atoms.store_index + host), value);
  }
};

template <template <class> class Field, class Function>
void with_field(const AtomStore& atoms, Function function) {
  with_real(atoms.precision(), [&](auto zero) {
    using Real = decltype(zero);
    function(Field<Real>{atoms.view(), atoms.force<Real>()});
  });
}

// Subdomains do not overlap, so they lie apart along some axis, unless one is empty.
Vec3i side_of(const Region& other, const Region& own, bool higher_rank) {
  Vec3i side{};
  for (int axis = 0; axis < 3; ++axis) {
    side.set(axis, int{other.lo[axis] >= own.hi[axis]} - int{other.hi[axis] <= own.lo[axis]});
  }
  return side != Vec3i{} ? side : Vec3i{higher_rank ? 1 : -1, 0, 0};
}

}  // namespace

Halo::Halo(Device& device, Communicator& ranks, AtomStore& atoms)
    : ranks_(ranks),
      atoms_(atoms),
      claims_(ranks.count()),
      counters_(device, "halo lists"),
      peers_(device, "halo lists"),
      sides_(device, "halo lists"),
      remote_uses_(device, "halo lists"),
      sorter_(device, "halo lists"),
      all_(device, ranks),
      positions_(device, ranks),
      forces_(device, ranks),
      constraints_(device, ranks) {}

Region Halo::wrap_and_bound(Stream& stream, const Ranges& ranges, Interrupt* interrupt) {
  constexpr int faces = 6;
  const Region& subdomain = home_.subdomain;
  counters_.reserve(faces);
  counters_.zero(stream, faces);
  for_each(stream, atoms_.count(),
           WrapAndBound{atoms_.view(), ranges, subdomain, counters_.data(), interrupt});
  const std::vector<int> bits = counters_.download(stream, faces);
  const auto overshoot = [&](int first) {
    return Vec3d{bit_cast<float>(bits[first]), bit_cast<float>(bits[first + 1]),
                 bit_cast<float>(bits[first + 2])};
  };
  return {subdomain.lo - overshoot(0), subdomain.hi + overshoot(3)};
}

// Two ranks must come to the same answer, so both do the same arithmetic.
std::vector<int> Halo::neighbours(double width) const {
  const Box& box = atoms_.host_box();
  const Vec3d margin = box.fractional_margin(width * sender_slack * sender_slack);
  const int me = ranks_.me();
  std::vector<int> near;
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    if (rank == me || claims_[rank].atoms == 0 || claims_[me].atoms == 0) continue;
    const Region& first = claims_[min(rank, me)].occupied;
    const Region& second = claims_[max(rank, me)].occupied;
    Vec3i shift{};
    if (comes_near(box, {first.lo - second.hi, first.hi - second.lo}, margin, {}, shift)) {
      near.push_back(rank);
    }
  }
  return near;
}

void Halo::gather_remotes(Stream& stream, const Ranges& ranges, Shell shell, Interrupt* interrupt) {
  claims_ = ranks_.gather(
      Claim{home_.subdomain, wrap_and_bound(stream, ranges, interrupt), atoms_.count()});

  Shares shares;
  std::vector<Peer> peers;
  for (const int rank : neighbours(max(ranges.reach(), home_.bonded_reach))) {
    const Claim& claim = claims_[rank];
    shares.push_back({rank, 0, 0});
    peers.push_back(
        {claim.occupied, side_of(claim.subdomain, home_.subdomain, rank > ranks_.me()), 0});
  }
  const auto peer_count = static_cast<int>(peers.size());
  const Box& box = atoms_.host_box();
  const auto offer = [&](int* list) {
    launch_threads(stream, atoms_.count(),
                   OfferAtoms{atoms_.view(), peers_.data(), peer_count, shell,
                              box.fractional_margin(ranges.reach() * sender_slack),
                              box.fractional_margin(home_.bonded_reach), counters_.data(), list});
  };
  peers_.upload(stream, peers);
  counters_.reserve(peer_count);
  counters_.zero(stream, peer_count);
  offer(nullptr);
  std::vector<int> counters = counters_.download(stream, peer_count);

  std::vector<Communicator::Message> sends, receives;
  for (int peer = 0; peer < peer_count; ++peer) {
    Share& share = shares[peer];
    share.sent = counters[peer];
    sends.push_back({share.peer, &share.sent, sizeof(int)});
    receives.push_back({share.peer, &share.received, sizeof(int)});
  }
  ranks_.exchange(sends, receives);

  for (int peer = 0, sent = 0, received = 0; peer < peer_count; ++peer) {
    counters[peer] = std::exchange(sent, sent + shares[peer].sent);
    peers[peer].first_remote = std::exchange(received, received + shares[peer].received);
  }
  all_.plan(shares);
  const int remotes = all_.remote_count();
  atoms_.resize(stream, atoms_.count(), remotes);
  sides_.reserve(remotes);
  remote_uses_.reserve(remotes);
  peers_.upload(stream, peers);
  counters_.upload(stream, counters);
  offer(all_.owned());
  for_each(stream, remotes,
           ListRemotes{atoms_.view(), peers_.data(), peer_count, all_.remotes(), sides_.data()});
  remote_uses_.zero(stream, remotes);
  send_remotes(stream);
}

void Halo::send_remotes(Stream& stream) {
  edits_sent_ = atoms_.edits();
  if (all_.shares().empty()) return;
  const FieldSet fields = atoms_.kept(field::halo);
  Transfer& transfer = all_.transfer();
  atoms_.pack(stream, fields, {all_.owned_count(), all_.owned()},
              transfer.outgoing<std::uint32_t>(all_.shares(), atoms_.words_per_record(fields)));
  transfer.post(stream);
  atoms_.unpack(stream, fields, {all_.remote_count(), all_.remotes()},
                transfer.receive<std::uint32_t>(stream));
}

void Halo::update_properties(Stream& stream) {
  if (edits_sent_ != atoms_.edits()) send_remotes(stream);
}

void Halo::choose_routes(Stream& stream, bool pairs_push_remotes) {
  Transfer& transfer = all_.transfer();
  stream.copy(transfer.outgoing<unsigned>(reversed(all_.shares())), remote_uses_.data(),
              all_.remote_count() * sizeof(unsigned));
  transfer.post(stream);
  const Route::Marks marks{transfer.receive<unsigned>(stream), remote_uses_.data()};

  const unsigned possible = home_.bonded_reach > 0 ? ~0U : remote_use::pairs;
  const unsigned pushed = remote_use::bonded | (pairs_push_remotes ? remote_use::pairs : 0);
  positions_.select(stream, all_, marks, possible, sorter_);
  forces_.select(stream, all_, marks, pushed & possible, sorter_);
  constraints_.select(stream, all_, marks, remote_use::constraints & possible, sorter_);
}

void Halo::post_positions(Stream& stream) {
  with_field<PositionField>(
      atoms_, [&](auto field) { positions_.post(stream, Route::Direction::to_remotes, field); });
}

void Halo::receive_positions(Stream& stream) {
  with_field<PositionField>(
      atoms_, [&](auto field) { positions_.receive(stream, Route::Direction::to_remotes, field); });
}

void Halo::post_forces(Stream& stream) {
  with_field<ForceField>(
      atoms_, [&](auto field) { forces_.post(stream, Route::Direction::to_owners, field); });
}

void Halo::receive_forces(Stream& stream) {
  with_field<ForceField>(
      atoms_, [&](auto field) { forces_.receive(stream, Route::Direction::to_owners, field); });
}

}  // namespace tessera
