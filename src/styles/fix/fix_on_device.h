#pragma once

#include <algorithm>
#include <memory>

#include "force.h"
#include "src/core/context.h"
#include "src/core/device_fix.h"
#include "src/lammps/style_names.h"
#include "update.h"

namespace tessera {

// The base of every /gpu fix. It inherits the CPU class, owns the StepAction that does the fix's
// work in resident steps, and adds that action's virial to the fix's tallies.
template <class Cpu, class Action>
class FixOnDevice : public Cpu, public DeviceFix {
 public:
  FixOnDevice(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments) : Cpu(lmp, count, arguments) {
    // LAMMPS leaves it unset, yet the set-up of an earlier barostat reads it.
    std::fill_n(this->LAMMPS_NS::Fix::virial, 6, 0.0);
  }

  void post_constructor() override {
    // Some fixes hide this member with one of their own.
    use_plain_name(this->LAMMPS_NS::Fix::style);
    Cpu::post_constructor();
    context_ = Context::of(this->lmp);
  }

  ForceTerm& term() override { return action(); }

  Request start_tallies(int /*eflag*/, int vflag) override {
    if (this->virial_global_flag == 0) return {};
    this->v_init(vflag);
    Request request;
    request.virial = this->vflag_global != 0;
    request.atom_virial = this->vflag_atom != 0;
    return action().answerable(request);
  }
  void add_sums(Request request, const Sums<double>& sums) override {
    if (request.virial) add_virial(sums.virial, this->virial);
  }
  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override {
    add_to_atoms(request, sums, nullptr, this->vatom);
  }

 protected:
  Action& action() {
    if (!action_) action_ = std::make_unique<Action>(context_->system);
    return *action_;
  }
  Context& context() const { return *context_; }
  const HostThreads& threads() const { return context_->threads; }
  TimeStep time_step() const { return {this->update->dt, this->force->ftm2v}; }
  Ramp ramp() const { return {this->update->beginstep, this->update->endstep}; }

 private:
  std::shared_ptr<Context> context_;
  std::unique_ptr<Action> action_;
};

}  // namespace tessera
