// Packs and unpacks what travels on a route, one thread an entry. A field is a struct with
//
//   using Value = ...;
//   Value read(int host) const;
//   void write(int host, const Value&) const;
//
// Several ranks may hold copies of one atom, so on the way to the owners write() adds atomically.
#pragma once

#include "lib/atoms/route.h"
#include "lib/runtime/kernel.h"

namespace tessera {

template <class Field>
struct PackRoute {
  Field field;
  const int* atoms;
  typename Field::Value* values;

  TESSERA_DEVICE void operator()(int entry) const {
    values[entry] = field.read(load(atoms + entry));
  }
};

template <class Field>
struct UnpackRoute {
  Field field;
  const int* atoms;
  const typename Field::Value* values;

  TESSERA_DEVICE void operator()(int entry) const {
    field.write(load(atoms + entry), load(values + entry));
  }
};

template <class Field>
void Route::post(Stream& stream, Direction direction, const Field& field) {
  const bool out = direction == Direction::to_remotes;
  auto* values = transfer_.outgoing<typename Field::Value>(out ? shares_ : reversed(shares_));
  for_each(stream, out ? owned_count_ : remote_count_,
           PackRoute<Field>{field, out ? owned() : remotes(), values});
  transfer_.post(stream);
}

template <class Field>
void Route::receive(Stream& stream, Direction direction, const Field& field) {
  const bool out = direction == Direction::to_remotes;
  const auto* values = transfer_.receive<typename Field::Value>(stream);
  for_each(stream, out ? remote_count_ : owned_count_,
           UnpackRoute<Field>{field, out ? remotes() : owned(), values});
}

// The field that adds per-atom sums, of any struct of doubles, to those on the owning rank.
template <class Sums>
struct TallyField {
  using Value = Words<double, sizeof(Sums) / sizeof(double)>;

  Sums* sums;
  const int* store_index;  // null if they are in host order

  TESSERA_DEVICE Sums* of(int host) const {
    return sums + (store_index != nullptr ? store_index[host] : host);
  }
  TESSERA_DEVICE Value read(int host) const { return bit_cast<Value>(*of(host)); }
  TESSERA_DEVICE void write(int host, const Value& value) const {
    auto* total = reinterpret_cast<double*>(of(host));
    for (const double part : value.word) atomic_add(total++, part);
  }
};

// Posts and receives a field. Blocks, unless the route is empty, as it is on one rank.
template <class Field>
void travel(Stream& stream, Route& route, Route::Direction direction, const Field& field) {
  if (route.shares().empty()) return;
  route.post(stream, direction, field);
  route.receive(stream, direction, field);
}

}  // namespace tessera
