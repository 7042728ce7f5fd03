// One thread saves or restores one entry of the list, and one atom's row. For the host, one thread
// takes one atom.
#include "lib/granular/contact_memory.h"

#include <numeric>

#include "lib/runtime/kernel.h"

namespace tessera {

struct ContactMemory::Saved {
  Row* rows;
  int* partners;
  Vec4<double>* vectors;
  std::int64_t width;
};

template <class Real>
struct ContactMemory::Copies {
  State* state;
  int atoms;
  Row* rows;
  int* partners;
  View<Real> live;
  Saved saved;
};

namespace {

using Row = ContactMemory::Row;
using Saved = ContactMemory::Saved;
using State = ContactMemory::State;
constexpr const char* buffer_name = "contact history";

template <class To, class From>
TESSERA_DEVICE Vec4<To> converted(const Vec4<From>& vector) {
  return {vector.xyz.template as<To>(), static_cast<To>(vector.w)};
}

template <class Real>
struct Save {
  ContactMemory::Copies<Real> copies;

  TESSERA_DEVICE void operator()(int entry) const {
    const auto& [state, atoms, rows, partners, live, saved] = copies;
    if (state->live_leads == 0) return;
    if (entry < atoms) saved.rows[entry] = rows[entry];
    if (entry >= state->live_entries) return;
    const ContactHistory<Real> history = live.read(entry);
    saved.partners[entry] = history.touches() ? partners[entry] : 0;
    saved.vectors[entry * saved.width] = converted<double>(history.sliding);
    if (saved.width > 1)
      saved.vectors[entry * saved.width + 1] = converted<double>(history.turning);
  }
};

template <class Real>
struct Restore {
  ContactMemory::Copies<Real> copies;
  ContactList::View list;
  const int *host_index, *slot_ids;

  TESSERA_DEVICE ContactHistory<Real> find(int host, int partner) const {
    const Saved& saved = copies.saved;
    const Row row = load(saved.rows + host);
    int at = row.first;
    while (at < row.first + row.count && load(saved.partners + at) != partner) ++at;
    if (at == row.first + row.count) return {};
    const Vec4<double>* found = saved.vectors + at * saved.width;
    return {converted<Real>(load(found)),
            saved.width > 1 ? converted<Real>(load(found + 1)) : Vec4<Real>{}};
  }

  TESSERA_DEVICE void operator()(int entry) const {
    if (entry < copies.atoms) {
      const int first = load(list.starts + entry);
      copies.rows[load(host_index + entry)] = {first, load(list.starts + entry + 1) - first};
    }
    if (entry >= load(list.count)) return;
    const auto [atom, other] = load(list.entries + entry);
    const int partner = copies.partners[entry] = load(slot_ids + other.slot());
    copies.live.write(entry, find(load(host_index + atom), partner));
  }
};

// A kernel of its own, since an interrupt may cut the one before it short.
struct LetLiveLead {
  State* state;
  const int* entries;

  TESSERA_DEVICE void operator()(int /*index*/) const { *state = {1, *entries}; }
};

struct RenumberRows {
  const int* renumbering;
  const Row* from;
  Row* to;

  TESSERA_DEVICE void operator()(int host) const {
    if (renumbering[host] != Migration::gone) to[renumbering[host]] = from[host];
  }
};

// Without an output, it leaves each atom's count in `places`.
struct PickContacts {
  Saved saved;
  const int* hosts;
  int* places;
  int* partners;
  Vec4<double>* vectors;

