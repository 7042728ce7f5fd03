// An atom's random numbers, for kernels.
#pragma once

#include "lib/atoms/atom_store.h"
#include "lib/baths/noise_source.h"
#include "lib/runtime/kernel.h"
#include "lib/runtime/random.h"

namespace tessera {

// A step has two independent draws, 0 and 1.
TESSERA_DEVICE RandomWords atom_words(const NoiseSource& source, const AtomStore::View& atoms,
                                      int atom, std::int64_t step, int draw = 0) {
  const int id = load(atoms.id + atom);
  // An atom without an ID is identified by its rank and its host index.
  return philox({static_cast<std::uint32_t>(id != 0 ? id : load(atoms.host_index + atom)),
                 static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(step >> 32),
                 static_cast<std::uint32_t>((id != 0 ? 0 : 2 * source.rank) + draw)},
                source.seed, source.stream);
}

// Each component is uniform in (-1/2, 1/2).
TESSERA_DEVICE Vec3d uniform_vector(RandomWords words) {
  return {centred_uniform(words.a), centred_uniform(words.b), centred_uniform(words.c)};
}

// Two normal deviates, as x and y (Box and Muller, 1958). Floats are enough for noise, and on most
// GPUs these functions would cost more in double than the rest of the step.
TESSERA_DEVICE Vec3f normal_pair(std::uint32_t for_radius, std::uint32_t for_angle) {
  const float radius = std::sqrt(-2 * std::log((static_cast<float>(for_radius) + 0.5F) * 0x1p-32F));
  const float angle =
      static_cast<float>(static_cast<std::int32_t>(for_angle)) * static_cast<float>(pi * 0x1p-31);
#ifdef __CUDACC__
  // These are accurate within half a turn of zero, and need no stack.
  return {radius * __cosf(angle), radius * __sinf(angle), 0};
#else
  return {radius * std::cos(angle), radius * std::sin(angle), 0};
#endif
}

// Each component is a normal deviate.
TESSERA_DEVICE Vec3d normal_vector(RandomWords words) {
  const Vec3f pair = normal_pair(words.a, words.b);
  return {pair.x, pair.y, normal_pair(words.c, words.d).x};
}

// Without its z in two dimensions.
TESSERA_DEVICE Vec3d within_dimensions(const Box& box, Vec3d vector) {
  return {vector.x, vector.y, box.dimension == 3 ? vector.z : 0};
}

}  // namespace tessera
