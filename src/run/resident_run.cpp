#include "src/run/resident_run.h"

#include <algorithm>
#include <future>
#include <tuple>

#include "atom.h"
#include "comm.h"
#include "domain.h"
#include "exceptions.h"
#include "force.h"
#include "neighbor.h"
#include "output.h"
#include "src/core/atoms/host_lists.h"
#include "src/core/breaking_bonds.h"
#include "src/core/charge_fix.h"
#include "src/core/errors.h"
#include "src/lammps/boundaries.h"
#include "src/lammps/lists.h"
#include "src/run/scale_factors.h"
#include "timer.h"
#include "update.h"

namespace tessera {
namespace {

using LAMMPS_NS::Timer;

// The device gets at most this many steps to work on while the host writes a dump.
constexpr int max_steps_behind_dump = 1000;

}  // namespace

ResidentRun::ResidentRun(LAMMPS_NS::LAMMPS* lmp, Context& context)
    : lmp_(lmp),
      context_(context),
      atoms_(context.atoms),
      stepper_(*context.stepper),
      costs_(context.report.host_costs()),
      tallies_(*lmp, context),
      host_code_(lmp, context, tallies_, group_functions_,
                 {[this](Hook hook) { fetch_globals_at(hook); }, [this] { follow_settings(); },
                  [this] { reload(); }}),
      edits_(lmp, context,
             {[this] { fetch_globals_at(Hook::post_integrate); }, [this] { recount(); }}),
      late_dumps_(lmp) {}

void ResidentRun::guarded(const std::function<void()>& function) {
  // After an error of its own, a rank cannot count on the others.
  const auto unless_alone = [&](Damage damage) {
    return context_.system.ranks.several() ? Damage::out_of_reach : damage;
  };
  with_lammps_errors(lmp_, [&] {
    try {
      function();
    } catch (const SharedError&) {
      recover(Damage::interrupted);
      throw;
    } catch (const LAMMPS_NS::LAMMPSAbortException&) {
      recover(unless_alone(Damage::none));
      throw;
    } catch (const LAMMPS_NS::LAMMPSException&) {
      recover(Damage::none);
      throw;
    } catch (...) {
      recover(unless_alone(Damage::interrupted));
      throw;
    }
  });
}

// A program that catches the ERROR may go on, so LAMMPS gets all of the step that its clock shows.
// That is the last whole one, unless the device is interrupted in the middle of a step.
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
  attempt(
      [&] { damage == Damage::out_of_reach ? late_dumps_.finish_alone() : late_dumps_.finish(); });
  // Host code inside a step has left that step half done, as it would on the CPU.
  if (stepper_.in_host_call() && damage == Damage::none) damage = Damage::interrupted;
  if (atoms_.device_leads() && damage == Damage::none && !attempt([&] { stepper_.wait(); }))
    damage = Damage::interrupted;
  if (atoms_.device_leads() && damage != Damage::out_of_reach) {
    attempt([&] {
      lmp_->update->ntimestep = stepper_.abandon();
      fetch_globals();
      atoms_.open(Access::of_owned_atoms());
    });
  }
  if (damage == Damage::none) {
    attempt([&] {
      settle();
      atoms_.open(Access::with_ghosts());
    });
  }
  atoms_.start_over();
}

void ResidentRun::begin() {
  group_functions_.survey(lmp_);
  readers_.survey(lmp_, costs_);
  host_code_.survey();
  edits_.survey();
  if (readers_.often_needs_ghosts() ||
      ghosts_would_shift_wraps(*lmp_, context_, readers_, host_code_))
    host_code_.keep_ghosts();
  std::tie(rules_, always_on_host_) = neighbor_rules(*lmp_, context_, readers_, host_code_);
  scales_vary_ = !scale_variables(*lmp_).empty();
  atoms_.set_ghosts_last(host_code_.ghosts_last() ||
                         (context_.system.ranks.several() && rules_.on_host));
  fixes_ = device_fixes(*lmp_);
  context_.sampling.begin_run();
  with_lammps_errors(lmp_, [&] {
    for (DeviceFix* fix : fixes_) fix->begin_run();
  });
  under_way_ = lists_disagree_ = false;
}

