#include "lib/pair/pair_term.h"

#include "lib/neighbor/large_pairs.h"
#include "lib/pair/tile_passes.h"
#include "lib/pair/water_pairs.h"
#include "lib/runtime/error.h"
#include "lib/runtime/tuning.h"

namespace tessera {

PairTerm::PairTerm(System& system)
    : ForceTerm(system), exclusions_(system.device), self_energy_(system) {}

PairTerm::~PairTerm() = default;

WaterPairs& PairTerm::water(const WaterModel& model) {
  if (!water_ || !(water_->model() == model)) {
    water_ = std::make_unique<WaterPairs>(system_, model);
    water_is_new_ = true;
  }
  return *water_;
}

bool PairTerm::set_kernels(std::unique_ptr<PairKernels> kernels) {
  kernels_[system_.precision] = std::move(kernels);
  return std::exchange(water_is_new_, false) || filters();
}

bool PairTerm::set_list_rules(double cutoff, ExclusionRules rules, const SizeClasses& classes) {
  rules.large_types = classes.is_large;
  if (cutoff == cutoff_ && rules == exclusions_.rules() && classes == classes_) return false;
  cutoff_ = cutoff;
  exclusions_.set(system_.stream, rules);
  classes_ = classes;
  large_pairs_ = classes.empty() ? nullptr : std::make_unique<LargePairs>(system_, classes);
  return true;
}

bool PairTerm::takes_large_types() const {
  return has_kernels() && kernels()->takes_large_pairs() && !host_list_;
}

void PairTerm::use_host_list(std::function<const PackedList&()> read) {
  read_host_list_ = std::move(read);
  host_list_ = std::make_unique<HostList>(system_);
}

void PairTerm::borrow_kernels(PairKernels* other) {
  borrowed_ = other;
  if (cutoff_ <= 0) return;
  if (water_) water_->reserve(tiles_.get());
  // The borrowed kernels share their per-atom values with the term's own.
  if (passes() != nullptr) {
    passes()->reserve_atoms();
    passes()->rebuild_atoms(system_.stream);
  }
  if (!atom_list_ || other == nullptr) return;
  other->reserve(*atom_list_);
  filter_lists(system_.stream);
}

void PairTerm::filter_lists(Stream& stream) {
  if (!filters()) return;
  kernels()->rebuild(stream, *atom_list_);
  if (large_pairs_) kernels()->take_large(stream, *large_pairs_);
}

// TilePasses need every pair, since a pair's energy may depend on a third atom.
void PairTerm::focus(const int* groups_by_type) {
  if (tiles_ && passes() == nullptr) tiles_->focus(system_.stream, groups_by_type);
}

bool PairTerm::set_scale(double scale) {
  // Stands for zero: it leaves no force, but the tallies, scaled in double, keep all their digits.
  constexpr double least_scale = 0x1p-300;
  if (std::fabs(scale) < least_scale) scale = least_scale;
  return std::exchange(scale_, scale) != scale;
}

TilePasses* PairTerm::passes() const { return dynamic_cast<TilePasses*>(kernels()); }

Track PairTerm::track() const { return passes() != nullptr ? passes()->track() : Track::main; }

bool PairTerm::wants_tiles() const {
  if (passes() != nullptr) return true;
  if (large_pairs_ && short_cutoff() == 0) return false;
  if (host_list_ || (has_kernels() && kernels()->on_tiles() == nullptr)) return false;
  if (system_.choices.tile_lists) return *system_.choices.tile_lists;
  return system_.density * system_.atoms.host_box().ball_volume(short_cutoff()) >=
         (system_.atoms.largest_charge() > 0 ? tuning::charged_tile_neighbors
                                             : tuning::tile_neighbors);
}

void PairTerm::reserve() {
  const bool tiles = wants_tiles();
  if (cutoff_ <= 0 || !tiles) tiles_.reset();
  if (cutoff_ <= 0 || tiles) atom_list_.reset();
  if (cutoff_ <= 0) return;
  const Ranges& ranges = system_.slots.ranges();
  if ((ranges.adds_radius ? ranges.reach() : ranges.short_reach()) < short_cutoff() + ranges.skin ||
      (large_pairs_ && ranges.large_cutoffs == nullptr))
    throw Error("the ghosts do not reach as far as a pair style's list");
  if (large_pairs_) large_pairs_->reserve();
  if (tiles) {
    if (!tiles_) tiles_ = std::make_unique<TileList>(system_);
    tiles_->reserve(short_cutoff());
    if (passes() != nullptr) passes()->reserve_atoms();
  } else {
    if (!atom_list_) atom_list_ = std::make_unique<AtomList>(system_);
    if (host_list_) host_list_->upload(read_host_list_());
    atom_list_->reserve(short_cutoff(), lanes_, host_list_ ? host_list_->longest_row() : 0);
    if (has_kernels()) kernels()->reserve(*atom_list_);
  }
  if (water_) water_->reserve(tiles_.get());
}

void PairTerm::rebuild(Stream& stream) {
  system_.timer.time(stream, "pair list", [&] {
    if (passes() != nullptr) passes()->rebuild_atoms(stream);
    const bool ignores_specials = passes() != nullptr && passes()->ignores_specials();
    if (tiles_) tiles_->rebuild(stream, exclusions_, ignores_specials);
    if (water_ && cutoff_ > 0) water_->rebuild(stream, tiles_.get(), cutoff_);
    if (large_pairs_) large_pairs_->rebuild(stream, exclusions_);
    if (!atom_list_) return;
    if (host_list_) {
      host_list_->unpack(stream, cutoff_, exclusions_, *atom_list_);
    } else {
      atom_list_->rebuild(stream, exclusions_);
    }
    filter_lists(stream);
  });
}

void PairTerm::compute(Stream& stream, const Outputs& outputs) {
  Outputs scaled = outputs;
  if (!has_interior()) scaled.part = Part::whole;
  scaled.scale *= scale_;
  const auto launch = [&] {
    if (tiles_) kernels()->on_tiles()->compute(stream, *tiles_, weights_, scaled);
    if (atom_list_) kernels()->compute(stream, *atom_list_, weights_, scaled);
    if (large_pairs_) kernels()->compute_large(stream, *large_pairs_, weights_, scaled);
    if (outputs.part != Part::interior) self_energy_.add(stream, scaled);
  };
  // Only the second part is timed, so that the two count as one call.
  if (outputs.part == Part::interior) return launch();
  system_.timer.time(stream, "pair", launch);
}

}  // namespace tessera
