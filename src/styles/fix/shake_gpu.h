#pragma once

#include <array>
#include <map>

#include "fix_shake.h"
#include "lib/constraints/shake.h"
#include "src/lammps/version.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {

// Fix shake and rattle. The CPU class finds the clusters, and corrects the coordinates in set-up.
// This class lists the clusters for the device, with a type for each distinct shape and set of
// lengths.
template <class Cpu, class Action>
class ConstraintFix : public FixOnDevice<Cpu, Action> {
 public:
  using FixOnDevice<Cpu, Action>::FixOnDevice;

  std::string obstacle() const override { return stores_forces(*this) ? "store yes" : ""; }
  StepAction& send_state() override;
  void update_topology() override;
  Request start_tallies(int eflag, int vflag) override;
  void add_sums(Request request, const Sums<double>& sums) override;
  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override;
  void min_post_force(int vflag) override;
  Access access_on(LAMMPS_NS::bigint step) const override {
    return step == this->next_output ? Access::with_ghosts() : Access{};
  }
  void end_step(LAMMPS_NS::bigint step) override;

 private:
  void print_restraint_statistics();
  int type_of(int atom_index);
  HostTopology read_clusters(int first_atom);

  std::vector<ClusterType> types_;
  std::map<std::pair<ClusterShape, std::array<double, 3>>, int> type_numbers_;
};

using ShakeGPU = ConstraintFix<LAMMPS_NS::FixShake, Shake>;

}  // namespace tessera
