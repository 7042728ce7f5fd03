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
  void post_run() override;

 private:
  void warn_that_verify_skips(const std::string& what) const;
  void judge_precision_of_minimization() const;

  std::shared_ptr<Context> context_;
};

}  // namespace tessera
