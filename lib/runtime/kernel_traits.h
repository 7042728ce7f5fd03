#pragma once

#include <type_traits>

namespace tessera {

inline constexpr int warp_size = 32;

template <class Kernel, class = void>
inline constexpr bool uses_shared_memory = false;
template <class Kernel>
inline constexpr bool uses_shared_memory<Kernel, std::void_t<typename Kernel::Shared>> = true;

// A kernel caps its registers by naming how many of its blocks must fit on a multiprocessor.
template <class Kernel, class = void>
inline constexpr int resident_blocks_of = 1;
template <class Kernel>
inline constexpr int resident_blocks_of<Kernel, std::void_t<decltype(Kernel::resident_blocks)>> =
    Kernel::resident_blocks;

}  // namespace tessera
