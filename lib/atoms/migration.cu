// One thread takes one atom.

#include "atoms/migration.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "atoms/wrap.h"

namespace tessera {

namespace {

// The host decides for these, with the arithmetic by which LAMMPS tells whose atom is whose.
constexpr double face_width = 1e-9;

template <class Real>
struct FindLeavers {
  static constexpr int block_size = 128;

  AtomStore::View atoms;
  const Vec4<Real>* force;
  Region subdomain;
  Vec3d slack;
  Ranges ranges;
  int* count;
  Leaver* leavers;
  int capacity;
  Halt* halt;

  TESSERA_DEVICE bool has_left(int atom) const {
    const Vec3d at = atoms.box->fractional(atoms.position[atom]);
    if (!check_in_reach(atoms, ranges, atom, at, halt)) return false;
    for (int axis = 0; axis < 3; ++axis) {
      const bool inside = max(subdomain.lo[axis] - at[axis], at[axis] - subdomain.hi[axis]) <
                          slack[axis] - face_width;
      if (!inside && (atoms.box->periodic[axis] != 0 || !subdomain.spans(axis))) return true;
    }
    return false;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool leaves = atom < atoms.count && has_left(atom);
    if (thread.ballot(leaves) == 0) return;
    const int entry = claim(thread, count, leaves ? 1 : 0);
    if (!leaves || entry >= capacity) return;
    const int host = atoms.host_index[atom];
    leavers[entry] = {
        host,
        atom,
        {atoms.position[atom], atoms.velocity[atom], force[atom].xyz.template as<double>(),
         atoms.images[host], atoms.rotors.exist() ? atoms.rotors.get(host) : Rotor{}}};
  }
};

struct KeepNumbers {
  int* renumbering;

  TESSERA_DEVICE void operator()(int host) const { renumbering[host] = host; }
};

struct ChangeNumbers {
  const Move* moves;
  int* renumbering;

  TESSERA_DEVICE void operator()(int index) const {
    renumbering[moves[index].from] = moves[index].to;
  }
};

struct MoveInHostOrder {
  AtomStore::View atoms;
  const Move* moves;

  TESSERA_DEVICE void operator()(int index) const {
    const auto [from, to] = moves[index];
    atoms.properties[to] = atoms.properties[from];
    atoms.images[to] = atoms.images[from];
    atoms.unreported_wraps[to] = atoms.unreported_wraps[from];
    if (atoms.rotors.exist()) atoms.rotors.set(to, atoms.rotors.get(from));
    if (atoms.specials != nullptr) atoms.specials[to] = atoms.specials[from];
    atoms.store_index[to] = atoms.store_index[from];
    atoms.host_index[atoms.store_index[from]] = to;
  }
};

template <class Real>
struct MoveInStoreOrder {
  AtomStore::View atoms;
  Vec4<Real>* force;
  const Move* moves;

  TESSERA_DEVICE void operator()(int index) const {
    const auto [from, to] = moves[index];
    atoms.position[to] = atoms.position[from];
    atoms.velocity[to] = atoms.velocity[from];
    force[to] = force[from];
    atoms.place(to, atoms.host_index[from], atoms.properties_of(from));
  }
};

template <class Real>
struct SettleArrivals {
  AtomStore::View atoms;
  Vec4<Real>* force;
  const Arrival* arrivals;
  int stayers;

  TESSERA_DEVICE void operator()(int index) const {
    const Arrival& arrival = arrivals[index];
    const int atom = stayers + index;
    atoms.properties[atom] = arrival.properties;
    atoms.images[atom] = arrival.motion.image;
    atoms.unreported_wraps[atom] = {};
    if (atoms.rotors.exist()) atoms.rotors.set(atom, arrival.motion.rotor);
    atoms.position[atom] = arrival.motion.position;
    atoms.velocity[atom] = arrival.motion.velocity;
    force[atom] = {arrival.motion.force.template as<Real>(), 0};
    atoms.place(atom, atom, arrival.properties);
  }
};

struct KeepSpecials {
  static constexpr int block_size = 128;

  AtomStore::View atoms;
  int stayers;
  int* used;
  SpecialPartner* kept;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int host = thread.global_index();
    const SpecialRange old = host < stayers ? atoms.specials[host] : SpecialRange{};
    const int first = claim(thread, used, old.count);
    for (int k = 0; k < old.count; ++k) kept[first + k] = atoms.special_partners[old.first + k];
    if (host < stayers) atoms.specials[host].first = first;
  }
};

}  // namespace

