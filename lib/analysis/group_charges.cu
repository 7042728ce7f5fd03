// One thread takes one atom.
#include "lib/analysis/group_charges.h"

#include "lib/force/add_sums.h"

namespace tessera {
namespace {

struct SelectCharges {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  int first_group, second_group;
  double* selected;
  Accumulator* moments;  // the eight values are those of the first group, then of the second

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count) {
      const int groups = atoms.groups[atom];
      const double a = (groups & first_group) == first_group ? atoms.charge[atom] : 0;
      const double b = (groups & second_group) == second_group ? atoms.charge[atom] : 0;
      selected[atom] = a;
      selected[std::int64_t{atoms.count} + atom] = b;
      const double z = atoms.position[atom].z;
      sums = {a * a, a, {a * z, a * z * z, b * b, b, b * z, b * z * z}};
    }
    add_sums(thread, moments, sums);
  }
};

}  // namespace

void GroupCharges::select(const AtomStore& store, int first_group, int second_group) {
  store_ = &store;
  distinct_groups_ = first_group == second_group ? 1 : 2;
  charges_.reserve(std::size_t{2} * store.count());
  launch_threads(
      system_.stream, store.count(),
      SelectCharges{store.view(), first_group, second_group, charges_.data(), sums_.cleared()});
  const auto [squares, net, rest] = sums_.total();
  moments_[0] = {squares, net, rest.xx, rest.yy};
  moments_[1] = {rest.zz, rest.xy, rest.xz, rest.yz};
}

AtomStore::View GroupCharges::of_group(int index) const {
  AtomStore::View atoms = store_->view();
  atoms.charge = charges_.data() + std::int64_t{index} * atoms.count;
  return atoms;
}

GroupInteraction GroupCharges::corrected(GroupInteraction interaction,
                                         const SumSettings& sum) const {
  if (!sum.z_force) interaction.force.z = 0;
  if (!sum.slab_correction) return interaction;
  const auto& [a, b] = moments_;
  const Box& box = store_->host_box();
  const double strength = 2 * pi * sum.coulomb_constant / sum.cell_volume(box);
  const double background = a.net * b.net * square(box.cell.zz * sum.slab_factor) / 12;
  interaction.energy +=
      strength * (a.dipole * b.dipole - (a.net * b.second + b.net * a.second) / 2 - background);
  interaction.force.z += 2 * strength * (b.net * a.dipole - a.net * b.dipole);
  return interaction;
}

}  // namespace tessera
