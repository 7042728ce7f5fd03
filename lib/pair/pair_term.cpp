#include "pair/pair_term.h"

namespace tessera {

PairTerm::PairTerm(System& system)
    : ForceTerm(system), exclusions_(system.device), tiles_(system) {}

bool PairTerm::set_list_rules(double cutoff, const ExclusionRules& rules) {
  if (cutoff == cutoff_ && rules == exclusions_.rules()) return false;
  cutoff_ = cutoff;
  exclusions_.set(system_.stream, rules);
  return true;
}

void PairTerm::reserve() {
  if (cutoff_ > 0) tiles_.reserve(cutoff_);
}

void PairTerm::rebuild(Stream& stream) {
  if (cutoff_ <= 0) return;
  system_.timer.time(stream, "pair list", [&] { tiles_.rebuild(stream, exclusions_); });
}

void PairTerm::compute(Stream& stream, const Outputs& outputs) {
  if (cutoff_ <= 0) return;
  system_.timer.time(stream, "pair", [&] { kernels_->compute(stream, tiles_, weights_, outputs); });
}

}  // namespace tessera
