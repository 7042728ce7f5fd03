// One warp totals the sums, and its first lane moves the box.
#include "lib/box/berendsen_barostat.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/box/deformation.h"
#include "lib/observe/thermometer_kernels.h"

namespace tessera {

namespace {

struct RelaxBox {
  static constexpr int block_size = warp_size;
  BerendsenSettings settings;
  Thermometer::View thermometer;
  Accumulators accumulators;
  Box* box;
  BoxMap* map;
  const StepLog* step_log;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const std::int64_t step = step_log->step;
    const KineticReading reading = read_kinetic(thread, thermometer);
    const Tensor<double> virial = total_virial(thread, accumulators);
    if (thread.lane() != 0) return;

    const Tensor<double> tensor = settings.gauge.read(*box, reading, virial);
    const Vec3d pressure{tensor.xx, tensor.yy, tensor.zz};
    Vec3d lo = box->lo;
    Vec3d size = box->cell.diagonal();
    for (int axis = 0; axis < 3; ++axis) {
      if (settings.compliance[axis] == 0) continue;
      const double target = settings.ramp.between(settings.start[axis], settings.stop[axis], step);
      const double swelling = 1 - settings.compliance[axis] * (target - pressure[axis]);
      if (!(swelling > 0 && std::isfinite(swelling))) {
        return raise_interrupt(interrupt, InterruptCause::non_finite_pressure);
      }
      const double length = size[axis] * std::cbrt(swelling);
      lo.set(axis, lo[axis] + (size[axis] - length) / 2);
      size.set(axis, length);
    }
    *map = reshape(*box, lo, {size.x, size.y, size.z, 0, 0, 0});
  }
};

}  // namespace

BerendsenBarostat::BerendsenBarostat(System& system)
    : ScheduledAction(system), map_(system.device, "fix state", 1), thermometer_(system) {}

void BerendsenBarostat::configure(const BerendsenSettings& settings,
                                  const Temperature& temperature) {
  settings_ = settings;
  thermometer_.configure(temperature);
}

void BerendsenBarostat::end_of_step(Stream& stream) {
  if (!due_) return;
  const Accumulators virial = thermometer_.sum(stream, accumulators_);
  launch(stream, 1,
         RelaxBox{settings_, thermometer_.view(), virial, system_.atoms.view().box, map_.data(),
                  system_.step_log.data(), system_.interrupt.data()});
  remap_atoms(stream, system_, {settings_.dilate_group, map_.data()});
}

}  // namespace tessera
