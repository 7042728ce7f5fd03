#include "src/run/host_code.h"

#include "comm.h"
#include "force.h"
#include "src/core/atoms/host_forces.h"
#include "src/run/edits/atom_edits.h"
#include "src/run/host_steps.h"
#include "timer.h"
#include "update.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS::FixConst;
using LAMMPS_NS::bigint, LAMMPS_NS::Fix, LAMMPS_NS::Timer;

constexpr int inside_step =
    INITIAL_INTEGRATE | POST_INTEGRATE | PRE_FORCE | PRE_REVERSE | POST_FORCE | FINAL_INTEGRATE;
constexpr int inside_rebuild = PRE_EXCHANGE | PRE_NEIGHBOR | POST_NEIGHBOR;
constexpr FieldSet forces = FieldSet{field::force} | summed_particle_fields;

// For the force styles, which also read the velocities of ghosts, and orientations.
Access access_of_styles() {
  Access access = Access::reading(FieldSet::all() - FieldSet{field::force});
  access.ghosts = true;
  return access;
}

// At these hooks the host's forces have not yet reached the device.
bool joins_forces(Hook hook) { return hook == Hook::pre_force || hook == Hook::pre_reverse; }

bool acts_only_in_announced_rebuilds(const Fix& fix) {
  return fix.force_reneighbor != 0 && among(fix.style, "balance");
}

// Those that have any hook before the end of a step. The fix of `package omp` only serves others.
std::vector<Fix*> fixes_on_host(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<Fix*> fixes;
  const std::vector<Fix*> edited = AtomEdits::fixes(lmp);
  for (Fix* fix : fixes_in_order(lmp)) {
    if (std::count(edited.begin(), edited.end(), fix) != 0) continue;
    if (device_form(fix) == nullptr && dynamic_cast<PackageFix*>(fix) == nullptr &&
        (minimizes(lmp) || !HostSteps::takes(*fix)) &&
        ((hooks_of(lmp, *fix) & (inside_step | inside_rebuild)) != 0 || fix->force_reneighbor != 0))
      fixes.push_back(fix);
  }
  if (fixes.size() == 1 && among(fixes[0]->style, "OMP") && force_styles_on_host(lmp).empty())
    fixes.clear();
  return fixes;
}

}  // namespace

HostCode::HostCode(LAMMPS_NS::LAMMPS* lmp, Context& context, StepTallies& tallies,
                   const GroupFunctions& group_functions, Run run)
    : lmp_(lmp),
      context_(context),
      costs_(context.report.host_costs()),
      tallies_(tallies),
      group_functions_(group_functions),
      run_(std::move(run)),
      virial_(context.system) {}

std::vector<std::string> HostCode::commands(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<std::string> names = force_styles_on_host(lmp);
  const std::vector<Fix*> inside = fixes_on_host(lmp);
  for (Fix* fix : fixes_in_order(lmp)) {
    if (minimizes(lmp) && hooks_of(lmp, *fix) == 0) continue;
    const bool has_obstacle = dynamic_cast<DeviceFix*>(fix) != device_form(fix);
    if (has_obstacle || (std::count(inside.begin(), inside.end(), fix) != 0 &&
                         !acts_only_in_announced_rebuilds(*fix)))
      names.push_back(described(*fix));
  }
  return names;
}

