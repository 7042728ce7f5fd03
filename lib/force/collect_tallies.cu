#include "lib/force/collect_tallies.h"

#include "lib/atoms/route_kernels.h"

namespace tessera {

void collect_atom_sums(Stream& stream, System& system, AtomSums* in_store_order) {
  travel(stream, system.halo.force_route(), Route::Direction::to_owners,
         TallyField<AtomSums>{in_store_order, system.atoms.view().store_index});
}

}  // namespace tessera
