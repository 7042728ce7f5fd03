// No pair can be missing from a list until some atom has moved half the skin. In a large system a
// few fast atoms do so long before a pair is missed, so a search around them saves rebuilds.
#pragma once

#include "lib/atoms/system.h"

namespace tessera {

// Whether the search is worth its cost, given the present atom count and kind of list.
bool checking_fast_atoms_pays(const System& system);

// For one rank, between the refresh of the owned atoms and that of the ghosts. The second refresh
// then interrupts if a pair within the cutoff has closed by more than the skin, an atom is more
// than half the skin outside the box, or too many atoms are fast.
void check_fast_atoms(Stream& stream, const System& system);

}  // namespace tessera
