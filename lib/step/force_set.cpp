#include "step/force_set.h"

#include <algorithm>

#include "atoms/density.h"
#include "runtime/error.h"

namespace tessera {
namespace {

// The density only sets the width of the columns, so it may lag.
constexpr int reserves_per_density = 16;

}  // namespace

ForceSet::ForceSet(System& system)
    : system_(system), accounts_(system.device, "tallies"), host_accounts_(system.device) {}

void ForceSet::set_terms(std::vector<ForceTerm*> terms) {
  terms_ = std::move(terms);
  accounts_.reserve(terms_.size());
  host_accounts_.reserve(terms_.size());
  while (atom_sums_.size() < terms_.size()) {
    atom_sums_.push_back(std::make_unique<Buffer<AtomSums>>(system_.device, "per-atom tallies"));
  }
}

void ForceSet::reserve(const Ranges& ranges) {
  const AtomStore& atoms = system_.atoms;
  if (atoms.count() != atoms_at_density_ || ++reserves_since_density_ >= reserves_per_density) {
    system_.density = measure_occupied_density(system_.stream, atoms, ranges.reach());
    atoms_at_density_ = atoms.count();
    reserves_since_density_ = 0;
  }
  Shell shell = Shell::none;
  for (const ForceTerm* term : terms_) shell = std::max(shell, term->shell());
  system_.sites.reserve(system_.stream, atoms, ranges, shell, system_.density);
  system_.pair_atoms.reserve(atoms, system_.sites);
  for (ForceTerm* term : terms_) term->reserve();
}

void ForceSet::reserve_atom_sums(const ForceTerm& term) {
  atom_sums_[index_of(term)]->reserve(system_.atoms.count());
}

void ForceSet::rebuild(Stream& stream) {
  system_.timer.time(stream, "sort atoms",
                     [&] { system_.sites.rebuild(stream, system_.atoms, system_.halt.data()); });
  for (ForceTerm* term : terms_) term->rebuild(stream);
}

void ForceSet::begin(Stream& stream, bool tallies) {
  system_.timer.time(stream, "pair coordinates", [&] {
    if (tallies) accounts_.zero(stream, terms_.size());
    system_.pair_atoms.refresh(stream, system_.atoms, system_.sites, system_.halt.data());
  });
}

void ForceSet::compute(Stream& stream, ForceTerm& term, Request request) {
  const std::size_t index = index_of(term);
  Outputs outputs{request, accounts_.data() + index, nullptr};
  if (request.per_atom()) {
    atom_sums_[index]->zero(stream, system_.atoms.count());
    outputs.atom_sums = atom_sums_[index]->data();
  }
  if (system_.atoms.count() > 0) term.compute(stream, outputs);
}

void ForceSet::download_sums(Stream& stream) {
  host_accounts_.copy_from(stream, accounts_.data(), terms_.size());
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

void ForceSet::acknowledge(const Halt& halt) {
  system_.halt.zero(system_.stream, 1);
  const std::string atom = "atom " + std::to_string(halt.atom_id);
  const std::string cure = "Check for overlapping atoms, bad coefficients or too long a time step";
  switch (static_cast<HaltCause>(halt.cause)) {
    case HaltCause::outside_mesh:
      throw Error("Out of range atoms - cannot compute PPPM: " + atom +
                  " has left the slab. Keep the atoms inside with a wall");
    case HaltCause::runaway_atom:
      throw Error("Lost atoms: " + atom + " has run away from the box. " + cure);
    case HaltCause::non_finite_coordinate:
      throw Error(atom + " has a non-finite coordinate. " + cure);
    default:
      return;
  }
}

std::size_t ForceSet::index_of(const ForceTerm& term) const {
  return std::find(terms_.begin(), terms_.end(), &term) - terms_.begin();
}

}  // namespace tessera
