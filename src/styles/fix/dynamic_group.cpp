#include "lib/regions/dynamic_group.h"

#include "fix_group.h"
#include "src/core/formula/fix_variables.h"
#include "src/core/regions.h"
#include "src/core/registry.h"
#include "src/lammps/groups.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {
namespace {

// The fix behind `group dynamic`.
class GroupGPU final : public FixOnDevice<LAMMPS_NS::FixGroup, DynamicGroup> {
 public:
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    const GroupCriteria criteria = criteria_of(*this);
    if (criteria.other_keyword != nullptr) return criteria.other_keyword;
    return first_obstacle(
        {FixVariables::obstacle(*lmp, {criteria.variable}, FixVariables::Styles::equal_or_atom),
         region_obstacle(criteria.region)});
  }

  bool sees_wrapping() const override { return true; }

  void begin_run() override {
    variable_ = FixVariables(lmp, {criteria_of(*this).variable});
    variable_.load_into(action().formulas(), groupbit);
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    if (step % nevery == 0 && variable_.follow_from_clock()) variable_.evaluate();
  }

  Access access_at(Hook hook, LAMMPS_NS::bigint step) const override {
    return hook == Hook::post_force && step % nevery == 0 ? variable_.access() : Access{};
  }
  void run_at(Hook /*hook*/) override { variable_.evaluate_at_hook(nevery); }

  StepAction& send_state() override {
    const GroupCriteria criteria = criteria_of(*this);
    action().configure({criteria.group, groupbit, criteria.excluded, read_shape(criteria.region)},
                       nevery, [&atoms = Context::of(lmp)->atoms] { atoms.groups_change(); });
    return action();
  }

 private:
  FixVariables variable_;
};

}  // namespace

void add_dynamic_group(Registry& registry) { registry.fix<GroupGPU>("GROUP/gpu"); }

}  // namespace tessera
