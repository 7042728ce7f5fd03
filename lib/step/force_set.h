#pragma once

#include <memory>
#include <vector>

#include "lib/force/force_term.h"

namespace tessera {

// The force terms of a run, and those of its fixes. It sizes their buffers together, and holds the
// tallies of each. ForcePipeline decides in what order, and on which stream, they are computed.
class ForceSet {
 public:
  explicit ForceSet(System& system);

  // `fixes` are terms that keep themselves current with the atoms' order, so that on one rank
  // adding them calls for no rebuild.
  void configure(const std::vector<ForceTerm*>& forces, const std::vector<ForceTerm*>& fixes,
                 const Ranges& wanted);
  const Ranges& ranges() const { return ranges_; }
  bool has(const ForceTerm& term) const { return index_of(term) < terms_.size(); }

  // Whether reserve() and rebuild() must come before the next evaluation.
  bool outdated() const { return outdated_ || store_loads_ != system_.atoms.loads(); }
  void mark_outdated() { outdated_ = true; }

  Shell shell() const;
  bool pushes_ghosts() const;
  bool limits_drift() const;

  // Sizes everything for the atoms in the store, and grows what overflowed. A rebuild must follow.
  // Blocks.
  void reserve() {
    measure_density();
    size_buffers();
  }
  // The two halves of reserve(). All ranks call the first together.
  void measure_density();
  void size_buffers();
  void reserve_atom_sums(const ForceTerm& term, Request request);
  void reserve_atom_sums(Request request) {
    for (const ForceTerm* term : terms_) reserve_atom_sums(*term, request);
  }
  // Sorts the atoms and rebuilds the lists.
  void rebuild(Stream& stream);
  // The two halves of rebuild(). The tracks may run side by side.
  void sort_atoms(Stream& stream);
  void rebuild(Stream& stream, Track track);
  bool has_terms(Track track) const;
  // Starts an evaluation at the present positions, with zero forces.
  void refresh(Stream& stream, SkinTest test, Part part = Part::whole);
  // A request for per-atom tallies needs Part::whole.
  void compute(Stream& stream, ForceTerm& term, Request request, Part part = Part::whole);
  // The force styles' terms on one track, without those of the fixes.
  void compute(Stream& stream, Track track, Request request, Part part = Part::whole);

  // One for each term.
  Accumulator* accumulators() const { return accumulators_.data(); }
  Accumulator* accumulator_of(const ForceTerm& term) const {
    return accumulators() + index_of(term);
  }
  int accumulator_count() const { return static_cast<int>(terms_.size()); }
  std::vector<Copy> reports() const;
  // All that was last reported, to be put back after an evaluation in the middle of a step.
  std::vector<Accumulator> reported() const {
    return {host_accumulators_.data(), host_accumulators_.data() + terms_.size()};
  }
  void restore(const std::vector<Accumulator>& reported) {
    accumulators_.upload(system_.stream, reported);
  }
  Sums<double> reported(const ForceTerm& term) const {
    return host_accumulators_[index_of(term)].total();
  }
  // On the device, in the store's order.
  const AtomSums* atom_sums(const ForceTerm& term) const {
    return atom_sums_[index_of(term)]->data();
  }
  // In host order. Blocks.
  std::vector<AtomSums> download_atom_sums(const ForceTerm& term);

 private:
  std::size_t index_of(const ForceTerm& term) const;

  System& system_;
  std::vector<ForceTerm*> forces_, terms_;
  Ranges ranges_;
  bool outdated_ = true;
  int store_loads_ = -1;
  int reserves_since_density_ = 0;
  double atoms_at_density_ = -1;
  Buffer<Accumulator> accumulators_;
  PinnedBuffer<Accumulator> host_accumulators_;
  std::vector<std::unique_ptr<Buffer<AtomSums>>> atom_sums_;
};

}  // namespace tessera
