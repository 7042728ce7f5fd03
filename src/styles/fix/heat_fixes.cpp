// The fixes that put heat into a reservoir of atoms, or take it out.

#include "comm.h"
#include "fix_ehex.h"
#include "fix_heat.h"
#include "lib/external/heat_exchange.h"
#include "src/core/registry.h"
#include "src/lammps/thermal_fixes.h"
#include "src/styles/fix/changed_fields.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {

namespace {

// What the two have in common. Their scalar is the last factor that either side has applied.
template <class Cpu, class Operation>
class HeatFix : public PerAtomFix<Cpu, Operation> {
  using Base = PerAtomFix<Cpu, Operation>;

 public:
  using Base::Base;

  // Until the device acts, it reports the factor that it is given here.
  StepAction& send_state() override {
    const typename Operation::Solution last{InterruptCause::none, members_of(*this).scale};
    this->context().system.stream.copy_and_wait(this->action().collective().solution.data(), &last,
                                                sizeof(last));
    return Base::send_state();
  }
  void fetch_state() override { members_of(*this).scale = this->solution().scale; }

  void end_of_step() override {
    Base::end_of_step();
    // With an atom-style flux the CPU class works this out from the atoms.
    members_of(*this).scale = Base::compute_scalar();
  }
  double compute_scalar() override { return members_of(*this).scale; }

 protected:
  const LAMMPS_NS::Region* confined_to() const override { return members_of(*this).region; }

  InterruptCause cause_for(const char* fault, const char* cure) const {
    return this->context().system.errors.cause_for(fmt::format(
        "Fix {} {} at step {{step}}, in fix {}. {}", this->style, fault, this->id, cure));
  }
};

constexpr const char* widen = "Use a region that always holds atoms of the group";
constexpr const char* weaken = "Use a smaller flux or more atoms";

struct HeatGPU final : HeatFix<LAMMPS_NS::FixHeat, AddHeat> {
  using HeatFix::HeatFix;

  void begin_run() override {
    HeatFix::begin_run();
    const HeatMembers heat = members_of(*this);
    if (heat.variable == nullptr) return;
    heat.flux = 0;
    const bool atom_style = !action().formulas().empty();
    if (!atom_style || comm->nprocs == 1 || comm->me != 0) return;
    error->warning(FLERR,
                   fmt::format("Fix {} heat keeps the momentum of its atoms on the GPU. With an "
                               "atom-style variable on several ranks, the CPU does not",
                               id));
  }

  Access access_when_yielding() const override {
    return members_of(*this).variable != nullptr ? Access::everything()
                                                 : changing({field::velocity});
  }

  std::vector<Argument> arguments() override {
    return {{members_of(*this).variable, &members_of(*this).flux}};
  }
  AddHeat operation() override {
    const HeatMembers heat = members_of(*this);
    return {heat.flux,
            nevery * update->dt * force->ftm2v,
            force->mvv2e * force->ftm2v,
            heat.region == nullptr ? heat.mass : 0,
            cause_for("group has no atoms", widen),
            cause_for("kinetic energy went negative", weaken),
            cause_for("kinetic energy of an atom went negative", weaken)};
  }
};

struct EhexGPU final : HeatFix<LAMMPS_NS::FixEHEX, AddHeatAndCorrect> {
  using HeatFix::HeatFix;

  std::string obstacle() const override {
    return members_of(*this).constrains ? "constrain" : HeatFix::obstacle();
  }
  bool sees_wrapping() const override { return false; }
  Access access_when_yielding() const override {
    return changing({field::position, field::velocity});
  }

  AddHeatAndCorrect operation() override {
    return {members_of(*this).flux * nevery * force->ftm2v,
            time_step(),
            members_of(*this).corrects,
            cause_for("error mass of region is close to zero", widen),
            cause_for("kinetic energy went negative", weaken),
            cause_for("kinetic energy rescaling too large", weaken)};
  }
};

}  // namespace

void add_heat_fixes(Registry& registry) {
  registry.fix<EhexGPU>("ehex/gpu");
  registry.fix<HeatGPU>("heat/gpu");
}

}  // namespace tessera
