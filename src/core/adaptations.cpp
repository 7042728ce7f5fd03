#include "src/core/adaptations.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "fix.h"
#include "force.h"
#include "modify.h"
#include "pair.h"
#include "src/core/device_fix.h"
#include "src/lammps/lists.h"

namespace tessera {

void Adaptations::survey(const LAMMPS_NS::LAMMPS& lmp) {
  *this = {};
  const bool has_tail = lmp.force->pair != nullptr && lmp.force->pair->tail_flag != 0;
  for (LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    if (auto* adapter = dynamic_cast<Adapter*>(device_form(fix))) adapters_.push_back(adapter);
    tail_moves_box_ |= has_tail && fix->box_change != 0;
  }
}

bool Adaptations::plan(LAMMPS_NS::bigint step) {
  std::vector<Adapter*> acting;
  std::vector<std::vector<double>> values;
  for (Adapter* adapter : adapters_) {
    if (!adapter->acts_on(step)) continue;
    acting.push_back(adapter);
    values.push_back(adapter->present_values());
  }
  // Fixes may overwrite each other's work, so only a repetition of all of it is left out.
  if (acting.empty() || (acting == acting_ && values == values_)) return false;
  acting_ = std::move(acting);
  values_ = std::move(values);
  pending_step_ = step;
  return true;
}

bool Adaptations::changes_charges() const {
  return std::any_of(acting_.begin(), acting_.end(), std::mem_fn(&Adapter::changes_charges));
}

bool Adaptations::changes_pressure() const {
  return tail_moves_box_ &&
         std::any_of(acting_.begin(), acting_.end(), std::mem_fn(&Adapter::changes_pair));
}

void Adaptations::apply(LAMMPS_NS::bigint step) {
  if (step != pending_step_) return;
  pending_step_ = -1;
  for (Adapter* adapter : acting_) adapter->act();
}

}  // namespace tessera
