#include "pair/pair_term.h"

#include <cstdlib>
#include <string>

namespace tessera {
namespace {

// From this many neighbours inside the cutoff, tiles are the faster layout (measured on an H100).
// They compute each pair once, which counts for more when a pair has a Coulomb term.
constexpr double tile_neighbors = 90;
constexpr double charged_tile_neighbors = 45;

}  // namespace

PairTerm::PairTerm(System& system) : ForceTerm(system), exclusions_(system.device) {}

bool PairTerm::set_list_rules(double cutoff, const ExclusionRules& rules) {
  if (cutoff == cutoff_ && rules == exclusions_.rules()) return false;
  cutoff_ = cutoff;
  exclusions_.set(system_.stream, rules);
  return true;
}

bool PairTerm::wants_tiles() const {
  if (filters()) return false;
  // Lets the tests put a small system through both layouts.
  if (const char* forced = std::getenv("TESSERA_LIST_LAYOUT"))
    return std::string(forced) == "tiles";
  return system_.density * system_.atoms.host_box().ball_volume(cutoff_) >=
         (system_.atoms.largest_charge() > 0 ? charged_tile_neighbors : tile_neighbors);
}

void PairTerm::reserve() {
  const bool tiles = wants_tiles();
  if (cutoff_ <= 0 || !tiles) tiles_.reset();
  if (cutoff_ <= 0 || tiles) atom_list_.reset();
  if (cutoff_ <= 0) return;
  if (tiles) {
    if (!tiles_) tiles_ = std::make_unique<TileList>(system_);
    tiles_->reserve(cutoff_);
  } else {
    if (!atom_list_) atom_list_ = std::make_unique<AtomList>(system_);
    atom_list_->reserve(cutoff_);
    if (filters()) kernels_->reserve(*atom_list_);
  }
}

void PairTerm::rebuild(Stream& stream) {
  system_.timer.time(stream, "pair list", [&] {
    if (tiles_) tiles_->rebuild(stream, exclusions_);
    if (atom_list_) atom_list_->rebuild(stream, exclusions_);
    if (atom_list_ && filters()) kernels_->rebuild(stream, *atom_list_);
  });
}

void PairTerm::compute(Stream& stream, const Outputs& outputs) {
  const auto launch = [&] {
    if (tiles_) kernels_->on_tiles()->compute(stream, *tiles_, weights_, outputs);
    if (atom_list_) kernels_->compute(stream, *atom_list_, weights_, outputs);
  };
  // The two parts count as one call.
  if (outputs.part == Part::interior) return launch();
  system_.timer.time(stream, "pair", launch);
}

}  // namespace tessera
