#include "src/core/style_set.h"

#include <algorithm>

#include "domain.h"
#include "neighbor.h"
#include "output.h"
#include "thermo.h"

namespace tessera {

void StyleSet::add(ForceStyle& style) {
  if (std::count(styles_.begin(), styles_.end(), &style) != 0) return;
  styles_.push_back(&style);
  forces_.mark_outdated();
}

void StyleSet::remove(ForceStyle& style) {
  const auto found = std::find(styles_.begin(), styles_.end(), &style);
  if (found == styles_.end()) return;
  styles_.erase(found);
  forces_.mark_outdated();
}

void StyleSet::update_terms() {
  for (ForceStyle* style : styles_) {
    if (style->update_term()) forces_.mark_outdated();
  }
}

void StyleSet::update_topologies() {
  for (ForceStyle* style : styles_) style->update_topology();
}

void StyleSet::revise_topologies(const std::vector<int>& atoms) {
  for (ForceStyle* style : styles_) {
    if (style->revise_topology(atoms)) forces_.mark_outdated();
  }
}

Ranges StyleSet::ranges() const {
  Ranges ranges{0, lmp_->neighbor->skin,
                lmp_->output->thermo->lostflag == LAMMPS_NS::Thermo::ERROR};
  for (const ForceStyle* style : styles_) ranges.cutoff = max(ranges.cutoff, style->list_cutoff());
  // With no list there is nothing to miss, but the sort still needs a length.
  if (ranges.reach() == 0) ranges.skin = lmp_->domain->xprd / 100;
  return ranges;
}

}  // namespace tessera
