#pragma once

#include <memory>

#include "modify.h"
#include "plugin/context.h"
#include "plugin/fix_gpu.h"
#include "plugin/lammps_version.h"

namespace tessera {

// Makes a /gpu style of a CPU compute, which acts wherever the atoms are.
template <class Cpu>
class ComputeOnDevice : public PlainlyNamedCompute<Cpu> {
 public:
  using PlainlyNamedCompute<Cpu>::PlainlyNamedCompute;

  void init() override {
    PlainlyNamedCompute<Cpu>::init();
    const auto* package = dynamic_cast<FixGPU*>(this->modify->get_fix_by_id(FixGPU::fix_id));
    context_ = package != nullptr ? package->context() : nullptr;
  }

 protected:
  bool atoms_on_device() const { return context_ && context_->resident.atoms_on_device(); }

  std::shared_ptr<Context> context_;
};

}  // namespace tessera