void ResidentRun::start(LAMMPS_NS::bigint step) {
  context_.system.device.activate();
  builds_at_start_ = lmp_->neighbor->ncalls;
  dangers_at_start_ = lmp_->neighbor->ndanger;
  adaptations_.survey(*lmp_);
  send_everything();
  lists_disagree_ |= std::exchange(under_way_, true) && host_code_.ghosts_last() && rules_.check &&
                     context_.pipeline.outdated();
  host_lists_step_ = step;
  stepper_.start(
      step, lmp_->neighbor->ago,
      {{lammps_warnings(lmp_), [this](std::int64_t at) { use_double(at); }, std::nullopt},
       [this](std::int64_t at) { rebuild_on_host(at); },
       [this](const Leavers& leavers) { migrate(leavers, BeyondFace::stays); },
       [this](std::int64_t at) { drop_atoms(at); },
       [this](std::int64_t at) { return retune(at); }});
  atoms_.send({field::force});
}

void ResidentRun::use_double(std::int64_t step) {
  const PrecisionChoice::Scope scope(context_.precision, purpose_);
  context_.precision.use_double(step);
  context_.styles.update_terms();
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
  if (steps_queued) stepper_.wait();
  atoms_.fetch_groups();
  for (ChargeFix* fix : charge_fixes(*lmp_)) fix->fetch_charges();
  if (adaptations_.changes_pressure()) return Rebuild::on_host;
  adaptations_.apply(now);
  if (adaptations_.changes_charges()) atoms_.send_properties();
  context_.styles.update_terms();
  adapted_ = true;
  if (!context_.pipeline.outdated()) return Rebuild::as_scheduled;
  // A cutoff may have grown.
  const Ranges ranges = choose_ranges();
  if (!(std::exchange(setup_.ranges, ranges) == ranges)) stepper_.configure(setup_);
  return Rebuild::to_settle;
}

void ResidentRun::send_everything() {
  const PrecisionChoice::Scope scope(context_.precision, purpose_);
  context_.precision.apply();
  context_.styles.update_terms();
  atoms_.send({field::position, field::velocity, field::image});
  send_settings();
}

Ranges ResidentRun::choose_ranges() {
  return skin_.ranges(context_.styles, *lmp_, context_.system, rules_, stepper_.schedule());
}

void ResidentRun::send_settings() {
  context_.styles.update_topologies();
  setup_ = {{}, {}, choose_ranges(), rules_, read_face_rules(*lmp_->domain)};
  for (ForceStyle* style : context_.styles.all()) {
    if (!style->computes()) continue;
    style->before_evaluation();
    setup_.forces.push_back(&style->term());
  }
  send_scale_factors(*lmp_, lmp_->update->ntimestep);
  if (StepAction* regions = context_.regions.action()) setup_.actions.push_back(regions);
  if (StepAction* virial = host_code_.virial()) setup_.actions.push_back(virial);
  for (DeviceFix* fix : fixes_) setup_.actions.push_back(&fix->send_state());
  if (last_action_ != nullptr) setup_.actions.push_back(last_action_);
  stepper_.configure(setup_);
  time_step_ = lmp_->update->dt;
  settings_outdated_ = false;
}

// Between two steps, after host code that has changed some fields or settings.
void ResidentRun::send_changes() {
  write_late_dumps();
  const PrecisionChoice::Scope scope(context_.precision, purpose_);
  // Fix deform takes the wraps that the host has not seen as still to be followed.
  if (lmp_->domain->deform_vremap != 0) atoms_.open(Access::reading({field::position}));
  atoms_.fetch_fix_states();
  atoms_.send_written();
  adaptations_.survey(*lmp_);
  context_.styles.update_terms();
  send_settings();
}

void ResidentRun::follow_settings() {
  const PrecisionChoice::Scope scope(context_.precision, purpose_);
  context_.styles.update_terms();
  for (ForceStyle* style : context_.styles.all()) {
    if (style->computes()) style->before_evaluation();
  }
}

