#include "src/core/group_interactions.h"

#include <algorithm>

#include "atom.h"
#include "comm.h"
#include "force.h"
#include "pair_hybrid_molecular.h"
#include "src/core/perturbable_pair.h"
#include "src/lammps/hybrids.h"

namespace tessera {
namespace {

bool embeds(const LAMMPS_NS::Pair& pair) {
  return dynamic_cast<const EmbeddingGroups*>(&pair) != nullptr;
}

// Whether its single() reads no more of an atom than the host always has.
bool reads_only_properties(const LAMMPS_NS::Pair& pair) {
  return dynamic_cast<const PerturbablePair*>(&pair) != nullptr && pair.comm_forward == 0;
}

}  // namespace

bool finds_group_pairs_on_device(const LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::Pair& pair = *lmp.force->pair;
  if (embeds(pair)) return true;
  const LAMMPS_NS::Atom& atom = *lmp.atom;
  // The single() of edpd reads the temperatures.
  if (atom.edpd_flag != 0) return false;
  // Of a remote atom, only the charge is at hand.
  if (lmp.comm->nprocs > 1 && atom.radius_flag + atom.ndvector + atom.nivector != 0) return false;
  // The host's dipoles are stale.
  if (atom.mu_flag != 0) return false;
  const auto subs = sub_styles(pair);
  const auto reads_molecules = [&](const std::string& name) {
    return lmp.comm->nprocs > 1 && name.rfind("coul/shield", 0) == 0;
  };
  if (subs.empty()) return !reads_molecules(lmp.force->pair_style) && reads_only_properties(pair);
  const bool by_molecule = dynamic_cast<const LAMMPS_NS::PairHybridMolecular*>(&pair) != nullptr;
  return std::all_of(subs.begin(), subs.end(), [&](const auto& sub) {
    return sub.scale_variable == nullptr && !reads_molecules(sub.name) &&
           (embeds(*sub.style) ? !by_molecule : reads_only_properties(*sub.style));
  });
}

}  // namespace tessera
