#include "step/offload_forces.h"

#include <algorithm>
#include <utility>

#include "atom.h"
#include "domain.h"
#include "neighbor.h"
#include "output.h"
#include "plugin/errors.h"
#include "step/host_atoms.h"
#include "thermo.h"

namespace tessera {

void OffloadForces::add(ForceStyle& style) {
  styles_.push_back(&style);
  reload_ = true;
}

void OffloadForces::remove(ForceStyle& style) {
  styles_.erase(std::find(styles_.begin(), styles_.end(), &style));
  reload_ = true;
}

bool OffloadForces::has_pair_style() const {
  return std::any_of(styles_.begin(), styles_.end(),
                     [](const ForceStyle* style) { return style->list_cutoff() > 0; });
}

void OffloadForces::evaluate(ForceStyle& style, Request request) {
  with_lammps_errors(lmp_, [&] {
    if (jobs_.empty()) upload();
    offload_.add(style.term(), request);
  });
  jobs_.push_back({&style, request});
  if (!batching_) collect();
}

Ranges OffloadForces::ranges() const {
  const LAMMPS_NS::Neighbor& neighbor = *lmp_->neighbor;
  Ranges ranges{0, neighbor.skin, neighbor.dist_check != 0 && neighbor.build_once == 0,
                lmp_->output->thermo->lostflag == LAMMPS_NS::Thermo::ERROR};
  for (const ForceStyle* style : styles_) ranges.cutoff = max(ranges.cutoff, style->list_cutoff());
  // With no list there is nothing to miss, but the sort still needs a length.
  if (ranges.reach() == 0) ranges.skin = lmp_->domain->xprd / 100;
  return ranges;
}

void OffloadForces::upload() {
  system_.device.activate();
  const PropertyChange change = read_properties(*lmp_, properties_);
  const bool reload = reload_ || change == PropertyChange::identities ||
                      host_builds_ != lmp_->neighbor->ncalls;
  // Stays set until collect(), in case an error ends this evaluation half way.
  reload_ = true;
  host_builds_ = lmp_->neighbor->ncalls;

  if (reload) {
    system_.atoms.load(system_.stream, properties_, read_special_lists(*lmp_));
    std::vector<ForceTerm*> terms(styles_.size());
    std::transform(styles_.begin(), styles_.end(), terms.begin(),
                   [](ForceStyle* style) { return &style->term(); });
    forces_.set_terms(std::move(terms));
  } else if (change == PropertyChange::values) {
    system_.atoms.update_properties(system_.stream, properties_);
  }
  bool rebuild = reload;
  for (ForceStyle* style : styles_) rebuild |= style->update_term();

  std::copy_n(as_vectors(lmp_->atom->x), lmp_->atom->nlocal, system_.atoms.staging());
  offload_.begin(read_box(*lmp_), ranges(), rebuild);
}

void OffloadForces::collect() {
  const std::vector<Job> jobs = std::exchange(jobs_, {});
  if (jobs.empty()) return;
  with_lammps_errors(lmp_, [&] {
    offload_.finish();
    const Vec3d* added = system_.atoms.staging();
    Vec3d* force = as_vectors(lmp_->atom->f);
    for (int atom = 0; atom < system_.atoms.count(); ++atom) force[atom] += added[atom];

    for (const auto& [style, request] : jobs) {
      if (request.any()) style->add_sums(request, forces_.sums(style->term()));
      if (request.per_atom()) {
        style->add_atom_sums(request, forces_.download_atom_sums(style->term()));
      }
    }
  });
  reload_ = false;
}

}  // namespace tessera