// The fixes' own state is in the middle of a step, and stays as it is.
void ResidentRun::reload() {
  const PrecisionChoice::Scope scope(context_.precision, purpose_);
  atoms_.open(Access::of_owned_atoms());
  context_.precision.apply();
  context_.styles.update_terms();
  atoms_.send({field::position, field::velocity, field::image});
  context_.styles.update_topologies();
  for (DeviceFix* fix : fixes_) fix->update_topology();
  setup_.ranges = choose_ranges();
  stepper_.configure(setup_);
  stepper_.rebuild_now(request_);
  atoms_.send({field::force});
  context_.sampling.start_step(request_);
  lists_disagree_ = rules_.check;
}

Rebuild ResidentRun::rebuild_wanted(const Access& access, Then then) const {
  const bool last = then == Then::end;
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  if (host_code_.calls_for_rebuild(now)) return Rebuild::on_host;
  if (lists_disagree_ || edits_.calls_for_rebuild(now)) return Rebuild::counted;
  if (now == lmp_->output->next_restart && lmp_->output->restart_flag != 0) return Rebuild::counted;
  if (rules_.on_host || host_code_.ghosts_last()) return Rebuild::as_scheduled;
  // LAMMPS finds the ghosts of atoms outside their subdomain only on one rank, and not with tiles.
  const bool needs_ghosts =
      access.ghosts || request_of(tallies_.eflag(), tallies_.vflag()).per_atom();
  const bool tiled = lmp_->comm->style == LAMMPS_NS::Comm::TILED;
  if (context_.system.ranks.several())
    return needs_ghosts ? Rebuild::to_settle : migration_wanted(access);
  if (tiled && (needs_ghosts || last)) return Rebuild::to_settle;
  // LAMMPS's grids and meshes reach half of its own skin beyond the box, and our lists last longer.
  const bool uses_grids = access.ghosts || (last && readers_.may_need_ghosts());
  return uses_grids && rules_.is_free() ? Rebuild::to_settle : Rebuild::as_scheduled;
}

// Whoever reads positions gets them wrapped, and on a fixed schedule as the CPU would have them.
Rebuild ResidentRun::migration_wanted(const Access& access) const {
  if (!rules_.defers_migration) return Rebuild::as_scheduled;
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  const LAMMPS_NS::bigint next_dump = lmp_->output->next_dump_any;
  if (access.reads.has(field::position) || now == next_dump) return Rebuild::without_strays;
  const LAMMPS_NS::bigint next_reader = min(next_dump, lmp_->update->laststep);
  const bool is_last_rebuild = !rules_.check && next_reader < now + rules_.every + rules_.delay;
  return is_last_rebuild ? Rebuild::migrating : Rebuild::as_scheduled;
}

Access ResidentRun::plan_access(Then then) {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  Access access = readers_.access_on(now);
  if (then == Then::end) access |= Access::of_owned_atoms();
  context_.regions.plan();
  for (DeviceFix* fix : fixes_) {
    fix->begin_step(now);
    access |= fix->access_on(now);
  }
  return access;
}