std::vector<Move> fill_holes(std::vector<int> holes, int count) {
  std::sort(holes.begin(), holes.end(), std::greater<>());
  const int kept = count - static_cast<int>(holes.size());
  std::vector<int> tail(holes.size());
  std::iota(tail.begin(), tail.end(), kept);
  std::vector<Move> moves;
  for (const int hole : holes) {
    const int from = tail[--count - kept];
    if (hole < kept) {
      moves.push_back({from, hole});
    } else {
      tail[hole - kept] = from;
    }
  }
  return moves;
}

Migration::Migration(Device& device, AtomStore& atoms)
    : atoms_(atoms),
      counter_(device, "migration"),
      renumbering_(device, "migration"),
      leavers_(device, "migration"),
      arrivals_(device, "migration"),
      moves_(device, "migration"),
      spare_partners_(device, "special partners") {}

std::vector<Leaver> Migration::find_leavers(Stream& stream, const Region& subdomain, double slack,
                                            const Ranges& ranges, Halt* halt) {
  const Vec3d margin = atoms_.host_box().fractional_margin(slack);
  counter_.reserve(1);
  while (true) {
    const auto capacity = static_cast<int>(leavers_.capacity());
    counter_.zero(stream, 1);
    with_real(atoms_.precision(), [&](auto zero) {
      using Real = decltype(zero);
      launch_threads(stream, atoms_.count(),
                     FindLeavers<Real>{atoms_.view(), atoms_.force<Real>(), subdomain, margin,
                                       ranges, counter_.data(), leavers_.data(), capacity, halt});
    });
    const int count = counter_.download(stream, 1)[0];
    if (count > capacity) {
      leavers_.reserve(2 * static_cast<std::size_t>(count));
      continue;
    }
    std::vector<Leaver> leavers = leavers_.download(stream, count);
    std::sort(leavers.begin(), leavers.end(),
              [](const Leaver& a, const Leaver& b) { return a.host > b.host; });
    return leavers;
  }
}

void Migration::renumber(Stream& stream, const std::vector<int>& leavers,
                         const std::vector<Move>& moves) {
  std::vector<Move> changes = moves;
  for (const int host : leavers) changes.push_back({host, gone});
  moves_.upload(stream, changes);
  renumbering_.reserve(atoms_.count());
  for_each(stream, atoms_.count(), KeepNumbers{renumbering_.data()});
  for_each(stream, static_cast<int>(changes.size()),
           ChangeNumbers{moves_.data(), renumbering_.data()});
  for_each(stream, static_cast<int>(moves.size()), MoveInHostOrder{atoms_.view(), moves_.data()});
}

// The arrivals' partners go to the front of a new array, and the stayers' are packed behind them.
void Migration::merge_specials(Stream& stream, const SpecialLists& arriving) {
  const AtomStore::View atoms = atoms_.view();
  if (atoms.specials == nullptr) return;
  spare_partners_.reserve(arriving.partners.size() + atoms_.special_count());
  spare_partners_.upload(stream, arriving.partners);
  counter_.upload(stream, {static_cast<int>(arriving.partners.size())});
  launch_threads(stream, stayers_,
                 KeepSpecials{atoms, stayers_, counter_.data(), spare_partners_.data()});
  stream.copy_and_wait(atoms.specials + stayers_, arriving.ranges.data(),
                       arriving.ranges.size() * sizeof(SpecialRange));
  atoms_.swap_special_partners(spare_partners_, counter_.download(stream, 1)[0]);
}

void Migration::apply(Stream& stream, const std::vector<Leaver>& leavers,
                      const std::vector<Arrival>& arrivals, const SpecialLists& specials) {
  if (leavers.empty() && arrivals.empty()) return;
  ++count_;
  stayers_ = atoms_.count() - static_cast<int>(leavers.size());
  std::vector<int> host_holes, store_holes;
  for (const Leaver& leaver : leavers) {
    host_holes.push_back(leaver.host);
    store_holes.push_back(leaver.atom);
  }
  renumber(stream, host_holes, fill_holes(host_holes, atoms_.count()));

  const std::vector<Move> moves = fill_holes(store_holes, atoms_.count());
  moves_.upload(stream, moves);
  arrivals_.upload(stream, arrivals);
  const auto arrived = static_cast<int>(arrivals.size());
  with_real(atoms_.precision(), [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, static_cast<int>(moves.size()),
             MoveInStoreOrder<Real>{atoms_.view(), atoms_.force<Real>(), moves_.data()});
    atoms_.resize(stream, stayers_ + arrived, 0);
    for_each(stream, arrived,
             SettleArrivals<Real>{atoms_.view(), atoms_.force<Real>(), arrivals_.data(), stayers_});
  });
  merge_specials(stream, specials);
}

}  // namespace tessera
