#pragma once

#include <memory>

#include "modify.h"
#include "src/core/context.h"
#include "src/lammps/version.h"

namespace tessera {

// The base of the /gpu computes. It tells them whether the atoms are on the device; if not, they
// call the CPU class.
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
