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

double StyleSet::longest_cutoff() const {
  double cutoff = 0;
  for (const ForceStyle* style : styles_) cutoff = max(cutoff, style->list_cutoff());
  return cutoff;
}

Ranges StyleSet::ranges() {
  Ranges ranges{longest_cutoff(), lmp_->neighbor->skin,
                lmp_->output->thermo->lostflag == LAMMPS_NS::Thermo::ERROR};
  double short_cutoff = 0;
  std::vector<double> large;
  for (const ForceStyle* style : styles_) {
    const ForceStyle::ShortReach own = style->short_reach();
    short_cutoff = max(short_cutoff, own.cutoff);
    ranges.adds_radius |= own.adds_radius;
    large.resize(max(large.size(), own.large_cutoffs.size()));
    for (std::size_t type = 0; type < own.large_cutoffs.size(); ++type)
      large[type] = max(large[type], own.large_cutoffs[type]);
  }
  if (short_cutoff < ranges.cutoff && short_cutoff + ranges.skin > 0)
    ranges.short_cutoff = short_cutoff;
  if (large != sent_cutoffs_) {
    large_cutoffs_.upload(system_.stream, large);
    sent_cutoffs_ = large;
    forces_.mark_outdated();
  }
  if (!large.empty()) ranges.large_cutoffs = large_cutoffs_.data();
  // With no list there is nothing to miss, but the sort still needs a length.
  if (ranges.reach() == 0) ranges.skin = lmp_->domain->xprd / 100;
  return ranges;
}

}  // namespace tessera
