// Fix adapt and fix adapt/fep. The CPU classes make the changes, which a resident run passes on.

#include "fep/adaptations.h"
#include "fep/pair_parameter.h"
#include "fep/styles.h"
#include "fix/clock_variables.h"
#include "fix/fix_on_device.h"
#include "fix_adapt.h"
#include "fix_adapt_fep.h"
#include "library.h"
#include "plugin/private_members.h"

namespace tessera {

using LAMMPS_NS::FixAdapt;
using LAMMPS_NS::FixAdaptFEP;

TESSERA_EXPOSE(AdaptEntries, FixAdapt::adapt);
TESSERA_EXPOSE(AdaptCount, FixAdapt::nadapt);
TESSERA_EXPOSE(AdaptFepEntries, FixAdaptFEP::adapt);
TESSERA_EXPOSE(AdaptFepCount, FixAdaptFEP::nadapt);
TESSERA_EXPOSE(AdaptFepAfter, FixAdaptFEP::afterflag);

namespace {

// The first of the kinds that both CPU classes number in their source files.
constexpr int pair_entry = 0;

template <class Cpu, class Entries, class Count>
class AdaptOnDevice : public FixOnDevice<Cpu, StepAction>, public Adapter {
 public:
  using FixOnDevice<Cpu, StepAction>::FixOnDevice;

  void init() override {
    Cpu::init();
    variables_.clear();
    parameters_.clear();
    for (int k = 0; k < this->*member(Count{}); ++k) {
      const auto& entry = (this->*member(Entries{}))[k];
      variables_.push_back(entry.var);
      if (entry.which != pair_entry) continue;
      const void* values = entry.pdim == 0 ? static_cast<void*>(entry.scalar) : entry.array;
      parameters_.push_back({entry.pparam, values});
    }
  }

  std::string obstacle() const override {
    if (this->nevery == 0) return {};
    if (this->diam_flag != 0) return "diameter";
    for (const PairParameter& parameter : parameters_) {
      if (parameter.moves_cutoff()) return parameter.name;
    }
    return variable_obstacle(this->lmp, variables_);
  }

  StepAction& send_state() override { return this->action(); }

  bool acts_on(LAMMPS_NS::bigint step) const override {
    return this->nevery > 0 && step % this->nevery == 0;
  }
  std::vector<double> present_values() const override {
    std::vector<double> values;
    values.reserve(variables_.size());
    for (const char* name : variables_) values.push_back(present_value(this->lmp, name, 0));
    return values;
  }
  bool changes_pair() const override { return !parameters_.empty(); }
  bool changes_charges() const override { return this->chgflag != 0; }
  void act() override { this->pre_force(0); }

 private:
  VariableNames variables_;
  std::vector<PairParameter> parameters_;
};

using AdaptGPU = AdaptOnDevice<FixAdapt, AdaptEntries, AdaptCount>;

struct AdaptFepGPU final : AdaptOnDevice<FixAdaptFEP, AdaptFepEntries, AdaptFepCount> {
  using AdaptOnDevice::AdaptOnDevice;

  bool acts_on(LAMMPS_NS::bigint step) const override {
    const bool late = this->*member(AdaptFepAfter{}) != 0 && nevery > 1;
    return late ? step > 1 && AdaptOnDevice::acts_on(step - 1) : AdaptOnDevice::acts_on(step);
  }
};

template <class Cpu, class Entries, class Count>
void add_pair_parameters(const LAMMPS_NS::Fix* fix, std::vector<std::string>& names) {
  const auto* adapter = static_cast<const Cpu*>(fix);
  for (int k = 0; k < adapter->*member(Count{}); ++k) {
    const auto& entry = (adapter->*member(Entries{}))[k];
    if (entry.which == pair_entry) names.emplace_back(entry.pparam);
  }
}

}  // namespace

std::vector<std::string> adapted_pair_parameters(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<std::string> names;
  for (const LAMMPS_NS::Fix* fix : lmp.modify->get_fix_list()) {
    const std::string style = fix->style;
    if (style == "adapt") add_pair_parameters<FixAdapt, AdaptEntries, AdaptCount>(fix, names);
    if (style == "adapt/fep")
      add_pair_parameters<FixAdaptFEP, AdaptFepEntries, AdaptFepCount>(fix, names);
  }
  return names;
}

void add_adapt_fixes(Registry& registry) {
  registry.fix<AdaptGPU>("adapt/gpu");
  if (lammps_config_has_package("FEP") != 0) registry.fix<AdaptFepGPU>("adapt/fep/gpu");
}

}  // namespace tessera
