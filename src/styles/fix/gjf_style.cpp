#include "src/core/registry.h"
#include "src/lammps/version.h"

#ifdef TESSERA_LAMMPS_HAS_FIX_GJF

#include "atom.h"
#include "fix_gjf.h"
#include "lib/baths/gjf.h"
#include "lib/runtime/vector_at.h"
#include "src/core/temperature_reader.h"
#include "src/styles/fix/changed_fields.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/noisy_fix.h"
#include "src/styles/fix/scheduled_fix.h"
#include "src/styles/fix/target_temperature.h"

namespace tessera {

namespace {

// Fix gjf. The device changes each atom's second velocity on every step, and the CPU class gets it
// back whenever LAMMPS may move, write or use it.
class GjfGPU final : public NoisyFix<ScheduledFix<LAMMPS_NS::FixGJF, Gjf>> {
 public:
  using NoisyFix::NoisyFix;

  std::string obstacle() const override {
    return first_obstacle(
        {variable_obstacle(lmp, {tstr}), biased() ? temperature_obstacle(*temperature) : ""});
  }
  Access access_when_yielding() const override { return changing({field::velocity}); }

  void begin_step(LAMMPS_NS::bigint step) override {
    NoisyFix::begin_step(step);
    t_target = target_temperature(lmp, *this, tstr, t_start, t_stop);
    if (tstr != nullptr) action().plan(step, t_target);
  }

  StepAction& send_state() override {
    warn_of_planar_noise();
    const double noise_sq = gjfc3 * update->dt * force->boltz / (2 * t_period * force->mvv2e);
    action().configure({groupbit,
                        {update->dt * std::sqrt(gjfc3 / gjfc1), force->ftm2v},
                        gjfc2,
                        std::sqrt(gjfc1),
                        noise_sq,
                        osflag == 0,
                        ramp(),
                        t_start,
                        t_stop,
                        tstr != nullptr,
                        noise_source(seed)},
                       biased() ? read_temperature(*lmp, *temperature) : Temperature{});
    if (std::exchange(lv_allocated, 1) == 0) start_from_velocities();
    update_topology();
    return action();
  }

  void update_topology() override {
    const auto read = [this](int host, double* values) { std::copy_n(lv[host], 3, values); };
    if (std::exchange(host_leads_, false)) {
      action().second_velocities().load(read);
    } else {
      action().second_velocities().follow(read);
    }
  }

  void fetch_atom_state() override {
    if (!host_leads_ && atom->nlocal > 0) action().second_velocities().download(lv[0]);
  }
  void before_host_rebuild() override { fetch_atom_state(); }
  void before_migration(const std::vector<int>& leavers) override {
    if (!host_leads_ && !leavers.empty()) action().second_velocities().download(leavers, lv[0]);
  }

  void init() override {
    host_leads_ = true;
    NoisyFix::init();
  }
  void initial_integrate(int vflag) override {
    host_leads_ = true;
    NoisyFix::initial_integrate(vflag);
  }
  void end_of_step() override {
    host_leads_ = true;
    NoisyFix::end_of_step();
  }

 private:
  bool biased() const { return temperature != nullptr && temperature->tempbias != 0; }

  // So that the first step need not differ from the others.
  void start_from_velocities() {
    for (int host = 0; host < atom->nlocal; ++host) {
      if ((atom->mask[host] & groupbit) != 0) std::copy_n(atom->v[host], 3, lv[host]);
    }
  }

  bool host_leads_ = true;  // the device's second velocities are stale
};

}  // namespace

void add_gjf_style(Registry& registry) { registry.fix<GjfGPU>("gjf/gpu"); }

}  // namespace tessera

#else

void tessera::add_gjf_style(Registry& /*registry*/) {}

#endif
