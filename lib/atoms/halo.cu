// Finds the atoms that other ranks need. One thread takes one atom, and tests it against each peer.
#include "lib/atoms/halo.h"

#include <limits>

#include "lib/atoms/ghost_depth.h"
#include "lib/atoms/route_kernels.h"
#include "lib/atoms/wrap.h"
#include "lib/runtime/error.h"

namespace tessera {
namespace {

// A sender looks a little farther than the receiver, whatever the rounding.
constexpr double sender_slack = 1 + 1e-7;

// As integers, non-negative floats keep their order.
TESSERA_DEVICE void note_largest(int* largest, double value) {
  if (!(value > 0)) return;
  const int rounded_up = bit_cast<int>(static_cast<float>(value)) + 1;
  if (rounded_up > *largest) atomic_max(largest, rounded_up);
}

struct WrapAtoms {
  AtomStore::View atoms;
  Ranges ranges;
  Region subdomain;
  Interrupt* interrupt;

  // The host wraps atoms as they migrate. One that is whole boxes away cannot wait for that. With
  // leeway, one that comes back into the subdomain need not.
  TESSERA_DEVICE bool locate(int atom, Vec3d& at) const {
    const Box& box = *atoms.box;
    Vec3d position = atoms.position[atom];
    at = box.fractional(position);
    if (!check_in_reach(atoms, ranges, atom, at, interrupt)) return false;
    const Vec3i closed = ranges.leeway > 0 ? subdomain.closed_axes(box) : Vec3i{};
    const Vec3i far = (at - subdomain.centre()).as<int>() * (box.periodic - closed);
    const Vec3i crossed = far + boxes_crossed(at) * closed;
    wrap(atoms, atom, crossed, position);
    at -= crossed.as<double>();
    return true;
  }
};

struct BoundAtoms : WrapAtoms {
  int* overshoot;  // the bits of six floats: below each axis, then above

  TESSERA_DEVICE void operator()(int atom) const {
    Vec3d at{};
    if (!locate(atom, at)) return;
    for (int axis = 0; axis < 3; ++axis) {
      note_largest(overshoot + axis, subdomain.lo[axis] - at[axis]);
      note_largest(overshoot + 3 + axis, at[axis] - subdomain.hi[axis]);
    }
  }
};

struct CheckClaim : WrapAtoms {
  Region claim;
  Vec3d leeway, widest_margin;
  int* leeway_used;