Access ResidentRun::queue_step(int eflag, int vflag, Then then, Access access) {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  const bool restarts = atoms_.device_is_lost();
  Access inside;
  try {
    access |= plan_access(then);
    inside = host_code_.plan(now);
    if (restarts) start(now - 1);
    if (!restarts && (settings_outdated_ || !atoms_.device_is_current())) send_changes();
  } catch (...) {
    // The step has not begun.
    lmp_->update->ntimestep = now - 1;
    throw;
  }
  atoms_.step_queued();
  if (access.device_tallies && host_code_.has_atom_tallies()) access |= Access::of_owned_atoms();

  // LAMMPS asks for per-atom tallies whenever anything is due, also if nothing will read them.
  const Access all = access | inside;
  tallies_.start_step(all.whole_atoms ? eflag : eflag & ~LAMMPS_NS::ENERGY_ATOM,
                      all.whole_atoms ? vflag : vflag & ~atom_virial_flags);
  // Zero, since compute fep takes any other value to mean that per-atom arrays exist.
  if (!all.whole_atoms) lmp_->update->eflag_atom = lmp_->update->vflag_atom = 0;
  request_ = all.device_tallies ? request_of(eflag, vflag)
                                : request_of(tallies_.eflag(), tallies_.vflag());
  Rebuild wanted = rebuild_wanted(all, then);
  wanted = std::max(wanted, adapt(!restarts));
  // Rebuilds that leave the faces alone must not follow each other, or atoms get far outside.
  const bool renews_lists =
      wanted == Rebuild::to_settle || (then == Then::end && context_.system.ranks.several());
  if (renews_lists && rules_.is_free() && faces_act(*lmp_))
    wanted = std::max(wanted, Rebuild::counted);
  lists_disagree_ = false;
  // A fix that rebuilds on the host says only then when it acts next, so the host must wait.
  access.globals |= wanted == Rebuild::on_host || host_code_.may_change_settings();
  HostCalls calls = host_code_.calls();
  edits_.add_calls(now, calls);
  if (!calls.empty()) write_late_dumps();
  context_.sampling.start_step(request_);
  age_before_ = stepper_.age();
  costs_.end_pause();
  stepper_.step(request_, access.globals ? Reports::yes : Reports::no, wanted, std::move(calls));
  settings_outdated_ = host_code_.may_change_settings();
  return access;
}

void ResidentRun::step(int eflag, int vflag, Then then) {
  guarded([&] {
    const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
    const Access access = queue_step(eflag, vflag, then, {});
    if (access.globals || now >= late_dumps_.step() + max_steps_behind_dump) write_late_dumps();
    late_dumps_.advance();
    if (!access.globals) return;
    const AtomOwner::Handle atoms = await_step(access);
    context_.sampling.start_step(request_);
    // Thermo output takes lost atoms off this count, which barostats and kspace styles use.
    const LAMMPS_NS::bigint counted = lmp_->atom->natoms;
    const GroupFunctions::Scope group_values(group_functions_, access);
    run_host_code(atoms);
    settings_outdated_ |= lmp_->update->dt != time_step_ || lmp_->atom->natoms != counted;
  });
}

void ResidentRun::run_host_code(const AtomOwner::Handle& atoms) {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  lmp_->timer->stamp();
  for (DeviceFix* fix : fixes_) fix->end_step(now);
  readers_.run_end_of_step_fixes(now, context_);
  lmp_->timer->stamp(Timer::MODIFY);
  if (now != lmp_->output->next) return;
  readers_.charge_output(now);
  // Steps that need the host, or LAMMPS's variables, cannot run beside a dump.
  if (atoms_.device_leads() && !context_.system.ranks.several() && !scales_vary_)
    late_dumps_.postpone(atoms);
  if (late_dumps_.waiting()) stepper_.hold();
  late_dumps_.before_output();
  lmp_->output->write(now);
  lmp_->timer->stamp(Timer::OUTPUT);
}

// Only this thread touches LAMMPS; the other feeds the device the steps that have gathered.
void ResidentRun::write_late_dumps() {
  if (!late_dumps_.waiting()) return;
  std::future<void> feeding = std::async(std::launch::async, [&] { stepper_.release(); });
  costs_.start_pause();
  readers_.charge_late_dumps(late_dumps_.dumps(), late_dumps_.step());
  lmp_->timer->stamp();
  late_dumps_.write();
  lmp_->timer->stamp(Timer::OUTPUT);
  costs_.end_pause();
  feeding.get();
}

void ResidentRun::end() {
  guarded([&] {
    write_late_dumps();
    late_dumps_.finish();
    if (atoms_.device_leads()) await_step(Access::of_owned_atoms());
    settle();
    under_way_ = false;
  });
}

void ResidentRun::charge_end() {
  costs_.involve(costs_.enter("the end of the run", "use longer runs"),
                 Access::reading({field::position}), lmp_->update->ntimestep);
  costs_.end_pause();
}

// Commands between runs expect atoms with their owners, and may change anything.
void ResidentRun::settle() {
  if (!atoms_.device_is_lost() && !host_code_.ghosts_last()) {
    atoms_.send_written();
    stepper_.settle();
  }
  atoms_.open(Access::of_owned_atoms() | Access::writing_all());
}

