#include "src/run/edits/atom_edits.h"

#include "atom.h"
#include "domain.h"
#include "dump.h"
#include "output.h"
#include "src/core/device_compute.h"
#include "src/core/host_fix.h"
#include "src/run/host_steps.h"
#include "timer.h"

namespace tessera {
namespace {

using LAMMPS_NS::bigint, LAMMPS_NS::Fix, LAMMPS_NS::LAMMPS;
using namespace LAMMPS_NS::FixConst;

const EditorKind* kind_of(const Fix& fix) {
  static const std::map<std::string, const EditorKind*> kinds{
      {"atom/swap", &type_swaps}, {"bond/break", &bond_breaking}, {"bond/create", &bond_creation},
      {"deposit", &deposition},   {"evaporate", &deposition},     {"gcmc", &grand_canonical},
      {"pour", &deposition},      {"widom", &test_insertions}};
  const auto found = kinds.find(fix.style);
  return found != kinds.end() ? found->second : nullptr;
}

// Only the CPU classes note which atoms a picture is to highlight.
bool may_be_drawn(const LAMMPS& lmp, const Fix& fix) {
  const auto draws = [](const LAMMPS_NS::Dump* dump) { return among(dump->style, "image movie"); };
  return among(fix.style, "atom/swap bond/break bond/create") &&
         std::any_of(lmp.output->dump, lmp.output->dump + lmp.output->ndump, draws);
}

}  // namespace

void update_topologies(const LAMMPS& lmp, StyleSet& styles) {
  styles.update_topologies();
  for (DeviceFix* fix : device_fixes(lmp)) fix->update_topology();
  for (LAMMPS_NS::Compute* compute : all_computes(lmp.modify)) {
    if (auto* sample = dynamic_cast<DeviceSample*>(compute)) sample->update_topology();
  }
}

bool can_follow_atom_count(const LAMMPS& lmp) {
  const auto fixes = all_fixes(lmp.modify);
  return lmp.atom->firstgroupname == nullptr && lmp.domain->deform_vremap == 0 &&
         std::none_of(fixes.begin(), fixes.end(),
                      [](const Fix* fix) { return fix->rigid_flag != 0; });
}

// An editor cannot keep its place among fixes that the host runs at the same hook.
std::vector<Fix*> AtomEdits::fixes(const LAMMPS& lmp) {
  std::vector<Fix*> covered;
  int hooks_on_host = 0;
  for (Fix* fix : all_fixes(lmp.modify)) {
    const EditorKind* kind = minimizes(lmp) ? nullptr : kind_of(*fix);
    if (kind != nullptr && kind->covers(lmp, *fix) && !may_be_drawn(lmp, *fix)) {
      covered.push_back(fix);
    } else if (device_form(fix) == nullptr && !HostSteps::takes(*fix) &&
               !among(fix->style, "balance")) {
      hooks_on_host |= hooks_of(lmp, *fix) & (POST_INTEGRATE | PRE_EXCHANGE);
    }
  }
  const auto shares_hook = [&](const Fix* fix) {
    return (hooks_of(lmp, *fix) & hooks_on_host) != 0;
  };
  covered.erase(std::remove_if(covered.begin(), covered.end(), shares_hook), covered.end());
  return covered;
}

void AtomEdits::survey() {
  entries_.clear();
  rebonded_.clear();
  last_step_ = -1;
  const std::vector<Fix*> order = fixes_in_order(*lmp_);
  for (Fix* fix : fixes(*lmp_)) {
    const bool is_reaction = (hooks_of(*lmp_, *fix) & POST_INTEGRATE) != 0;
    const auto next =
        std::find_if(std::find(order.begin(), order.end(), fix), order.end(), device_form);
    entries_.push_back(
        {fix, kind_of(*fix)->make(lmp_, context_, *fix), is_reaction,
         is_reaction && next != order.end() ? device_form(*next) : nullptr,
         context_.report.host_costs().enter(command_of(*fix), "have it act less often")});
  }
  std::stable_partition(entries_.begin(), entries_.end(), std::mem_fn(&Entry::is_reaction));
}

bool AtomEdits::calls_for_rebuild(bigint step) const {
  return std::any_of(entries_.begin(), entries_.end(),
                     [&](const Entry& entry) { return !entry.is_reaction && entry.is_due(step); });
}

void AtomEdits::add_calls(bigint step, HostCalls& calls) {
  for (const Entry& entry : entries_) {
    if (!entry.is_due(step)) continue;
    DeviceFix* next = entry.next_on_device;
    calls.push_back({Hook::post_integrate,
                     next != nullptr ? static_cast<StepAction*>(&next->term()) : nullptr,
                     [this, &entry] { call(entry); }});
  }
}

void AtomEdits::begin_step() {
  sort_uniquely(rebonded_);
  for (const Entry& entry : entries_) entry.editor->begin_step(rebonded_);
  rebonded_.clear();
}

void AtomEdits::call(const Entry& entry) {
  HostCosts& costs = context_.report.host_costs();
  AtomOwner& atoms = context_.atoms;
  costs.start_pause();
  atoms.step_queued();
  run_.fetch_globals();
  costs.involve(entry.command,
                entry.is_reaction ? Access::of_globals() : Access::reading({field::position}),
                lmp_->update->ntimestep);
  lmp_->timer->stamp();
  Edit edit;
  costs.time(entry.command, [&] {
    if (std::exchange(last_step_, lmp_->update->ntimestep) != lmp_->update->ntimestep) begin_step();
    edit = entry.editor->act();
  });
  lmp_->timer->stamp(LAMMPS_NS::Timer::MODIFY);
  atoms.step_queued();

  ForceSet& forces = context_.pipeline.forces();
  if (!edit.rebonded.empty()) {
    if (atoms.send_specials(edit.rebonded)) forces.mark_outdated();
    context_.styles.revise_topologies(edit.rebonded);
    rebonded_.insert(rebonded_.end(), edit.rebonded.begin(), edit.rebonded.end());
  }
  if (edit.adds_or_removes) {
    run_.recount();
    forces.mark_outdated();
  }
  if (!entry.is_reaction || !edit.rebonded.empty()) context_.stepper->follow_edit();
  costs.end_pause();
}

}  // namespace tessera