  TESSERA_DEVICE void operator()(int pick) const {
    const Row row = saved.rows[hosts[pick]];
    int place = partners != nullptr ? places[pick] : 0;
    for (int at = row.first; at < row.first + row.count; ++at) {
      if (saved.partners[at] == 0) continue;
      if (partners != nullptr) {
        partners[place] = saved.partners[at];
        for (int k = 0; k < saved.width; ++k)
          vectors[place * saved.width + k] = saved.vectors[at * saved.width + k];
      }
      ++place;
    }
    places[pick] = place;
  }
};

template <class T>
void put(Stream& stream, const std::vector<T>& values, T* to) {
  stream.copy_and_wait(to, values.data(), values.size() * sizeof(T));
}

}  // namespace

ContactMemory::ContactMemory(System& system)
    : system_(system),
      precision_(system.precision),
      state_(system.device, buffer_name),
      live_rows_(system.device, buffer_name),
      saved_rows_(system.device, buffer_name),
      live_partners_(system.device, buffer_name),
      saved_partners_(system.device, buffer_name),
      live_(system.device, buffer_name, precision_),
      saved_(system.device, buffer_name),
      picks_(system.device, buffer_name),
      picked_partners_(system.device, buffer_name),
      picked_(system.device, buffer_name) {
  state_.upload(system.stream, {State{}});
}

Saved ContactMemory::saved() const {
  return {saved_rows_.data(), saved_partners_.data(), saved_.data(), vectors_};
}

template <class Real>
ContactMemory::Copies<Real> ContactMemory::copies() const {
  return {state_.data(), atoms_, live_rows_.data(), live_partners_.data(), view<Real>(), saved()};
}

void ContactMemory::load(int vectors, const ContactRows& rows) {
  state_.upload(system_.stream, {State{}});
  vectors_ = vectors;
  saved_end_ = 0;
  append(0, rows);
}

void ContactMemory::follow_migration(const ContactRows& arrivals) {
  Stream& stream = system_.stream;
  const Migration& migration = system_.migration;
  retire_live();
  live_rows_.reserve(atoms_);
  for_each(stream, atoms_,
           RenumberRows{migration.renumbering(), saved_rows_.data(), live_rows_.data()});
  stream.copy(saved_rows_.data(), live_rows_.data(), migration.stayers() * sizeof(Row));
  append(migration.stayers(), arrivals);
}

void ContactMemory::retire_live() {
  Stream& stream = system_.stream;
  // Arrivals lie behind the list's entries until a rebuild has got through.
  if (state_.download(stream, 1)[0].live_leads != 0) saved_end_ = 0;
  saved_end_ = max<std::size_t>(saved_end_, capacity_);
  save(stream);
  stream.synchronize();
}

void ContactMemory::append(int first_atom, const ContactRows& rows) {
  Stream& stream = system_.stream;
  const std::size_t first = saved_end_;
  std::vector<Row> places;
  places.reserve(rows.counts.size());
  for (const int count : rows.counts) {
    places.push_back({static_cast<int>(saved_end_), count});
    saved_end_ += count;
  }
  atoms_ = first_atom + static_cast<int>(places.size());
  reserve_saved(saved_end_);
  put(stream, places, saved_rows_.data() + first_atom);
  put(stream, rows.partners, saved_partners_.data() + first);
  put(stream, rows.vectors, saved_.data() + first * vectors_);
}

void ContactMemory::reserve_saved(std::size_t entries) {
  saved_rows_.grow(system_.stream, atoms_);
  saved_partners_.grow(system_.stream, entries);
  saved_.grow(system_.stream, entries * vectors_);
}

void ContactMemory::reserve(const ContactList& list) {
  if (vectors_ == 0) return;
  retire_live();
  capacity_ = list.capacity();
  precision_ = system_.precision;
  reserve_saved(capacity_);
  live_rows_.reserve(atoms_);
  live_partners_.reserve(capacity_);
  live_.reserve(static_cast<std::size_t>(capacity_) * vectors_);
}

void ContactMemory::copy_to_saved(Stream& stream) {
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, capacity_, Save<Real>{copies<Real>()});
  });
}

void ContactMemory::save(Stream& stream) {
  if (vectors_ == 0) return;
  copy_to_saved(stream);
  for_each(stream, 1, Reset<State>{state_.data()});
}

void ContactMemory::restore(Stream& stream, const ContactList& list) {
  if (vectors_ == 0) return;
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, capacity_,
             Restore<Real>{copies<Real>(), list.view(), system_.atoms.view().host_index,
                           system_.slots.view().id});
  });
  for_each(stream, 1, LetLiveLead{state_.data(), list.view().count});
}

ContactRows ContactMemory::download(const std::vector<int>& hosts) {
  Stream& stream = system_.stream;
  const auto count = static_cast<int>(hosts.size());
  if (count == 0) return {};
  copy_to_saved(stream);
  picks_.reserve(2 * hosts.size());
  int* places = picks_.data() + count;
  put(stream, hosts, picks_.data());
  PickContacts pick{saved(), picks_.data(), places, nullptr, nullptr};
  for_each(stream, count, pick);
  std::vector<int> counts(count), firsts(count);
  stream.copy_and_wait(counts.data(), places, count * sizeof(int));
  std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), 0);
  const std::size_t total = firsts.back() + counts.back();
  if (total == 0) return {std::move(counts), {}, {}};

  put(stream, firsts, places);
  picked_partners_.reserve(total);
  picked_.reserve(total * vectors_);
  pick.partners = picked_partners_.data();
  pick.vectors = picked_.data();
  for_each(stream, count, pick);
  ContactRows rows{std::move(counts), picked_partners_.download(stream, total),
                   picked_.download(stream, total * vectors_)};
  // Only the small downloads of migrations are frequent.
  if (count == atoms_) {
    picked_partners_.release();
    picked_.release();
  }
  return rows;
}

}  // namespace tessera
