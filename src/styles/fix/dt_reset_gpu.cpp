#include "fix_dt_reset.h"
#include "lib/integrators/time_step_limit.h"
#include "output.h"
#include "pair.h"
#include "src/core/registry.h"
#include "src/lammps/lists.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {

namespace {

// Fix dt/reset. The device finds the step that the atoms allow, and the host sets it in the fix's
// turn, so that the fixes and the output that follow see the new one.
class DtResetGPU final : public FixOnDevice<LAMMPS_NS::FixDtReset, TimeStepLimit> {
 public:
  using FixOnDevice::FixOnDevice;

  // Device fixes that end the step after this one must see the new time step.
  void begin_run() override {
    later_thermostats_.clear();
    others_follow_ = false;
    acts_inside_.reset();
    const std::vector<Fix*>& fixes = all_fixes(modify);
    for (auto fix = std::find(fixes.begin(), fixes.end(), this) + 1; fix != fixes.end(); ++fix) {
      DeviceFix* ours = device_form(*fix);
      if (ours == nullptr || (modify->get_fix_mask(*fix) & LAMMPS_NS::FixConst::END_OF_STEP) == 0)
        continue;
      if (among((*fix)->style, "temp/berendsen temp/csvr temp/csld")) {
        later_thermostats_.push_back(ours);
      } else if (!among((*fix)->style, "temp/rescale momentum oneway ave/atom store/state")) {
        others_follow_ = true;
      }
    }
  }

  StepAction& send_state() override {
    action().configure({groupbit, xmax, emax, ftm2v, mvv2e});
    return action();
  }

  // Its kernel changes no atom, so it may run ahead of a fix that only reads them. Once it yields,
  // so do the device fixes that follow.
  bool yield_end_of_step(LAMMPS_NS::bigint step, EarlierFixes earlier) override {
    const bool in_time = earlier == EarlierFixes::none || later_thermostats_.empty();
    const bool yields = earlier == EarlierFixes::write || others_follow_ || !in_time;
    if (!yields && !later_thermostats_.empty()) acts_inside_ = step;
    return yields;
  }
  Access access_when_yielding() const override {
    return Access::reading({field::velocity, field::force});
  }

  void begin_step(LAMMPS_NS::bigint /*step*/) override { action().schedule(nevery, acts_inside_); }
  Access access_on(LAMMPS_NS::bigint step) const override {
    return step % nevery == 0 ? Access::of_globals() : Access{};
  }
  void pass_end_of_step() override {
    if (!std::exchange(acts_inside_, std::nullopt)) follow_limit();
  }

  Access access_at(Hook hook, LAMMPS_NS::bigint step) const override {
    return hook == Hook::end_of_step && step == acts_inside_ ? Access::of_globals() : Access{};
  }
  void run_at(Hook /*hook*/) override {
    Stream& stream = context().system.stream;
    action().measure(stream);
    stream.synchronize();
    follow_limit();
    for (DeviceFix* thermostat : later_thermostats_) thermostat->send_state();
  }

 private:
  void follow_limit() {
    dt = -context().system.ranks.largest(-action().longest_step());
    if (minbound != 0) dt = max(dt, tmin);
    if (maxbound != 0) dt = min(dt, tmax);
    if (dt != update->dt) change_time_step();
  }

  void change_time_step() {
    laststep = update->ntimestep;
    update->update_time();
    update->dt = dt;
    update->dt_default = 0;
    if (force->pair != nullptr) force->pair->reset_dt();
    for (Fix* fix : all_fixes(modify)) fix->reset_dt();
    output->reset_dt();
  }

  std::vector<DeviceFix*> later_thermostats_;
  bool others_follow_ = false;
  std::optional<LAMMPS_NS::bigint> acts_inside_;  // the step under way, if thermostats wait for it
};

}  // namespace

void add_dt_reset(Registry& registry) { registry.fix<DtResetGPU>("dt/reset/gpu"); }

}  // namespace tessera
