#include "atom.h"
#include "fix_electron_stopping.h"
#include "lib/external/electron_stopping.h"
#include "neighbor.h"
#include "pair.h"
#include "region.h"
#include "src/core/regions.h"
#include "src/core/registry.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {

namespace {

// Fix electron/stopping. The device counts neighbours in its own cells, so the CPU class's list is
// built only in an offloaded step.
class ElectronStoppingGPU final
    : public FixOnDevice<LAMMPS_NS::FixElectronStopping, ElectronStopping> {
 public:
  using FixOnDevice::FixOnDevice;

  void init() override {
    FixOnDevice::init();
    tables_sent_ = false;
  }

  std::string obstacle() const override {
    // The CPU class never updates its region, which moves only if another command does.
    if (changes_with_time(region)) return "a moving region";
    if (minneigh == 0) return region_obstacle(region);
    if (atom->molecular != LAMMPS_NS::Atom::ATOMIC) return "minneigh above 0 in a molecular system";
    if (neighbor->exclude != 0 || neighbor->includegroup != 0)
      return "minneigh above 0 and excluded pairs";
    if (force->pair == nullptr || context().styles.longest_cutoff() < force->pair->cutforce)
      return "minneigh above 0 and a pair style on the CPU";
    return region_obstacle(region);
  }

  // A count of neighbours dates from the last rebuild.
  bool sees_wrapping() const override { return region != nullptr || minneigh > 0; }

  StepAction& send_state() override {
    const InterruptCause beyond_table = context().system.errors.cause_for(
        fmt::format("Fix electron/stopping: kinetic energy too high for atom {{atom}} at step "
                    "{{step}}. Extend the table of fix {} beyond {}",
                    id, elstop_ranges[0][table_entries - 1]));
    action().configure({groupbit, read_shape(region), max(Ecut, elstop_ranges[0][0]), minneigh,
                        force->mvv2e, update->dt, beyond_table});
    // Under fix dt/reset this is called on every step, so it uploads only what is new.
    const bool new_run = !std::exchange(tables_sent_, true);
    if (new_run) action().upload_tables(tables());
    if (new_run || SeLoss != action().reported_loss()) action().upload_loss(SeLoss);
    return action();
  }

  void fetch_state() override {
    SeLoss = action().reported_loss();
    SeLoss_sync_flag = 0;
  }

 private:
  ElectronStopping::Tables tables() const {
    ElectronStopping::Tables tables;
    tables.energies.assign(elstop_ranges[0], elstop_ranges[0] + table_entries);
    for (int type = 1; type <= atom->ntypes; ++type) {
      const double* powers = elstop_ranges[type];
      const double* reach_sq = neighbor->cutneighsq[type] + 1;
      tables.powers.insert(tables.powers.end(), powers, powers + table_entries);
      tables.reach_sq.insert(tables.reach_sq.end(), reach_sq, reach_sq + atom->ntypes);
    }
    return tables;
  }

  bool tables_sent_ = false;
};

}  // namespace

void add_electron_stopping(Registry& registry) {
  registry.fix<ElectronStoppingGPU>("electron/stopping/gpu");
}

}  // namespace tessera
