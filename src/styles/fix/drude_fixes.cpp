#include "fix_drude_transform.h"
#include "fix_langevin_drude.h"
#include "lib/drude/drude_bath.h"
#include "lib/drude/drude_transform.h"
#include "src/core/drude.h"
#include "src/core/host_fix.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/fix_on_device.h"
#include "src/styles/fix/noisy_fix.h"
#include "src/styles/fix/target_temperature.h"

namespace tessera {
namespace {

using LAMMPS_NS::Fix, LAMMPS_NS::LAMMPS;

// Fix drude. The other fixes and the compute use its action.
struct DrudeGPU final : FixOnDevice<LAMMPS_NS::FixDrude, DrudePairs>, DrudeOnDevice {
  using FixOnDevice::FixOnDevice;

  DrudePairs& pairs() override { return action(); }
  void update_topology() override { action().follow(partner_reader(*atom, *this)); }
  StepAction& send_state() override {
    action().follow_before_step(partner_reader(*atom, *this));
    return action();
  }
};

// The host's masses are never transformed, so all that acts in reduced coordinates must be on the
// device.
std::string transform_obstacle(const LAMMPS& lmp) {
  using namespace LAMMPS_NS::FixConst;
  const std::vector<Fix*> ends = lmp.modify->get_fix_by_style("^drude/transform");
  if (ends.size() != 2 || !LAMMPS_NS::utils::strmatch(ends[0]->style, "direct") ||
      !LAMMPS_NS::utils::strmatch(ends[1]->style, "inverse"))
    return "other than one direct transform and then one inverse";
  bool reduced = false;
  for (Fix* fix : all_fixes(lmp.modify)) {
    reduced |= fix == ends[0];
    const bool integrates =
        (lmp.modify->get_fix_mask(fix) & (INITIAL_INTEGRATE | FINAL_INTEGRATE)) != 0;
    if (reduced && integrates && device_form(fix) == nullptr)
      return command_of(*fix) + " on the host";
    reduced &= fix != ends[1];
  }
  return {};
}

// Fix drude/transform/direct and /inverse.
template <bool inverse>
class TransformGPU final
    : public FixOnDevice<LAMMPS_NS::FixDrudeTransform<inverse>, DrudeTransform> {
 public:
  using Base = FixOnDevice<LAMMPS_NS::FixDrudeTransform<inverse>, DrudeTransform>;
  using Base::Base;

  void init() override {
    Base::init();
    group_obstacle_ = group_obstacle(*this->lmp, *this->fix_drude, this->groupbit);
  }

  std::string obstacle() const override {
    return first_obstacle(
        {group_obstacle_, pairs_obstacle(*this->lmp), transform_obstacle(*this->lmp)});
  }

  // A rigid body keeps the real masses of its cores, so its constraint forces do not sum to zero,
  // and their virial depends on the body's image.
  bool sees_wrapping() const override { return !this->modify->get_fix_by_style("^rigid").empty(); }

  StepAction& send_state() override {
    using Direction = DrudeTransform::Direction;
    this->action().configure(inverse ? Direction::inverse : Direction::direct,
                             drude_on_device(*this->lmp)->pairs());
    return this->action();
  }

 private:
  std::string group_obstacle_;
};

// Fix langevin/drude.
class BathGPU final : public NoisyFix<FixOnDevice<LAMMPS_NS::FixLangevinDrude, DrudeBath>> {
 public:
  // The CPU class does not keep its seeds.
  BathGPU(LAMMPS* lammps, int count, char** arguments)
      : NoisyFix(lammps, count, arguments),
        core_seed_(LAMMPS_NS::utils::inumeric(FLERR, arguments[5], false, lammps)),
        drude_seed_(LAMMPS_NS::utils::inumeric(FLERR, arguments[8], false, lammps)) {}

  std::string obstacle() const override {
    if (temperature != nullptr && temperature->tempbias != 0) return "a temperature with a bias";
    return first_obstacle({pairs_obstacle(*lmp), variable_obstacle(lmp, {tstr_core, tstr_drude})});
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    if (!planned()) return;
    t_target_core = target_temperature(lmp, *this, tstr_core, t_start_core, t_start_core);
    t_target_drude = target_temperature(lmp, *this, tstr_drude, t_start_drude, t_start_drude);
    action().plan(step, t_target_core, t_target_drude);
  }

  StepAction& send_state() override {
    const NoiseSource core_noise = noise_source(core_seed_);
    NoiseSource drude_noise = core_noise;
    drude_noise.seed = drude_seed_;
    const double ftm2v = force->ftm2v;
    action().configure({groupbit,
                        {planned() ? 0 : t_start_core, 1 / (t_period_core * ftm2v), core_noise},
                        {planned() ? 0 : t_start_drude, 1 / (t_period_drude * ftm2v), drude_noise},
                        2 * force->boltz / (update->dt * ftm2v * force->mvv2e),
                        planned(),
                        zero != 0},
                       drude_on_device(*lmp)->pairs());
    return action();
  }

 private:
  bool planned() const { return tstr_core != nullptr || tstr_drude != nullptr; }

  int core_seed_, drude_seed_;
};

}  // namespace

void add_drude_fixes(Registry& registry) {
  registry.fix<DrudeGPU>("drude/gpu");
  registry.fix<TransformGPU<false>>("drude/transform/direct/gpu");
  registry.fix<TransformGPU<true>>("drude/transform/inverse/gpu");
  registry.fix<BathGPU>("langevin/drude/gpu");
}

}  // namespace tessera
