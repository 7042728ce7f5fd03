#pragma once

#include <memory>
#include <vector>

#include "force/force_term.h"

namespace tessera {

// The force terms of a run, with their shared rebuild and their tallies.
class ForceSet {
 public:
  explicit ForceSet(System& system);

  // A rebuild must follow.
  void set_terms(std::vector<ForceTerm*> terms);
  const std::vector<ForceTerm*>& terms() const { return terms_; }

  // Sizes everything for the atoms in the store, and grows what overflowed. Blocks.
  void reserve(const Ranges& ranges);
  void reserve_atom_sums(const ForceTerm& term);
  // Sorts the atoms and rebuilds the lists.
  void rebuild(Stream& stream);
  // Starts an evaluation at the present positions: forces and tallies are zero after it.
  void begin(Stream& stream, bool tallies);
  void compute(Stream& stream, ForceTerm& term, Request request);

  // The totals are readable once the stream has passed this.
  void download_sums(Stream& stream);
  Sums<double> sums(const ForceTerm& term) const { return host_accounts_[index_of(term)].total(); }
  // In host order. Blocks.
  std::vector<AtomSums> download_atom_sums(const ForceTerm& term);

  // Clears a halt. Throws if it is one that a rebuild does not cure.
  void acknowledge(const Halt& halt);

 private:
  std::size_t index_of(const ForceTerm& term) const;

  System& system_;
  std::vector<ForceTerm*> terms_;
  int reserves_since_density_ = 0;
  int atoms_at_density_ = -1;
  Buffer<Account> accounts_;
  PinnedBuffer<Account> host_accounts_;
  std::vector<std::unique_ptr<Buffer<AtomSums>>> atom_sums_;
};

}  // namespace tessera
