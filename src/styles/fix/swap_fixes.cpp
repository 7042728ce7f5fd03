// The fixes that drive a flux by swapping velocities between two slabs.

#include "domain.h"
#include "fix_thermal_conductivity.h"
#include "fix_viscosity.h"
#include "library.h"
#include "src/core/registry.h"
#include "src/lammps/thermal_fixes.h"
#include "src/styles/fix/changed_fields.h"
#include "src/styles/fix/scheduled_fix.h"

namespace tessera {

namespace {

// Fix thermal/conductivity or fix viscosity. It adds the device's total to the CPU class's.
template <class Cpu>
class SwapFix final : public ScheduledFix<Cpu, VelocitySwaps> {
 public:
  using ScheduledFix<Cpu, VelocitySwaps>::ScheduledFix;

  // In a tilted box, a wrap along a later axis shifts the coordinate that decides the slab.
  bool sees_wrapping() const override {
    return this->domain->triclinic != 0 && members_of(*this).settings.axis < 2;
  }
  Access access_when_yielding() const override { return changing({field::velocity}); }

  StepAction& send_state() override {
    this->action().configure(members_of(*this).settings);
    counted_ = 0;
    return this->action();
  }

  void fetch_state() override {
    const SwapMembers swaps = members_of(*this);
    const bool is_energy = swaps.settings.quantity == SwapSettings::Quantity::energy;
    const double total = this->action().reported_total() * (is_energy ? this->force->mvv2e : 1);
    swaps.total += total - std::exchange(counted_, total);
  }

 private:
  double counted_ = 0;  // the part of the device's total that the CPU class has
};

}  // namespace

void add_swap_fixes(Registry& registry) {
  registry.fix<SwapFix<LAMMPS_NS::FixThermalConductivity>>("thermal/conductivity/gpu");
  if (lammps_config_has_package("EXTRA-FIX") != 0) {
    registry.fix<SwapFix<LAMMPS_NS::FixViscosity>>("viscosity/gpu");
  }
}

}  // namespace tessera
