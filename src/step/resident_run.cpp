#include "step/resident_run.h"

#include <algorithm>
#include <future>

#include "atom.h"
#include "comm.h"
#include "compute/device_sample.h"
#include "exceptions.h"
#include "fix.h"
#include "force.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "pair/scale_factors.h"
#include "plugin/errors.h"
#include "step/host_atoms.h"
#include "step/host_lists.h"
#include "step/lockstep.h"
#include "step/obstacles.h"
#include "step/resident.h"
#include "step/step_tallies.h"
#include "timer.h"
#include "update.h"

namespace tessera {
namespace {

using LAMMPS_NS::Timer;

// The device gets at most this many steps to work on while the host writes a dump.
constexpr int max_steps_behind_dump = 1000;

constexpr int per_atom_energy = LAMMPS_NS::ENERGY_ATOM;
constexpr int per_atom_virial = LAMMPS_NS::VIRIAL_ATOM;

std::unique_ptr<Stepper> make_stepper(System& system, ForceSet& forces) {
  if (system.ranks.several()) return std::make_unique<Lockstep>(system, forces);
  return std::make_unique<Resident>(system, forces);
}

}  // namespace

ResidentRun::ResidentRun(LAMMPS_NS::LAMMPS* lmp, System& system, ForceSet& forces,
                         PrecisionChoice& precision, AtomLink& link, StyleSet& styles,
                         const OffloadForces& offload)
    : lmp_(lmp),
      system_(system),
      forces_(forces),
      precision_(precision),
      link_(link),
      styles_(styles),
      offload_(offload),
      stepper_(make_stepper(system, forces)),
      sampling_(lmp, system, forces, styles),
      late_dumps_(lmp) {}

template <class Function>
void ResidentRun::guarded(Function function) {
  // After an error of its own, a rank cannot count on the others.
  const auto unless_alone = [&](Damage damage) {
    return system_.ranks.several() ? Damage::out_of_reach : damage;
  };
  with_lammps_errors(lmp_, [&] {
    try {
      function();
    } catch (const SharedError&) {
      recover(Damage::halted);
      throw;
    } catch (const LAMMPS_NS::LAMMPSAbortException&) {
      recover(unless_alone(Damage::none));
      throw;
    } catch (const LAMMPS_NS::LAMMPSException&) {
      recover(Damage::none);
      throw;
    } catch (...) {
      recover(unless_alone(Damage::halted));
      throw;
    }
  });
}

// A program that catches the ERROR may go on, so LAMMPS gets all of the step that its clock shows.
// That is the last whole one, unless the device has halted in the middle of a step.
void ResidentRun::recover(Damage damage) {
  // The first error is the one to report.
  const auto attempt = [](auto action) {
    try {
      action();
      return true;
    } catch (const std::exception&) {
      return false;
    }
  };
  attempt([&] { damage == Damage::none ? write_late_dumps() : late_dumps_.write(); });
  attempt([&] { late_dumps_.finish(); });
  if (atoms_on_device_ && damage == Damage::none && !attempt([&] { stepper_->wait(); }))
    damage = Damage::halted;
  if (atoms_on_device_ && damage != Damage::out_of_reach) {
    attempt([&] {
      lmp_->update->ntimestep = stepper_->abandon();
      fetch_numbers();
      fetch_atoms();
    });
  }
  if (damage == Damage::none) {
    attempt([&] {
      settle();
      restore_host_lists();
    });
  }
  running_ = atoms_on_device_ = false;
  link_.atoms_rearranged();
}

void ResidentRun::begin() {
  visits_.survey(lmp_);
  rules_ = neighbor_rules(*lmp_, visits_, precision_.is_named_double());
  scales_vary_ = !scale_variables(*lmp_).empty();
  fixes_.clear();
  rebuilding_fixes_.clear();
  for (LAMMPS_NS::Fix* fix : lmp_->modify->get_fix_list()) {
    if (auto* device_fix = dynamic_cast<DeviceFix*>(fix)) fixes_.push_back(device_fix);
    if (acts_in_announced_rebuilds(*fix)) rebuilding_fixes_.push_back(fix);
  }
  samples_.clear();
  for (LAMMPS_NS::Compute* compute : lmp_->modify->get_compute_list()) {
    if (auto* sample = dynamic_cast<DeviceSample*>(compute)) samples_.push_back(sample);
  }
  steps_with_atoms_ = 0;
}

void ResidentRun::start(LAMMPS_NS::bigint step) {
  system_.device.activate();
  builds_at_start_ = lmp_->neighbor->ncalls;
  dangers_at_start_ = lmp_->neighbor->ndanger;
  adaptations_.survey(*lmp_);
  send_everything();
  stepper_->start(step, lmp_->neighbor->ago,
                  {lammps_warnings(lmp_), [this](std::int64_t at) { rebuild_on_host(at); },
                   [this](const std::vector<Leaver>& leavers) { migrate(leavers); },
                   [this](std::int64_t at) { return retune(at); },
                   [this](std::int64_t at) { use_double(at); }});
  link_.send(AtomStore::Field::force);
}

void ResidentRun::use_double(std::int64_t step) {
  const PrecisionChoice::Scope scope(precision_, PrecisionChoice::Purpose::dynamics);
  precision_.use_double(step);
  styles_.update_terms();
}

bool ResidentRun::retune(std::int64_t step) {
  const bool scaled = scales_vary_ && send_scale_factors(*lmp_, step);
  return std::exchange(adapted_, false) || scaled;
}

// The earlier steps finish first, so that none is ever queued again with the new settings.
Rebuild ResidentRun::adapt(bool steps_queued) {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  if (!adaptations_.plan(now)) return Rebuild::as_scheduled;
  write_late_dumps();
  if (steps_queued) stepper_->wait();
  if (adaptations_.changes_pressure()) return Rebuild::on_host;
  adaptations_.apply(now);
  if (adaptations_.changes_charges()) link_.send_properties();
  styles_.update_terms();
  adapted_ = true;
  return system_.ranks.any(forces_.outdated()) ? Rebuild::to_settle : Rebuild::as_scheduled;
}

void ResidentRun::send_everything() {
  const PrecisionChoice::Scope scope(precision_, PrecisionChoice::Purpose::dynamics);
  precision_.apply();
  styles_.update_terms();
  link_.send_atoms();
  system_.atoms.keep_velocities(true);
  link_.send(AtomStore::Field::velocity);
  link_.send_images();
  styles_.update_topologies();

  const Ranges ranges = skin_.ranges(styles_, *lmp_, system_, rules_, stepper_->schedule());
  Stepper::Setup setup{{}, {}, ranges, rules_};
  for (ForceStyle* style : styles_.all()) {
    if (!style->computes()) continue;
    style->before_evaluation();
    setup.forces.push_back(&style->term());
  }
  send_scale_factors(*lmp_, lmp_->update->ntimestep);
  for (DeviceFix* fix : fixes_) setup.actions.push_back(&fix->send_state());
  stepper_->configure(setup);
}

Rebuild ResidentRun::rebuild_wanted(Visit visit, bool tallies_atoms, bool last) const {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  for (const LAMMPS_NS::Fix* fix : rebuilding_fixes_) {
    if (fix->next_reneighbor == now) return Rebuild::on_host;
  }
  if (now == lmp_->output->next_restart && lmp_->output->restart_flag != 0) return Rebuild::counted;
  if (rules_.on_host) return Rebuild::as_scheduled;
  // LAMMPS finds the ghosts of atoms outside their subdomain only on one rank, and not with tiles.
  const bool needs_ghosts = visit >= Visit::ghosts || tallies_atoms;
  const bool tiled = lmp_->comm->style == LAMMPS_NS::Comm::TILED;
  if (system_.ranks.several() ? needs_ghosts : tiled && (needs_ghosts || last))
    return Rebuild::to_settle;
  // LAMMPS's grids and meshes reach half of its own skin beyond the box, and our lists last longer.
  const bool uses_grids = visit >= Visit::ghosts || (last && visits_.may_need_ghosts());
  return uses_grids && rules_.is_free() && !system_.ranks.several() ? Rebuild::to_settle
                                                                    : Rebuild::as_scheduled;
}

Visit ResidentRun::plan_visit(bool last) {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  Visit visit = visits_.on(now);
  if (visit >= Visit::atoms) ++steps_with_atoms_;
  if (last) visit = std::max(visit, Visit::atoms);
  for (DeviceFix* fix : fixes_) {
    if (fix->begin_step(now)) visit = std::max(visit, Visit::ghosts);
  }
  return visit;
}

void ResidentRun::step(int eflag, int vflag, bool last) {
  guarded([&] {
    const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
    const bool was_running = running_;
    Visit visit = Visit::none;
    try {
      visit = plan_visit(last);
      if (!running_) start(now - 1);
    } catch (...) {
      // The step has not begun.
      lmp_->update->ntimestep = now - 1;
      throw;
    }
    running_ = atoms_on_device_ = host_lists_stale_ = true;

    eflag_ = eflag;
    vflag_ = vflag;
    if (visit < Visit::atoms) {
      eflag_ &= ~per_atom_energy;
      vflag_ &= ~per_atom_virial;
      // Zero, since compute fep takes any other value to mean that per-atom arrays exist.
      lmp_->update->eflag_atom = lmp_->update->vflag_atom = 0;
    }
    // LAMMPS asks for per-atom tallies whenever anything is due, also if nothing will read them.
    const Request for_host = request_of(eflag_, vflag_);
    const Request request = visit >= Visit::tallies ? request_of(eflag, vflag) : for_host;
    Rebuild wanted = rebuild_wanted(visit, for_host.per_atom(), last);
    wanted = std::max(wanted, adapt(was_running));
    // Only then does a fix say when it acts next.
    if (wanted == Rebuild::on_host) visit = std::max(visit, Visit::numbers);
    stepper_->step(request, visit != Visit::none, wanted);
    if (visit != Visit::none || now >= late_dumps_.step() + max_steps_behind_dump) {
      write_late_dumps();
    }
    if (visit == Visit::none) return;
    fetch(visit);
    sampling_.start_visit(request);
    visit_host(visit);
  });
}

void ResidentRun::visit_host(Visit visit) {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  const std::int64_t evaluations = offload_.evaluations();
  lmp_->timer->stamp();
  for (DeviceFix* fix : fixes_) fix->end_step(now);
  visits_.run_end_of_step_fixes(now, atoms_on_device_ ? &sampling_ : nullptr);
  lmp_->timer->stamp(Timer::MODIFY);
  if (now == lmp_->output->next) {
    if (now == lmp_->output->next_dump_any) late_dumps_.finish();
    if (atoms_on_device_ && now == lmp_->output->next_dump_any) {
      for (const AtomStore::Field field : visits_.dumped_fields(now)) link_.fetch(field);
      // Steps that need the host, or LAMMPS's variables, cannot run beside a dump.
      if (!system_.ranks.several() && !scales_vary_) {
        late_dumps_.postpone();
        stepper_->hold();
      }
    }
    lmp_->output->write(now);
    lmp_->timer->stamp(Timer::OUTPUT);
  }
  // A compute that evaluates forces has used the device's arrays for its own ends.
  if (visit == Visit::control || offload_.evaluations() != evaluations) running_ = false;
}

// Only this thread touches LAMMPS; the other feeds the device the steps that have gathered.
void ResidentRun::write_late_dumps() {
  if (!late_dumps_.waiting()) return;
  std::future<void> feeding = std::async(std::launch::async, [&] { stepper_->release(); });
  lmp_->timer->stamp();
  late_dumps_.write();
  lmp_->timer->stamp(Timer::OUTPUT);
  feeding.get();
}

void ResidentRun::end() {
  guarded([&] {
    write_late_dumps();
    late_dumps_.finish();
  });
  if (atoms_on_device_) {
    guarded([&] { fetch(Visit::atoms); });
  }
  guarded([&] { settle(); });
}

// LAMMPS's ghosts are restored next, and commands between runs expect atoms with their owners.
void ResidentRun::settle() {
  if (!std::exchange(running_, false) || !stepper_->settle()) return;
  link_.restore_atom_map();
  host_lists_stale_ = true;
}

void ResidentRun::fetch(Visit visit) {
  stepper_->wait();
  fetch_numbers();
  if (visit >= Visit::atoms) fetch_atoms();
  // Per-atom tallies are sized and cleared for the ghosts too, so those must be settled first.
  if (visit >= Visit::ghosts || request_of(eflag_, vflag_).per_atom()) restore_host_lists();
  std::vector<TallyOwner*> owners(styles_.all().begin(), styles_.all().end());
  owners.insert(owners.end(), fixes_.begin(), fixes_.end());
  deliver_step_tallies(*lmp_, forces_, owners, eflag_, vflag_);
}

void ResidentRun::fetch_atoms() {
  link_.fetch_atoms();
  for (DeviceFix* fix : fixes_) fix->fetch_atom_state();
  atoms_on_device_ = false;
}

void ResidentRun::fetch_numbers() {
  link_.fetch_box();
  for (DeviceFix* fix : fixes_) fix->fetch_state();
  lmp_->neighbor->ago = stepper_->age();
  lmp_->neighbor->ncalls = builds_at_start_ + stepper_->rebuilds();
  lmp_->neighbor->ndanger = dangers_at_start_ + stepper_->dangerous_rebuilds();
  link_.accept_host_builds();
}

void ResidentRun::restore_host_lists() {
  if (!std::exchange(host_lists_stale_, false)) return;
  if (system_.ranks.several() && rules_.on_host) {
    // They date from the last rebuild, as they would on the CPU.
    lmp_->comm->forward_comm();
  } else {
    refresh_host_lists(lmp_);
  }
}

void ResidentRun::migrate(const std::vector<Leaver>& leavers) {
  link_.fetch_box();
  for (DeviceFix* fix : fixes_) fix->before_migration(leavers);
  link_.migrate(leavers);
  styles_.update_topologies();
  for (DeviceFix* fix : fixes_) fix->update_topology();
  for (DeviceSample* sample : samples_) sample->update_topology();
}

void ResidentRun::rebuild_on_host(std::int64_t step) {
  const LAMMPS_NS::bigint queued_to = std::exchange(lmp_->update->ntimestep, step);
  fetch_numbers();
  link_.fetch_atoms();
  for (DeviceFix* fix : fixes_) fix->before_host_rebuild();
  // The fixes that act in a rebuild may read computes. If one fails, the host has the last word.
  running_ = atoms_on_device_ = host_lists_stale_ = false;
  reneighbor_on_host(lmp_);
  adaptations_.apply(step);
  link_.atoms_rearranged();
  send_everything();
  running_ = atoms_on_device_ = host_lists_stale_ = true;
  lmp_->update->ntimestep = queued_to;
}

Tensor<double> ResidentRun::kinetic_sum(KineticGroups groups) {
  return stepper_->kinetic_sum(groups);
}

}  // namespace tessera
