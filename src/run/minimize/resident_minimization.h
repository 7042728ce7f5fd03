#pragma once

#include "lib/minimize/descent.h"
#include "src/run/resident_run.h"

namespace LAMMPS_NS {
class FixMinimize;
}

namespace tessera {

// The host's side of a resident minimization. Each evaluation of the forces is a resident step that
// has no integrator and reports, so lists, ranks, open faces and host fixes work as in dynamics.
// Several evaluations may share one step of LAMMPS's clock.
class ResidentMinimization final : public ResidentRun {
 public:
  ResidentMinimization(LAMMPS_NS::LAMMPS* lmp, Context& context, Descent::Method method);

  // Has the atoms on the device while `iterate` runs, and then gives them back with their ghosts.
  // `storage` holds the line's vectors while LAMMPS rearranges the atoms.
  void run(LAMMPS_NS::FixMinimize& storage, const std::function<void()>& iterate);

  Descent& descent() { return descent_; }
  // The atoms that follow the box, or 0 if it does not relax.
  int dilated_group() const { return dilated_group_; }
  template <class Move>
  void move(const Move& move) {
    descent_.move(move);
    atoms_.step_queued();
  }
  // Leaves the descent's sums, and all that the energy's computes read.
  void evaluate(int eflag, int vflag);
  // If any is due. The last evaluation must have been on this step.
  void write_output();

 private:
  void rebuild_on_host(std::int64_t step) override;

  Descent descent_;
  LAMMPS_NS::FixMinimize* storage_ = nullptr;
  int dilated_group_ = 0;
  Access of_energy_, of_output_;
};

}  // namespace tessera
