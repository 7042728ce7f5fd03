#pragma once

#include "lib/snap/harmonics.h"

namespace tessera::snap {

// One atom's values in an array whose rows hold a value for each of 32 atoms.
template <class T>
struct Column {
  T* top;

  TESSERA_DEVICE T& operator[](unsigned row) const { return top[std::size_t{row} * warp_size]; }

  TESSERA_DEVICE Column from(unsigned row) const {
    T* start = &(*this)[row];
#ifdef __CUDA_ARCH__
    // nvcc would otherwise keep the terms of this address apart, and add them up for every access.
    asm("" : "+l"(start));
    __builtin_assume(__isGlobal(start));
#endif
    return {start};
  }
};

// Some rows for each block. They are used over and over, and so stay in the caches.
template <class T>
struct Rows {
  T* data;
  int count;

  TESSERA_DEVICE Column<T> of(Thread thread) const {
    return Column<T>{data + thread.lane()}.from(thread.block() * count);
  }
};

// What a neighbour adds to which density.
template <class Real>
struct alignas(2 * sizeof(Real)) Source {
  static constexpr int all_channels = -1;

  Real weight;
  int channel;
};

// What the stages of the kernel hand on to each other.
template <class Real>
struct Scratch {
  // The atom itself, and then its neighbours inside the cutoff.
  Rows<ComplexPair<Real>> places;
  Rows<Source<Real>> sources;
  Rows<int> slots;

  Rows<Complex<Real>> moments;
  // The descriptors and then a network's nodes, and the energy's slopes by those nodes.
  Rows<double> nodes, node_slopes;
  Rows<Real> slopes;                 // by the descriptors
  Rows<ComplexPair<Real>> adjoints;  // by the first two moments of each harmonic
};

}  // namespace tessera::snap
