#include <list>
#include <mutex>

#include "atom.h"
#include "compute_group_group.h"
#include "force.h"
#include "kspace.h"
#include "lib/analysis/group_pairs.h"
#include "lib/analysis/neighborhood.h"
#include "src/core/device_compute.h"
#include "src/core/errors.h"
#include "src/core/group_interactions.h"
#include "src/core/neighbor_settings.h"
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

// Compute group/group is defined by the pair style's single(), which for many styles is not quite
// their compute(). So the device finds the pairs, which is the CPU's whole cost, and the host's
// threads call single() on them. EAM, whose single() depends on the CPU's lists, sums its own.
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
  using Total = GroupInteraction;

  bool finds_pairs() const {
    return context_ && members_of_group_group(*this).has_pair_part != 0 &&
           finds_group_pairs_on_device(*lmp);
  }

  Total sum_over_pairs() {
    const NeighborView near =
        context_->find_neighbors(query_of_usual_list(*lmp, force->pair->cutforce));
    const GroupGroupMembers members = members_of_group_group(*this);
    const GroupPairs::Groups groups{groupbit, members.other_group,
                                    static_cast<GroupPairs::Molecules>(members.molecules)};
    auto parts = sub_styles(*force->pair);
    if (parts.empty()) parts.push_back({force->pair, force->pair_style});
    Total total{};
    std::list<Override<bool>> left_out;
    for (const auto& part : parts) {
      auto* embedding = dynamic_cast<EmbeddingGroups*>(part.style);
      if (embedding == nullptr) continue;
      total += embedding->interaction(near, groups) * part.factor();
      left_out.emplace_back(embedding->left_out_of_single, true);
    }
    if (left_out.size() < parts.size()) total += sum_by_single(near, groups);
    return total;
  }

  Total sum_by_single(const NeighborView& near, GroupPairs::Groups groups) {
    System& system = context_->system;
    std::vector<double> charges;
    if (atom->q != nullptr && near.atoms.remotes > 0) {
      charges.assign(atom->q, atom->q + atom->nlocal);
      charges.resize(charges.size() + near.atoms.remotes);
      system.stream.copy_and_wait(&charges[atom->nlocal], near.atoms.charge + atom->nlocal,
                                  near.atoms.remotes * sizeof(double));
    }
    const Override<double*> with_remotes(atom->q, charges.empty() ? atom->q : charges.data());

    if (!pairs_) pairs_.emplace(system);
    Total total{};
    pairs_->find(near, groups,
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
        total += part;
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
