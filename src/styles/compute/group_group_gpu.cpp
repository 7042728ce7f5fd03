#include <algorithm>
#include <mutex>

#include "atom.h"
#include "comm.h"
#include "compute_group_group.h"
#include "force.h"
#include "kspace.h"
#include "lib/analysis/group_pairs.h"
#include "lib/analysis/neighborhood.h"
#include "src/core/device_compute.h"
#include "src/core/errors.h"
#include "src/core/group_interactions.h"
#include "src/core/neighbor_settings.h"
#include "src/core/perturbable_pair.h"
#include "src/core/registry.h"
#include "src/lammps/computes.h"
#include "src/lammps/hybrids.h"
#include "src/styles/compute/compute_on_device.h"

namespace tessera {
namespace {

// Gives a variable another value for its lifetime.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
  ~Override() { variable_ = old_; }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T old_;
};

// Whether its single() reads no more of an atom than the host always has.
bool reads_only_properties(const LAMMPS_NS::Pair& pair) {
  const auto subs = sub_styles(pair);
  if (subs.empty())
    return dynamic_cast<const PerturbablePair*>(&pair) != nullptr && pair.comm_forward == 0;
  return std::all_of(subs.begin(), subs.end(), [](const auto& sub) {
    return sub.scale_variable == nullptr && reads_only_properties(*sub.style);
  });
}

// Compute group/group is defined by the pair style's single(), which for many styles is not quite
// their compute(). So the device finds the pairs, which is the CPU's whole cost, and the host's
// threads call single() on them.
class GroupGroupGPU final : public ComputeOnDevice<LAMMPS_NS::ComputeGroupGroup>,
                            public DeviceSample {
 public:
  using ComputeOnDevice::ComputeOnDevice;

  // The buffers belong to the context, which init() may replace.
  void init() override {
    if (Context::find(*lmp) != context_) pairs_.reset();
    ComputeOnDevice::init();
  }

  std::optional<AtomQuantities> inputs() const override {
    const GroupGroupMembers members = members_of_group_group(*this);
    const auto* kspace = dynamic_cast<const LongRangeGroups*>(force->kspace);
    if (members.has_pair_part != 0 && !finds_pairs()) return std::nullopt;
    if (members.has_mesh_part && (kspace == nullptr || !kspace->sums_groups_on_device()))
      return std::nullopt;
    return DeviceSample::inputs();
  }

  double compute_scalar() override {
    compute_vector();
    return scalar;
  }

  void compute_vector() override {
    if (!finds_pairs()) return ComputeOnDevice::compute_vector();
    {
      const Override<int> no_pairs(members_of_group_group(*this).has_pair_part, 0);
      ComputeOnDevice::compute_vector();
    }
    const Total total = with_lammps_errors(lmp, [&] { return sum_over_pairs(); });
    scalar += total.energy;
    for (int axis = 0; axis < 3; ++axis) vector[axis] += total.force[axis];
  }

 private:
  struct Total {
    double energy;
    Vec3d force;
  };

  // Of a remote atom, only the charge is at hand.
  bool finds_pairs() const {
    const bool has_more_properties = atom->radius_flag + atom->ndvector + atom->nivector != 0;
    return context_ && members_of_group_group(*this).has_pair_part != 0 &&
           reads_only_properties(*force->pair) && (comm->nprocs == 1 || !has_more_properties);
  }

  Total sum_over_pairs() {
    System& system = context_->system;
    const NeighborView near =
        context_->find_neighbors(query_of_usual_list(*lmp, force->pair->cutforce));
    std::vector<double> charges;
    if (atom->q != nullptr && near.atoms.remotes > 0) {
      charges.assign(atom->q, atom->q + atom->nlocal);
      charges.resize(charges.size() + near.atoms.remotes);
      system.stream.copy_and_wait(&charges[atom->nlocal], near.atoms.charge + atom->nlocal,
                                  near.atoms.remotes * sizeof(double));
    }
    const Override<double*> with_remotes(atom->q, charges.empty() ? atom->q : charges.data());

    const GroupGroupMembers members = members_of_group_group(*this);
    const auto molecules = static_cast<GroupPairs::Molecules>(members.molecules);
    if (!pairs_) pairs_.emplace(system);
    Total total{};
    pairs_->find(near, {groupbit, members.other_group, molecules},
                 [&](const GroupPair* pairs, int count) { add_batch(pairs, count, total); });
    system.ranks.sum(&total.energy, sizeof(total) / sizeof(double));
    return total;
  }

  void add_batch(const GroupPair* pairs, int count, Total& total) const {
    std::mutex mutex;
    std::exception_ptr failure;
    const auto add = [&](int begin, int end) {
      try {
        const Total part = sum_of(pairs + begin, pairs + end);
        const std::lock_guard lock(mutex);
        total = {total.energy + part.energy, total.force + part.force};
      } catch (...) {
        const std::lock_guard lock(mutex);
        failure = std::current_exception();
      }
    };
    // The others write to their own members in single().
    const bool is_pure = force->pair->single_extra == 0 && sub_styles(*force->pair).empty();
    is_pure ? context_->threads.for_each_piece(count, add) : add(0, count);
    if (failure) std::rethrow_exception(failure);
  }

  Total sum_of(const GroupPair* begin, const GroupPair* end) const {
    Total total{};
    for (const GroupPair* two = begin; two != end; ++two) {
      const int type = atom->type[two->atom];
      const double distance_sq = norm_sq(two->offset);
      if (distance_sq >= force->pair->cutsq[type][two->other_type + 1]) continue;
      double force_over_distance = 0;
      const double energy =
          force->pair->single(two->atom, two->other, type, two->other_type + 1, distance_sq,
                              force->special_coul[two->bonds_apart],
                              force->special_lj[two->bonds_apart], force_over_distance);
      total.energy += two->listed_twice != 0 ? energy / 2 : energy;
      total.force -= two->offset * force_over_distance;
    }
    return total;
  }

  std::optional<GroupPairs> pairs_;
};

}  // namespace

void add_group_group(Registry& registry) { registry.compute<GroupGroupGPU>("group/group/gpu"); }

}  // namespace tessera
