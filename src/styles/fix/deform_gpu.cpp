#include "src/styles/fix/deform_gpu.h"

#include <algorithm>

#include "domain.h"
#include "error.h"
#include "lib/runtime/vector_at.h"
#include "modify.h"
#include "src/core/atoms/host_migration.h"
#include "src/lammps/lists.h"
#include "src/lammps/version.h"
#include "src/styles/fix/clock_variables.h"
#include "src/styles/fix/first_obstacle.h"

namespace tessera {

using LAMMPS_NS::bigint;
using LAMMPS_NS::Domain;

// Swaps another box into LAMMPS for a scope, so that the CPU class deforms it and moves no atom.
class DeformGPU::StandIn {
 public:
  enum class Flips { no, yes };

  StandIn(DeformGPU& fix, const DeformedBox& box, Flips flips)
      : fix_(fix),
        real_box_(fix.host_box()),
        remap_(std::exchange(fix.remapflag, Domain::NO_REMAP)),
        flips_(std::exchange(fix.flipflag, flips == Flips::yes ? 1 : 0)) {
    fix_.set_host_box(box);
  }
  ~StandIn() {
    fix_.set_host_box(real_box_);
    fix_.remapflag = remap_;
    fix_.flipflag = flips_;
  }
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;

 private:
  DeformGPU& fix_;
  DeformedBox real_box_;
  int remap_, flips_;
};

// The CPU class sets up `volume` only under its own name.
DeformGPU::DeformGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
    : ScheduledFix(lmp, count, under_plain_name(arguments)) {}

void DeformGPU::init() {
  ScheduledFix::init();
  ahead_.reset();
}

std::string DeformGPU::obstacle() const {
  VariableNames names;
  bool follows_box = false;
  for (int part = 0; part < 6; ++part) {
    if (set[part].style == VARIABLE)
      names.insert(names.end(), {set[part].hstr, set[part].hratestr});
    follows_box |= part >= 3 && (set[part].style == ERATERS || set[part].style == TRATE);
  }
  constexpr int reshapes = BOX_CHANGE_SIZE | BOX_CHANGE_SHAPE;
  const auto fixes = all_fixes(modify);
  if (follows_box && std::any_of(fixes.begin(), fixes.end(), [&](const Fix* fix) {
        return fix != this && (fix->box_change & reshapes) != 0;
      })) {
    return "a barostat and a tilt's erate/rescale or trate";
  }
  if (follows_box && domain->nonperiodic == 2)
    return "a shrink-wrapped box and a tilt's erate/rescale or trate";
  return first_obstacle({variable_obstacle(lmp, names), flip_obstacle(*this)});
}

// The images of an atom that does not move with the box slide past each other.
bool DeformGPU::sees_wrapping() const { return remapflag != Domain::X_REMAP || igroup != 0; }

DeformedBox DeformGPU::host_box() const {
  const Domain& box = *domain;
  return {vector_at(box.boxlo),
          vector_at(box.boxhi),
          {box.yz, box.xz, box.xy},
          {read_cell_rate(*lmp), vector_at(box.h_ratelo)},
          tilt_shifts(*this)};
}

void DeformGPU::set_host_box(const DeformedBox& box) {
  store_vector(box.lo, domain->boxlo);
  store_vector(box.hi, domain->boxhi);
  domain->yz = box.tilts.x;
  domain->xz = box.tilts.y;
  domain->xy = box.tilts.z;
  domain->set_global_box();
  domain->set_local_box();
  set_host_motion(box);
}

void DeformGPU::set_host_motion(const DeformedBox& box) {
  const Triangular& rate = box.flow.cell_rate;
  store_vector(rate.diagonal(), domain->h_rate);
  store_vector({rate.yz, rate.xz, rate.xy}, domain->h_rate + 3);
  store_vector(box.flow.lo_rate, domain->h_ratelo);
  set_tilt_shifts(*this, box.tilt_shifts);
}

void DeformGPU::begin_step(bigint step) {
  last_begun_ = step;
  fetched_since_begun_ = false;
  ScheduledFix::begin_step(step);
}

void DeformGPU::plan(bigint step) {
  const StandIn stand_in(*this, ahead_ ? *ahead_ : host_box(), StandIn::Flips::no);
  set_strain_clock(*this, *update);
  apply_strain();
  apply_volume();
  for (int axis = 0; axis < 3; ++axis) {
    if (set[axis].hi_target > set[axis].lo_target) continue;
    error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
               fmt::format("Fix deform leaves the box no length along {} at step {}. Use a smaller "
                           "strain",
                           "xyz"[axis], step));
  }
  const Vec3d unflipped{set[3].tilt_target, set[4].tilt_target, set[5].tilt_target};
  update_domain();
  DeformedBox planned = ahead_.emplace(host_box());
  planned.tilts = unflipped;
  action().plan(step, planned);
}

StepAction& DeformGPU::send_state() {
  const bigint now = update->ntimestep;
  DeformationSettings settings{{},
                               force_reneighbor != 0,
                               deforms_before_forces(*this),
                               remapflag == Domain::X_REMAP ? groupbit : 0,
                               remapflag == Domain::V_REMAP ? groupbit : 0};
  std::copy_n(dimflag, 6, settings.moves);
  action().upload(settings, {host_box(), flip != 0 && next_reneighbor == now});

  // A rebuild on the host may have flipped the box under the steps that are queued.
  ahead_.reset();
  const bool has_acted = fetched_since_begun_ && settings.before_forces;
  for (bigint step = has_acted ? now + 1 : now; step <= last_begun_; ++step) {
    update->ntimestep = step;
    if (action().is_due(step)) plan(step);
  }
  update->ntimestep = now;
  return action();
}

// Leaves the CPU class as it would be had it given the box this shape.
void DeformGPU::prepare_flip(const DeformedBox& box) {
  const StandIn stand_in(*this, box, StandIn::Flips::yes);
  for (int axis = 0; axis < 3; ++axis) {
    set[axis].lo_target = box.lo[axis];
    set[axis].hi_target = box.hi[axis];
    set[3 + axis].tilt_target = box.tilts[axis];
  }
  update_domain();
}

void DeformGPU::fetch_state() {
  fetched_since_begun_ = true;
  const DeformationState& state = action().reported();
  set_host_motion(state.last);
  flip = 0;
  next_reneighbor = -1;
  if (state.wants_flip) prepare_flip(state.last);
}

void DeformGPU::before_migration(const std::vector<int>& /*leavers*/) {
  set_host_motion(action().reported().last);
}

}  // namespace tessera
