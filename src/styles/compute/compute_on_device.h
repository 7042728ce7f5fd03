#pragma once

#include <memory>

#include "modify.h"
#include "src/core/context.h"
#include "src/lammps/version.h"

namespace tessera {

// Makes a /gpu style of a CPU compute, which acts wherever the atoms are.
template <class Cpu>
class ComputeOnDevice : public PlainlyNamedCompute<Cpu> {
 public:
  using PlainlyNamedCompute<Cpu>::PlainlyNamedCompute;

  void init() override {
    PlainlyNamedCompute<Cpu>::init();
    context_ = Context::find(*this->lmp);
  }

 protected:
  bool atoms_on_device() const { return context_ && context_->atoms.device_leads(); }

  std::shared_ptr<Context> context_;
};

}  // namespace tessera
