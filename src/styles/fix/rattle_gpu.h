#pragma once

#include "fix_rattle.h"
#include "lib/constraints/rattle.h"
#include "src/styles/fix/shake_gpu.h"

namespace tessera {

// Fix rattle. The CPU class lists a cluster once for each side of a periodic boundary on which a
// rank owns a part of it, and corrects all its velocities each time. The device corrects them
// once, and so this class has the host do the same.
class RattleGPU final : public ConstraintFix<LAMMPS_NS::FixRattle, Rattle> {
 public:
  using ConstraintFix::ConstraintFix;

  void init() override;
  void post_force(int vflag) override;
  void post_force_respa(int vflag, int level, int loop) override;
  void correct_velocities() override;

 private:
  template <class Correct>
  void with_each_cluster_once(Correct correct);
};

}  // namespace tessera
