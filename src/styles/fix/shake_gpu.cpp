#include "src/styles/fix/shake_gpu.h"

#include <algorithm>

#include "atom.h"
#include "fix_rattle.h"
#include "lib/constraints/rattle.h"
#include "memory.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/fix_hooks.h"
#include "src/lammps/centroid_stress.h"

namespace tessera {

template <class Cpu, class Action>
StepAction& ConstraintFix<Cpu, Action>::send_state() {
  this->action().configure({this->time_step(), this->tolerance, this->max_iter,
                            this->thermo_virial != 0,
                            minimizes(*this->lmp) ? std::optional(this->kbond) : std::nullopt});
  update_topology();
  if (any_compute(*this->lmp, reads_centroid_virials)) this->action().expect_centroid_virials();
  return this->action();
}

template <class Cpu, class Action>
void ConstraintFix<Cpu, Action>::update_topology() {
  this->action().update_clusters([&](int first_atom) { return read_clusters(first_atom); }, types_);
}

template <class Cpu, class Action>
Request ConstraintFix<Cpu, Action>::start_tallies(int eflag, int vflag) {
  if (minimizes(*this->lmp)) {
    this->ev_init(eflag, vflag);
    return {this->vflag_global != 0, (eflag & LAMMPS_NS::ENERGY_GLOBAL) != 0, this->vflag_atom != 0,
            this->eflag_atom != 0};
  }
  // Only a minimization's restraints have an energy. LAMMPS adds up any array that is left over,
  // also for atoms that have arrived since it was cleared.
  this->memory->destroy(this->eatom);
  this->maxeatom = 0;
  Request request = FixOnDevice<Cpu, Action>::start_tallies(eflag, vflag);
  request.centroid_virial = this->cvflag_atom != 0;
  return request;
}

template <class Cpu, class Action>
void ConstraintFix<Cpu, Action>::add_sums(Request request, const Sums<double>& sums) {
  if (request.energy) this->ebond = sums.energy;
  FixOnDevice<Cpu, Action>::add_sums(request, sums);
  if (request.centroid_virial) this->action().add_centroid_virials_to(this->cvatom);
}

template <class Cpu, class Action>
void ConstraintFix<Cpu, Action>::add_atom_sums(Request request, const std::vector<AtomSums>& sums) {
  add_to_atoms(request, sums, this->eatom, this->vatom);
}

template <class Cpu, class Action>
void ConstraintFix<Cpu, Action>::min_post_force(int vflag) {
  this->context().report.note(
      "the restraints of fix shake have their whole virial, and act once on a cluster across a "
      "periodic face. The CPU's have half, and may act twice");
  if (this->update->ntimestep == this->next_output) print_restraint_statistics();
  // The CPU class takes a cluster once for each side of a face, so only one member may show it.
  LAMMPS_NS::Atom& atoms = *this->atom;
  const std::vector<int> flags(this->shake_flag, this->shake_flag + atoms.nlocal);
  for (int index = 0; shake_restrains_all_images && index < atoms.nlocal; ++index) {
    const LAMMPS_NS::tagint* ids = this->shake_atom[index];
    const auto precedes = [&](int id) { return atoms.map(id) >= 0 && atoms.map(id) < index; };
    if (flags[index] != 0 &&
        std::any_of(ids, ids + members_of(static_cast<ClusterShape>(flags[index])), precedes))
      this->shake_flag[index] = 0;
  }
  const auto show_all = [&] { std::copy(flags.begin(), flags.end(), this->shake_flag); };
  try {
    Cpu::min_post_force(vflag);
  } catch (...) {
    show_all();
    throw;
  }
  show_all();
  const auto double_up = [](double* virial) { add_virial(tensor_at(virial), virial); };
  if (this->vflag_global != 0) double_up(this->virial);
  for (int index = 0; this->vflag_atom != 0 && index < this->atom->nlocal; ++index)
    double_up(this->vatom[index]);
}

// The CPU class takes them along with its forces, which are thrown away.
template <class Cpu, class Action>
void ConstraintFix<Cpu, Action>::print_restraint_statistics() {
  Vec3d* forces = as_vectors(this->atom->f);
  const std::vector<Vec3d> kept(forces, forces + this->atom->nlocal);
  const double energy = this->ebond;
  const int eflag = std::exchange(this->eflag_pre_reverse, 0);
  Cpu::min_post_force(0);
  this->eflag_pre_reverse = eflag;
  this->ebond = energy;
  std::copy(kept.begin(), kept.end(), forces);
}

template <class Cpu, class Action>
void ConstraintFix<Cpu, Action>::end_step(LAMMPS_NS::bigint step) {
  if (step == this->next_output)
    minimizes(*this->lmp) ? print_restraint_statistics() : this->stats();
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
