#pragma once

namespace tessera {

// Stands for the atom in a halt that overlapping colloids raise, since an evaluator sees no IDs.
inline constexpr int overlapping_colloids = -1;

}  // namespace tessera