AtomOwner::Handle ResidentRun::await_step(const Access& access) {
  stepper_.wait();
  costs_.start_pause();
  fetch_globals();
  // Per-atom tallies are sized and cleared for the ghosts too, so those must be settled first.
  const bool per_atom =
      access.whole_atoms && request_of(tallies_.eflag(), tallies_.vflag()).per_atom();
  AtomOwner::Handle atoms = atoms_.open(per_atom ? access | Access::with_ghosts() : access);
  if (access.whole_atoms) host_code_.follow_box();
  tallies_.deliver(fixes_, per_atom ? StepTallies::Detail::per_atom : StepTallies::Detail::global);
  return atoms;
}

void ResidentRun::fetch_globals_at(Hook hook) {
  fetch_globals();
  if (hook < Hook::pre_force) lmp_->neighbor->ago = age_before_;
  // On several ranks LAMMPS finds ghosts only for atoms that are with their owners.
  if (context_.system.ranks.several() && rules_.on_host) return;
  if (stepper_.last_rebuild() <= host_lists_step_) return;
  host_lists_step_ = stepper_.last_rebuild();
  atoms_.outdate_ghosts();
}

void ResidentRun::fetch_globals() {
  atoms_.fetch_box();
  atoms_.fetch_groups();
  fetch_broken_bonds(*lmp_);
  for (DeviceFix* fix : fixes_) fix->fetch_state();
  lmp_->neighbor->ago = stepper_.age();
  lmp_->neighbor->ncalls = builds_at_start_ + stepper_.rebuilds();
  lmp_->neighbor->ndanger = dangers_at_start_ + stepper_.dangerous_rebuilds();
  atoms_.accept_host_builds();
}

void ResidentRun::migrate(const Leavers& leavers, BeyondFace fate) {
  atoms_.fetch_box();
  fetch_broken_bonds(*lmp_);
  for (DeviceFix* fix : fixes_) fix->before_migration(leavers.hosts);
  atoms_.migrate(leavers, fate);
  update_topologies(*lmp_, context_.styles);
}

// The fixes count their groups anew, and a kspace style its charges.
void ResidentRun::recount() {
  const PrecisionChoice::Scope scope(context_.precision, purpose_);
  context_.styles.update_terms();
  send_settings();
}

void ResidentRun::drop_atoms(std::int64_t step) {
  const LAMMPS_NS::bigint queued_to = std::exchange(lmp_->update->ntimestep, step);
  costs_.start_pause();
  costs_.involve(costs_.enter("dropping lost atoms", "keep them inside with a wall"),
                 Access::of_globals(), step);
  fetch_globals();
  migrate(stepper_.find_leavers(), BeyondFace::is_lost);
  recount();
  costs_.end_pause();
  lmp_->update->ntimestep = queued_to;
}

RebuildCause ResidentRun::cause_of_rebuild() const {
  if (always_on_host_) return *always_on_host_;
  if (stepper_.loses_atoms()) return {"lost atoms", "keep them inside with a wall"};
  if (adaptations_.changes_pressure())
    return {"the tail correction", "use pair_modify tail no, or adapt less often"};
  return {"flips of the box", "use flip no, if the tilt stays moderate"};
}

void ResidentRun::rebuild_on_host(std::int64_t step) {
  const LAMMPS_NS::bigint queued_to = std::exchange(lmp_->update->ntimestep, step);
  costs_.start_pause();
  if (!host_code_.charge_rebuild(step)) {
    const auto [name, cure] = cause_of_rebuild();
    costs_.involve(costs_.enter("rebuilds for " + name, cure), Access::everything(), step);
  }
  host_lists_step_ = step;
  fetch_globals();
  {
    const AtomOwner::Handle atoms = atoms_.open_for_rebuild();
    reneighbor_on_host(lmp_, context_.threads);
    adaptations_.apply(step);
  }
  send_everything();
  // A Monte Carlo fix has left those of its last trial.
  context_.pipeline.clear_tallies(all_sums);
  atoms_.step_queued();
  costs_.end_pause();
  lmp_->update->ntimestep = queued_to;
}

}  // namespace tessera