void HostCode::survey() {
  const std::vector<std::string> styles = force_styles_on_host(*lmp_);
  adds_forces_ = has_atom_tallies_ = has_styles_ = !styles.empty();
  ghosts_last_ = false;
  styles_ = {};
  styles_command_ =
      costs_.enter(LAMMPS_NS::utils::join_words(styles, ", "), "use styles that have a /gpu form");
  device_fixes_ = device_fixes(*lmp_);
  host_fixes_.clear();
  announcing_.clear();
  in_rebuilds_.clear();
  for (Fix* fix : fixes_on_host(*lmp_)) {
    const int hooks = hooks_of(*lmp_, *fix);
    if (fix->force_reneighbor != 0) announcing_.push_back(fix);
    if ((hooks & inside_rebuild) != 0 && !acts_only_in_announced_rebuilds(*fix))
      in_rebuilds_.push_back(fix);
    if ((hooks & inside_step) == 0) continue;
    ghosts_last_ |= host_fixes_.emplace_back(lmp_, fix).access().ghosts;
    adds_forces_ |= (hooks & (PRE_FORCE | PRE_REVERSE)) != 0;
    has_atom_tallies_ |= (fix->energy_peratom_flag != 0 && fix->thermo_energy != 0) ||
                         (fix->virial_peratom_flag != 0 && fix->thermo_virial != 0);
  }
  ghosts_last_ |= adds_forces_;

  entries_.clear();
  add_entries(Hook::initial_integrate, INITIAL_INTEGRATE);
  add_entries(Hook::post_integrate, POST_INTEGRATE);
  add_entries(Hook::pre_force, PRE_FORCE);
  add_entries(Hook::pre_reverse, PRE_REVERSE);
  add_entries(Hook::post_force, POST_FORCE);
  add_entries(Hook::final_integrate, FINAL_INTEGRATE);
  add_entries(Hook::end_of_step, END_OF_STEP);
}

// The host's fixes that end a step are left to HostReaders.
void HostCode::add_entries(Hook hook, int mask) {
  auto next = device_fixes_.begin();
  auto on_host = host_fixes_.begin();
  for (Fix* fix : fixes_in_order(*lmp_)) {
    const bool acts = (hooks_of(*lmp_, *fix) & mask) != 0;
    if (DeviceFix* ours = device_form(fix)) {
      ++next;
      if (joins_forces(hook)) continue;
      entries_.push_back(
          {hook, fix, nullptr, ours, acts, ours,
           costs_.enter(command_of(*fix),
                        "have it act less often, or give it variables of the clock")});
    } else if (on_host != host_fixes_.end() && &on_host->fix() == fix) {
      HostFix& host_fix = *on_host++;
      if (!acts || hook == Hook::end_of_step) continue;
      entries_.push_back({hook, fix, &host_fix, nullptr, false,
                          next != device_fixes_.end() ? *next : nullptr,
                          costs_.enter(command_of(*fix), host_fix.cure())});
    }
  }
}

bool HostCode::calls_for_rebuild(bigint step) const {
  return std::any_of(announcing_.begin(), announcing_.end(),
                     [&](const Fix* fix) { return fix->next_reneighbor == step; });
}

bool HostCode::charge_rebuild(bigint step) {
  std::vector<const Fix*> fixes = in_rebuilds_;
  std::copy_if(announcing_.begin(), announcing_.end(), std::back_inserter(fixes),
               [&](const Fix* fix) { return fix->next_reneighbor == step; });
  for (const Fix* fix : fixes) {
    costs_.involve(costs_.enter(command_of(*fix), "have it act less often"), Access::everything(),
                   step);
  }
  return !fixes.empty();
}

Access HostCode::plan(bigint step) {
  Access total = adds_forces_ ? access_of_styles() : Access{};
  planned_.clear();
  pre_force_.clear();
  pre_reverse_.clear();
  may_change_settings_ = forces_cleared_ = false;
  styles_virial_ = {};
  bool joins = false;  // whether the last call may take the next entry too
  for (Entry& entry : entries_) {
    if (entry.on_host == nullptr) {
      entry.access = entry.on_device->access_at(entry.hook, step);
    } else {
      entry.access = entry.on_host->due(step) ? entry.on_host->access() : Access{};
    }
    if (entry.access.globals) {
      total |= entry.access;
      may_change_settings_ |= entry.on_host != nullptr && entry.on_host->changes_anything();
      joins =
          joins && (planned_.back()[0]->hook < Hook::pre_force) == (entry.hook < Hook::pre_force);
      if (joins_forces(entry.hook)) {
        (entry.hook == Hook::pre_force ? pre_force_ : pre_reverse_).push_back(&entry);
        continue;
      }
      if (!joins) planned_.emplace_back();
      planned_.back().push_back(&entry);
      joins = entry.on_host != nullptr;
    }
    joins = joins && !entry.has_kernels;
  }
  return total;
}

