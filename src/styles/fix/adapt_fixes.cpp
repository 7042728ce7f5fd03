#include "fix_adapt.h"
#include "fix_adapt_fep.h"
#include "library.h"
#include "src/core/adaptations.h"
#include "src/core/registry.h"
#include "src/lammps/free_energy.h"
#include "src/styles/fix/clock_variables.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {

namespace {

// Fix adapt and adapt/fep. The CPU class makes the changes, which a resident run passes on.
template <class Cpu>
class AdaptOnDevice final : public FixOnDevice<Cpu, StepAction>, public Adapter {
 public:
  AdaptOnDevice(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : FixOnDevice<Cpu, StepAction>(lmp, count, arguments) {
    clear_stores(*this);
  }

  void init() override {
    Cpu::init();
    members_ = members_of_adapt(*this);
  }

  std::string obstacle() const override {
    if (this->nevery == 0) return {};
    if (this->diam_flag != 0) return "diameter";
    for (const PairParameter& parameter : members_.parameters) {
      if (parameter.moves_cutoff()) return parameter.name;
    }
    return variable_obstacle(this->lmp, members_.variables);
  }

  StepAction& send_state() override { return this->action(); }

  bool acts_on(LAMMPS_NS::bigint step) const override {
    const bool late = members_.acts_after && this->nevery > 1;
    return this->nevery > 0 &&
           (late ? step > 1 && (step - 1) % this->nevery == 0 : step % this->nevery == 0);
  }
  std::vector<double> present_values() const override {
    std::vector<double> values;
    values.reserve(members_.variables.size());
    for (const char* name : members_.variables) values.push_back(present_value(this->lmp, name));
    return values;
  }
  bool changes_pair() const override { return !members_.parameters.empty(); }
  bool changes_charges() const override { return this->chgflag != 0; }
  void act() override { this->pre_force(0); }

 private:
  AdaptMembers members_;
};

}  // namespace

void add_adapt_fixes(Registry& registry) {
  registry.fix<AdaptOnDevice<LAMMPS_NS::FixAdapt>>("adapt/gpu");
  if (lammps_config_has_package("FEP") != 0)
    registry.fix<AdaptOnDevice<LAMMPS_NS::FixAdaptFEP>>("adapt/fep/gpu");
}

}  // namespace tessera
