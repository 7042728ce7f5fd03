// No pair can be missing from the lists while no atom has moved half the skin. In a large system
// the first atoms pass that long before a pair is missed, so a search around those few lets the
// lists last.
#pragma once

#include "lib/atoms/system.h"

namespace tessera {

// For the lists that the system has room for at present.
bool checking_fast_atoms_pays(const System& system);

// For one rank, between the refresh of the owned atoms and that of the ghosts. The latter then
// interrupts if a pair within the cutoff has closed by more than the skin, an atom is more than
// half the skin outside the box, or too many atoms are fast.
void check_fast_atoms(Stream& stream, const System& system);

}  // namespace tessera
