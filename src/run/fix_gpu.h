#pragma once

#include "src/core/atom_sort.h"
#include "src/core/context.h"

namespace tessera {

// What `package gpu` creates. It holds the context, installs verlet/gpu and cg/gpu, and tells the
// context what kind of run LAMMPS is in, which no style could find out for itself.
class FixGPU final : public PackageFix, public SetupSort {
 public:
  FixGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments);

  int setmask() override;
  void init() override;
  void setup(int vflag) override;
  void min_setup(int vflag) override;
  void setup_pre_neighbor() override {
    catch_up(*lmp, context->threads);
    context->atoms.start_over();
    context->atoms.note_new_ghosts();
  }
  // Between these, an integrator evaluates the forces of its own step.
  void set_arrays(int index) override;
  void pre_force_respa(int vflag, int level, int loop) override;
  void setup_pre_reverse(int eflag, int vflag) override { pre_reverse(eflag, vflag); }
  void pre_reverse(int eflag, int vflag) override;
  void post_run() override;

 private:
  void warn_that_verify_skips(const std::string& what) const;
};

}  // namespace tessera