// Whether host code after the forces has the ghosts made anyway, before any atom moves.
bool HostCode::makes_ghosts_anyway() const {
  return std::any_of(planned_.begin(), planned_.end(), [](const Entries& entries) {
    return entries[0]->hook == Hook::post_force && entries[0]->access.ghosts;
  });
}

HostCalls HostCode::calls() {
  HostCalls calls;
  if (adds_forces_) {
    calls.push_back({Hook::pre_force, nullptr, [this] { start_forces(); }});
    calls.push_back(
        {Hook::pre_reverse, nullptr, [this] { finish_forces(); }, [this] { compute_styles(); }});
  } else if (ghosts_last_ && !makes_ghosts_anyway()) {
    // LAMMPS's lists hold as long as the device's only if both are built from the same positions.
    HostCall& lists =
        calls.emplace_back(HostCall{Hook::pre_reverse, nullptr, [this] { make_ghosts(); }});
    lists.only_after_rebuild = true;
  }
  for (const Entries& entries : planned_) {
    DeviceFix* next = entries[0]->next_on_device;
    calls.push_back({entries[0]->hook,
                     next != nullptr ? static_cast<StepAction*>(&next->term()) : nullptr,
                     [this, &entries] { call(entries); }});
  }
  return calls;
}

void HostCode::call(const Entries& entries) {
  const Hook hook = entries[0]->hook;
  start_call(hook);
  if (hook > Hook::pre_force && !std::exchange(forces_cleared_, true) &&
      has_host_only_forces(*lmp_->atom))
    clear_host_forces(*lmp_->atom, context_.threads);
  run(entries);
  send(entries, FieldSet::all());
  if (hook < Hook::pre_force && calls_for_rebuild(lmp_->update->ntimestep))
    context_.stepper->ask_for_host_rebuild();
  end_call(hook);
}

void HostCode::make_ghosts() {
  start_call(Hook::pre_reverse);
  Access access = Access::reading({field::position});
  access.ghosts = true;
  costs_.involve(
      costs_.enter("LAMMPS's own ghosts and lists", "do without what needs them on the host"),
      access, lmp_->update->ntimestep);
  context_.atoms.open(access);
  context_.atoms.step_queued();
  costs_.end_pause();
}

void HostCode::start_forces() {
  start_call(Hook::pre_force);
  if (has_styles_) costs_.involve(styles_command_, access_of_styles(), lmp_->update->ntimestep);
  context_.atoms.open(access_of_styles());
  context_.atoms.clear_forces();
  forces_cleared_ = true;
  run(pre_force_);
  send(pre_force_, FieldSet::all() - forces);
}

void HostCode::compute_styles() {
  tallies_.clear_styles();
  lmp_->timer->stamp();
  costs_.time(styles_command_, [&] {
    styles_virial_ = styles_.compute(*lmp_, context_.offload, tallies_.eflag(), tallies_.vflag());
  });
  lmp_->timer->stamp(Timer::PAIR);
}

void HostCode::finish_forces() {
  AtomOwner& atoms = context_.atoms;
  reported_ = context_.pipeline.forces().reported();
  atoms.add_device_forces();
  run(pre_reverse_);
  if (lmp_->force->newton != 0) lmp_->comm->reverse_comm();
  atoms.open({{}, forces});
  send(pre_reverse_, FieldSet::all());
  end_call(Hook::pre_reverse);
}

void HostCode::start_call(Hook hook) {
  costs_.start_pause();
  context_.atoms.step_queued();
  run_.fetch_globals(hook);
  loads_ = context_.system.atoms.loads();
  evaluations_ = context_.offload.evaluations();
  if (may_change_settings_) reported_ = context_.pipeline.forces().reported();
}

