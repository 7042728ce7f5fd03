#include "src/styles/fix/shake_gpu.h"

#include <algorithm>

#include "atom.h"
#include "fix_rattle.h"
#include "lib/constraints/rattle.h"
#include "memory.h"

namespace tessera {

template <class Cpu, class Action>
StepAction& ConstraintFix<Cpu, Action>::send_state() {
  this->action().configure(
      {this->time_step(), this->tolerance, this->max_iter, this->thermo_virial != 0});
  update_topology();
  return this->action();
}

template <class Cpu, class Action>
void ConstraintFix<Cpu, Action>::update_topology() {
  this->action().update_clusters([&](int first_atom) { return read_clusters(first_atom); }, types_);
}

template <class Cpu, class Action>
Request ConstraintFix<Cpu, Action>::start_tallies(int eflag, int vflag) {
  // Only a minimization's restraints have an energy. LAMMPS adds up any array that is left over,
  // also for atoms that have arrived since it was cleared.
  this->memory->destroy(this->eatom);
  this->maxeatom = 0;
  return FixOnDevice<Cpu, Action>::start_tallies(eflag, vflag);
}

template <class Cpu, class Action>
void ConstraintFix<Cpu, Action>::end_step(LAMMPS_NS::bigint step) {
  if (step == this->next_output) this->stats();
}

template <class Cpu, class Action>
int ConstraintFix<Cpu, Action>::type_of(int atom_index) {
  const auto shape = static_cast<ClusterShape>(this->shake_flag[atom_index]);
  const int* constraint = this->shake_type[atom_index];
  std::array<double, 3> lengths{};
  for (int k = 0; k < members_of(shape) - 1; ++k) lengths[k] = this->bond_distance[constraint[k]];
  if (shape == ClusterShape::triangle) lengths[2] = this->angle_distance[constraint[2]];
  const auto [known, is_new] =
      type_numbers_.try_emplace({shape, lengths}, static_cast<int>(types_.size()));
  if (is_new) types_.push_back({shape, {lengths[0], lengths[1], lengths[2]}});
  return known->second;
}

// So that the lanes of a warp take the same path, clusters are in order of shape, and the copies
// that seldom act come last.
template <class Cpu, class Action>
HostTopology ConstraintFix<Cpu, Action>::read_clusters(int first_atom) {
  constexpr int shapes = 4;
  std::array<std::vector<int>, shapes + 1> holders;
  const bool copies = this->action().clusters_may_split();
  for (int i = first_atom; i < this->atom->nlocal; ++i) {
    if (this->shake_flag[i] == 0) continue;
    if (this->shake_atom[i][0] == this->atom->tag[i]) {
      holders[this->shake_flag[i] - 1].push_back(i);
    } else if (copies) {
      holders[shapes].push_back(i);
    }
  }
  HostTopology clusters;
  for (const std::vector<int>& batch : holders) {
    for (const int i : batch) {
      std::copy_n(this->shake_atom[i], members_of(static_cast<ClusterShape>(this->shake_flag[i])),
                  clusters.ids.emplace_back().id);
      clusters.holdings.push_back({i, type_of(i)});
    }
  }
  return clusters;
}

template class ConstraintFix<LAMMPS_NS::FixShake, Shake>;
template class ConstraintFix<LAMMPS_NS::FixRattle, Rattle>;

}  // namespace tessera
