#pragma once

#include "atoms/route_kernels.h"
#include "atoms/system.h"

namespace tessera {

template <class T>
struct StoreOrderField {
  using Value = T;

  T* values;
  const int* store_index;

  TESSERA_DEVICE T read(int host) const { return values[store_index[host]]; }
  TESSERA_DEVICE void write(int guest, const T& value) const { values[guest] = value; }
};

// Copies the owners' values to the guests that a half list may hold. Blocks on several ranks.
template <class T>
void send_to_guests(Stream& stream, System& system, T* in_store_order) {
  travel(stream, system.halo.force_route(), Route::Direction::to_guests,
         StoreOrderField<T>{in_store_order, system.atoms.view().store_index});
}

}  // namespace tessera
