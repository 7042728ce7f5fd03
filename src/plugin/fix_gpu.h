#pragma once

#include <memory>

#include "fix.h"
#include "plugin/context.h"

namespace tessera {

// What `package gpu` creates.
class FixGPU final : public LAMMPS_NS::Fix {
 public:
  static constexpr const char* fix_id = "package_gpu";

  FixGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments);

  const std::shared_ptr<Context>& context() const { return context_; }

  int setmask() override;
  void init() override;
  void setup(int vflag) override;
  void min_setup(int vflag) override;
  void setup_pre_neighbor() override { context_->link.atoms_rearranged(); }
  // Between these, an integrator evaluates the forces of its own step.
  void pre_force_respa(int vflag, int level, int loop) override;
  void setup_pre_reverse(int eflag, int vflag) override { pre_reverse(eflag, vflag); }
  void pre_reverse(int eflag, int vflag) override;
  void post_run() override;

 private:
  void warn_that_verify_skips(const std::string& what) const;
  void note_precision_of_minimization() const;

  std::shared_ptr<Context> context_;
};

}  // namespace tessera