  TESSERA_DEVICE void operator()(int atom) const {
    constexpr double rounding = 1e-13;
    Vec3d at{};
    if (!locate(atom, at)) return;
    bool holds = true;
    for (int axis = 0; axis < 3; ++axis) {
      const double outside = max(claim.lo[axis] - at[axis], at[axis] - claim.hi[axis]);
      holds = holds && outside <= rounding;
      if (leeway[axis] > 0 && outside > -leeway[axis])
        note_largest(leeway_used, 1 + outside / leeway[axis]);
      if (atom == 0) holds = holds && atoms.box->fractional_margin(1)[axis] <= widest_margin[axis];
    }
    if (!holds) raise_interrupt(interrupt, InterruptCause::migration);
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

struct OfferAtoms {
  static constexpr int block_size = 128;

  AtomStore::View atoms;
  const Halo::Peer* peers;
  int peer_count;
  GhostDepth depth;
  double bonded_reach;
  int* counters;
  int* list;
  Interrupt* interrupt;

  TESSERA_DEVICE bool wanted_by(const Halo::Peer& peer, int atom, Vec3d at, Vec3d margin) const {
    const auto [reach, shell] = depth.of(atom);
    const Box& box = *atoms.box;
    Vec3i shift{};
    if (bonded_reach > 0 && comes_near(box, peer.region, margin * bonded_reach, at, shift))
      return true;
    return shell != Shell::none &&
           comes_near(box, peer.region, margin * (reach * sender_slack), at, shift) &&
           (shell == Shell::full || remote_in_half_shell(-peer.side, shift));
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool valid = atom < atoms.count;
    const Vec3d at = valid ? atoms.box->fractional(atoms.position[atom]) : Vec3d{};
    const Vec3d margin = atoms.box->fractional_margin(1);
    for (int peer = 0; peer < peer_count; ++peer) {
      const bool wanted = valid && wanted_by(peers[peer], atom, at, margin);
      if (thread.ballot(wanted) == 0) continue;
      const int place = claim(thread, counters + peer, wanted ? 1 : 0);
      if (!wanted || list == nullptr) continue;
      const Halo::Span part = peers[peer].offered;
      if (place < part.length) {
        list[part.first + place] = atoms.host_index[atom];
      } else {
        raise_interrupt(interrupt, InterruptCause::migration);
      }
    }
  }
};

// An atom's record travels behind its host index.
struct SendRecords {
  const int* offered;
  const RawWord* records;
  int words;
  Mailbox outbox;

  TESSERA_DEVICE void operator()(int entry) const {
    const Mailbox::Item item = outbox[entry];
    const int host = load(offered + entry);
    item.put(host);
    for (int word = 0; host != Route::vacant && word < words; ++word)
      item.put<std::uint32_t>(records[std::int64_t{entry} * words + word], 1 + word);
  }
};

// One thread takes one word of a record.
struct TakeRecords {
  Mailbox inbox;
  RawWord* records;
  int words;

  TESSERA_DEVICE void operator()(int index) const {
    const Mailbox::Item item = inbox[index / words];
    const bool vacant = item.get<int>() == Route::vacant;
    records[index] = vacant ? 0 : item.get<std::uint32_t>(1 + index % words);
  }
};

struct ListRemotes {
  AtomStore::View atoms;
  const Halo::Peer* peers;
  Mailbox inbox;
  Vec3i* sides;
  unsigned* uses;
  int* owners_indices;

  TESSERA_DEVICE void operator()(int remote) const {
    const int host = inbox[remote].get<int>();
    const Halo::Peer* peer = peers;
    while (!peer->remotes.holds(remote)) ++peer;
    sides[remote] = select(host != Route::vacant, peer->side, {});
    uses[remote] = 0;
    owners_indices[remote] = host;
    atoms.place(atoms.count + remote, atoms.count + remote);
  }
};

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
      leeway_used_(device, "halo lists"),
      peers_(device, "halo lists"),
      route_spans_(device, "halo lists"),
      sides_(device, "halo lists"),
      remote_uses_(device, "halo lists"),
      owners_indices_(device, "halo lists"),
      records_(device, "halo messages"),
      all_(device, ranks),
      routes_{{device, ranks}, {device, ranks}, {device, ranks}} {}

Halo::Claim Halo::stake_claim(Stream& stream, Interrupt* interrupt) {
  constexpr int faces = 6;
  const Region& subdomain = home_.subdomain;
  counters_.reserve(faces + 1);
  counters_.zero(stream, faces);
  for_each(stream, atoms_.count(),
           BoundAtoms{{atoms_.view(), ranges_, subdomain, interrupt}, counters_.data()});
  stream.copy(counters_.data() + faces, &interrupt->cause, sizeof(int));
  const std::vector<int> bits = counters_.download(stream, faces + 1);

  const Box& box = atoms_.host_box();
  leeway_ = box.fractional_margin(ranges_.leeway) *
            (Vec3i{1, 1, 1} - subdomain.closed_axes(box)).as<double>();
  widest_margin_ = box.fractional_margin(most_shrinkage);
  const auto growth = [&](int first) {
    const Vec3d overshoot{bit_cast<float>(bits[first]), bit_cast<float>(bits[first + 1]),
                          bit_cast<float>(bits[first + 2])};
    return max(leeway_, overshoot + leeway_ * 0.5);
  };
  // A rank that an error has stopped would send nothing of use.
  return {subdomain,
          {subdomain.lo - growth(0), subdomain.hi + growth(3)},
          bits[faces] == 0 ? atoms_.count() : 0};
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

// The count in a fixed region varies by a few of its standard deviations, and drifts with density.
int Halo::with_room(int count) const {
  if (ranges_.leeway == 0) return count;
  return count + count / 16 + 4 * static_cast<int>(std::sqrt(count)) + warp_size;
}

std::vector<int> Halo::trade_lengths(std::vector<int> mine) {
  std::vector<int> theirs(mine.size());
  std::vector<Communicator::Message> sends, receives;
  for (std::size_t peer = 0; peer < shares_.size(); ++peer) {
    const std::size_t each = mine.size() / shares_.size();
    sends.push_back({shares_[peer].peer, &mine[peer * each], each * sizeof(int)});
    receives.push_back({shares_[peer].peer, &theirs[peer * each], each * sizeof(int)});
  }
  ranks_.exchange(sends, receives);
  return theirs;
}

void Halo::offer(Stream& stream, int* list, Interrupt* interrupt) {
  const auto peers = static_cast<int>(shares_.size());
  if (peers == 0) return;
  counters_.zero(stream, peers);
  if (list != nullptr) for_each(stream, all_.owned_count(), Vacate{list});
  launch_threads(stream, atoms_.count(),
                 OfferAtoms{atoms_.view(),
                            peers_.data(),
                            peers,
                            {atoms_, ranges_, shell_},
                            home_.bonded_reach,
                            counters_.data(),
                            list,
                            interrupt});
}

void Halo::gather_remotes(Stream& stream, const Ranges& ranges, Shell shell, Interrupt* interrupt) {
  ranges_ = ranges;
  shell_ = shell;
  claims_ = ranks_.gather(stake_claim(stream, interrupt));
  leeway_used_.send(stream, {0});

  shares_.clear();
  std::vector<Peer> peers;
  const double width = max(ranges.reach(), home_.bonded_reach);
  for (const int rank : neighbours(ranges.leeway > 0 ? width * most_shrinkage : width)) {
    const Claim& claim = claims_[rank];
    shares_.push_back({rank, 0, 0});
    peers.push_back(
        {claim.occupied, side_of(claim.subdomain, home_.subdomain, rank > ranks_.me()), {}, {}});
  }
  peers_.send(stream, peers);
  counters_.reserve(route_count * peers.size());
  offer(stream, nullptr, interrupt);
  std::vector<int> sent = counters_.download(stream, peers.size());
  for (int& length : sent) length = with_room(length);
  const std::vector<int> received = trade_lengths(sent);

  int offered = 0;
  int remotes = 0;
  for (std::size_t peer = 0; peer < peers.size(); ++peer) {
    shares_[peer] = {shares_[peer].peer, sent[peer], received[peer]};
    peers[peer].offered = {std::exchange(offered, offered + sent[peer]), sent[peer]};
    peers[peer].remotes = {std::exchange(remotes, remotes + received[peer]), received[peer]};
  }
  all_.plan(shares_);
  atoms_.resize(stream, atoms_.count(), remotes);
  planned_for_ = atoms_.membership();
  sides_.reserve(remotes);
  remote_uses_.reserve(remotes);
  owners_indices_.reserve(remotes);
  peers_.send(stream, peers);
  offer(stream, all_.owned(), interrupt);
  fetch_remotes(stream);
}

void Halo::offer_atoms(Stream& stream, Interrupt* interrupt) {
  for_each(stream, atoms_.count(),
           CheckClaim{{atoms_.view(), ranges_, home_.subdomain, interrupt},
                      occupied(),
                      leeway_,
                      widest_margin_,
                      reinterpret_cast<int*>(leeway_used_.data())});
  offer(stream, all_.owned(), interrupt);
}

void Halo::fetch_remotes(Stream& stream) {
  edits_sent_ = atoms_.edits();
  if (all_.empty()) return;
  const FieldSet fields = atoms_.kept(field::halo);
  const int words = atoms_.words_per_record(fields);
  const int sent = all_.owned_count();
  const int remotes = all_.remote_count();
  if (std::int64_t{remotes} * words > std::numeric_limits<int>::max())
    throw Error("the remote atoms of a rank are over the limit of 8 GB. Use more ranks");
  records_.reserve(static_cast<std::size_t>(max(sent, remotes)) * words);
  Transfer& transfer = all_.transfer();
  atoms_.pack(stream, fields, {sent, all_.owned()}, records_.data());
  for_each(stream, sent,
           SendRecords{all_.owned(), records_.data(), words,
                       transfer.outbox<std::uint32_t>(stream, Way::there, 1 + words)});
  const Mailbox inbox = transfer.receive(stream);
  for_each(stream, remotes * words, TakeRecords{inbox, records_.data(), words});
  for_each(stream, remotes,
           ListRemotes{atoms_.view(), peers_.data(), inbox, sides_.data(), remote_uses_.data(),
                       owners_indices_.data()});
  atoms_.unpack(stream, fields, {remotes, nullptr, atoms_.count()}, records_.data());
}

void Halo::update_properties(Stream& stream) {
  if (edits_sent_ != atoms_.edits() && planned_for_ == atoms_.membership()) fetch_remotes(stream);
}

}  // namespace tessera
