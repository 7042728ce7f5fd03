#include "lib/step/force_set.h"

#include <algorithm>
#include <functional>

#include "lib/atoms/density.h"
#include "lib/force/collect_tallies.h"

namespace tessera {
namespace {

// The density only sets the width of the columns, so it may lag.
constexpr int reserves_per_density = 16;

}  // namespace

ForceSet::ForceSet(System& system)
    : system_(system), accumulators_(system.device, "tallies"), host_accumulators_(system.device) {}

void ForceSet::configure(const std::vector<ForceTerm*>& forces,
                         const std::vector<ForceTerm*>& fixes, const Ranges& wanted) {
  Ranges ranges = wanted;
  // A fix that searches the ghosts knows nothing of large atoms.
  for (const ForceTerm* fix : fixes) {
    if (fix->shell() != Shell::none) ranges.short_cutoff = -1;
  }
  outdated_ |= forces != forces_ || !(ranges == ranges_);
  // A constraint needs remote atoms of its own.
  const auto is_new = [&](const ForceTerm* fix) { return !has(*fix); };
  outdated_ |= system_.ranks.several() && std::any_of(fixes.begin(), fixes.end(), is_new);
  for (const ForceTerm* fix : fixes) outdated_ |= fix->shell() > system_.slots.shell();
  ranges_ = ranges;
  forces_ = forces;
  terms_ = forces;
  terms_.insert(terms_.end(), fixes.begin(), fixes.end());
  if (accumulators_.capacity() < terms_.size()) {
    accumulators_.reserve(terms_.size());
    // A report takes them along also from a step that has tallied nothing.
    accumulators_.zero(system_.stream, accumulators_.capacity());
  }
  host_accumulators_.reserve(terms_.size());
  while (atom_sums_.size() < terms_.size()) {
    atom_sums_.push_back(std::make_unique<Buffer<AtomSums>>(system_.device, "per-atom tallies"));
  }
}

Shell ForceSet::shell() const {
  Shell shell = Shell::none;
  for (const ForceTerm* term : terms_) shell = std::max(shell, term->shell());
  return shell;
}

bool ForceSet::pushes_ghosts() const {
  return std::any_of(terms_.begin(), terms_.end(), std::mem_fn(&ForceTerm::pushes_ghosts));
}

bool ForceSet::limits_drift() const {
  return std::any_of(terms_.begin(), terms_.end(), std::mem_fn(&ForceTerm::limits_drift));
}

void ForceSet::measure_density() {
  const AtomStore& atoms = system_.atoms;
  const bool same_atoms = atoms.global_count() == atoms_at_density_;
  if (same_atoms && ++reserves_since_density_ < reserves_per_density) return;
  system_.density =
      measure_occupied_density(system_.stream, system_.ranks, atoms, ranges_.short_reach());
  atoms_at_density_ = atoms.global_count();
  reserves_since_density_ = 0;
}

void ForceSet::size_buffers() {
  const AtomStore& atoms = system_.atoms;
  system_.slots.reserve(system_.stream, atoms, ranges_, shell(), system_.density);
  system_.pair_atoms.reserve(atoms, system_.slots);
  for (ForceTerm* term : terms_) term->reserve();
  outdated_ = false;
  store_loads_ = atoms.loads();
}

void ForceSet::reserve_atom_sums(const ForceTerm& term, Request request) {
  if (term.answerable(request).per_atom())
    atom_sums_[index_of(term)]->reserve(system_.atoms.with_remotes());
}

void ForceSet::rebuild(Stream& stream) {
  sort_atoms(stream);
  for (ForceTerm* term : terms_) term->rebuild(stream);
}

void ForceSet::sort_atoms(Stream& stream) {
  system_.timer.time(stream, "sort atoms", [&] {
    system_.slots.rebuild(stream, system_.atoms, system_.interrupt.data());
  });
}

void ForceSet::rebuild(Stream& stream, Track track) {
  for (ForceTerm* term : terms_) {
    if (term->track() == track) term->rebuild(stream);
  }
}

bool ForceSet::has_terms(Track track) const {
  return std::any_of(terms_.begin(), terms_.end(),
                     [&](const ForceTerm* term) { return term->track() == track; });
}

void ForceSet::refresh(Stream& stream, SkinTest test, Part part) {
  system_.timer.time(stream, "pair coordinates", [&] {
    system_.pair_atoms.refresh(stream, system_.atoms, system_.slots, part, test,
                               system_.interrupt.data());
  });
}

void ForceSet::compute(Stream& stream, ForceTerm& term, Request request, Part part) {
  if (part == Part::interior && !term.has_interior()) return;
  const std::size_t index = index_of(term);
  Outputs outputs{term.answerable(request), accumulators_.data() + index, nullptr, part};
  if (outputs.request.per_atom()) {
    atom_sums_[index]->zero(stream, system_.atoms.with_remotes());
    outputs.atom_sums = atom_sums_[index]->data();
  }
  if (system_.atoms.global_count() > 0) term.compute(stream, outputs);
  if (outputs.request.per_atom()) collect_atom_sums(stream, system_, outputs.atom_sums);
}

void ForceSet::compute(Stream& stream, Track track, Request request, Part part) {
  for (ForceTerm* term : forces_) {
    if (term->track() == track) compute(stream, *term, request, part);
  }
}

std::vector<Copy> ForceSet::reports() const {
  std::vector<Copy> copies;
  copies.reserve(terms_.size());
  for (std::size_t k = 0; k < terms_.size(); ++k)
    copies.push_back({accumulators_.data() + k, &host_accumulators_[k], sizeof(Accumulator)});
  return copies;
}

std::vector<AtomSums> ForceSet::download_atom_sums(const ForceTerm& term) {
  const int count = system_.atoms.count();
  const std::vector<AtomSums> sorted = atom_sums_[index_of(term)]->download(system_.stream, count);
  std::vector<int> host_index(count);
  system_.stream.copy_and_wait(host_index.data(), system_.atoms.view().host_index,
                               count * sizeof(int));
  std::vector<AtomSums> host_ordered(count);
  for (int atom = 0; atom < count; ++atom) host_ordered[host_index[atom]] = sorted[atom];
  return host_ordered;
}

std::size_t ForceSet::index_of(const ForceTerm& term) const {
  return std::find(terms_.begin(), terms_.end(), &term) - terms_.begin();
}

}  // namespace tessera