void HostCode::run(const Entries& entries) {
  lmp_->timer->stamp();
  for (const Entry* entry : entries) {
    costs_.involve(entry->command, entry->access, lmp_->update->ntimestep);
    // Unless it takes whole atoms, it may sum them on the device.
    if (!entry->access.whole_atoms && context_.atoms.device_leads() && !joins_forces(entry->hook))
      context_.atoms.send_written();
    const bool delivers = entry->hook > Hook::pre_force;
    const bool per_atom = delivers && entry->access.whole_atoms &&
                          request_of(tallies_.eflag(), tallies_.vflag()).per_atom();
    const AtomOwner::Handle atoms =
        context_.atoms.open(per_atom ? entry->access | Access::with_ghosts() : entry->access);
    if (delivers && context_.offload.evaluations() == evaluations_) {
      tallies_.deliver(device_fixes_,
                       per_atom ? StepTallies::Detail::per_atom : StepTallies::Detail::global);
    }
    const GroupFunctions::Scope group_values(group_functions_, entry->access);
    costs_.time(entry->command, [&] { run(*entry); });
  }
  lmp_->timer->stamp(Timer::MODIFY);
}

void HostCode::run(const Entry& entry) {
  if (entry.on_host == nullptr) return entry.on_device->run_at(entry.hook);
  entry.on_host->call(context_, [&] {
    Fix& fix = *entry.fix;
    const int vflag = tallies_.vflag();
    const bool in_minimization = minimizes(*lmp_);
    switch (entry.hook) {
      case Hook::initial_integrate:
        return fix.initial_integrate(vflag);
      case Hook::post_integrate:
        return fix.post_integrate();
      case Hook::pre_force:
        return in_minimization ? fix.min_pre_force(vflag) : fix.pre_force(vflag);
      case Hook::pre_reverse:
        return in_minimization ? fix.min_pre_reverse(tallies_.eflag(), vflag)
                               : fix.pre_reverse(tallies_.eflag(), vflag);
      case Hook::post_force:
        return in_minimization ? fix.min_post_force(vflag) : fix.post_force(vflag);
      default:
        return fix.final_integrate();
    }
  });
}

void HostCode::send(const Entries& entries, FieldSet fields) {
  const bool changes_anything = std::any_of(entries.begin(), entries.end(), [](const Entry* entry) {
    return entry->on_host != nullptr && entry->on_host->changes_anything();
  });
  const bool evaluated = context_.offload.evaluations() != evaluations_;
  if (!evaluated) context_.atoms.send_written(fields);
  if (changes_anything) run_.follow_settings();
  if (!evaluated && loads_ == context_.system.atoms.loads() &&
      !(changes_anything && context_.pipeline.outdated()))
    return;

  run_.reload();
  if (may_change_settings_) context_.pipeline.forces().restore(reported_);
  for (const Entry& entry : entries_) {
    const bool has_tallied = !entries.empty() && &entry < entries[0] &&
                             entry.hook == Hook::post_force && entry.has_kernels;
    // Rigid bodies and RATTLE go on to tally at their last hook.
    if (has_tallied && (hooks_of(*lmp_, *entry.fix) & FINAL_INTEGRATE) == 0)
      tallies_.keep(entry.on_device);
  }
  loads_ = context_.system.atoms.loads();
  evaluations_ = context_.offload.evaluations();
}

void HostCode::end_call(Hook hook) {
  if (hook > Hook::pre_force && !empty() && request_of(0, tallies_.vflag()).virial) {
    Tensor<double> virial = styles_virial_;
    for (const HostFix& on_host : host_fixes_) {
      const Fix& fix = on_host.fix();
      if (fix.virial_global_flag != 0 && fix.thermo_virial != 0) virial += tensor_at(fix.virial);
    }
    virial_.send(virial, context_.pipeline.forces().accumulator_of(virial_));
  }
  context_.atoms.step_queued();
  costs_.end_pause();
}

}  // namespace tessera
