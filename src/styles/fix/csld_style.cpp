#include "fix_temp_csld.h"
#include "lib/baths/velocity_mixing.h"
#include "src/core/registry.h"
#include "src/core/temperature_reader.h"
#include "src/lammps/thermal_fixes.h"
#include "src/styles/fix/changed_fields.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/noisy_fix.h"
#include "src/styles/fix/scheduled_fix.h"
#include "src/styles/fix/target_temperature.h"

namespace tessera {

namespace {

// Fix temp/csld. It works out each step's target, and copies the bath's energy to the CPU class.
class TempCsldGPU final : public NoisyFix<ScheduledFix<LAMMPS_NS::FixTempCSLD, VelocityMixing>> {
 public:
  // The CPU class checks the seed, but does not keep it.
  TempCsldGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : NoisyFix(lmp, count, arguments),
        seed_(LAMMPS_NS::utils::inumeric(FLERR, arguments[6], false, lmp)) {}

  void init() override {
    NoisyFix::init();
    warn_of_unset_freedoms(*lmp, *members_of(*this).temperature);
  }

  std::string obstacle() const override {
    const CsldMembers bath = members_of(*this);
    // Bins take their velocities from the store, where the noise never is.
    if (uses_bins(*bath.temperature)) return "a temperature with bins";
    return first_obstacle(
        {variable_obstacle(lmp, {bath.variable}), temperature_obstacle(*bath.temperature)});
  }
  Access access_when_yielding() const override { return changing({field::velocity}); }

  StepAction& send_state() override {
    warn_of_planar_noise();
    const CsldMembers bath = members_of(*this);
    action().configure({groupbit, std::exp(-update->dt / bath.period), force->boltz, force->mvv2e,
                        noise_source(seed_)},
                       read_temperature(*lmp, *bath.temperature), bath.energy);
    return action();
  }

  void fetch_state() override {
    NoisyFix::fetch_state();
    members_of(*this).energy = action().reported_energy();
  }

 private:
  void plan(LAMMPS_NS::bigint step) override {
    const CsldMembers bath = members_of(*this);
    bath.target = target_temperature(lmp, *this, bath.variable, bath.start, bath.stop);
    action().plan(step, bath.target);
  }

  int seed_;
};

}  // namespace

void add_csld_style(Registry& registry) { registry.fix<TempCsldGPU>("temp/csld/gpu"); }

}  // namespace tessera
