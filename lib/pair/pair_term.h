#pragma once

#include <functional>
#include <memory>

#include "lib/force/force_term.h"
#include "lib/neighbor/host_list.h"
#include "lib/neighbor/size_classes.h"
#include "lib/pair/potential.h"
#include "lib/pair/self_energy.h"

namespace tessera {

class WaterPairs;
struct WaterModel;
class TilePasses;

// The force term of one pair style. The style gives it kernels and settings, and the force pipeline
// runs it. It owns the kernels and the neighbour list, and chooses which kind of list to use.
class PairTerm final : public ForceTerm {
 public:
  explicit PairTerm(System& system);
  ~PairTerm() override;

  // Makes this a TIP4P style. set_kernels() must follow, with the result of WaterPairs::compose().
  WaterPairs& water(const WaterModel& model);

  // For both precisions. set_kernels() must follow.
  void drop_kernels() { kernels_ = {}; }
  // This and set_kernels() apply to the present precision only.
  bool has_kernels() const { return kernels() != nullptr; }
  // Returns whether the list must be rebuilt for the new kernels.
  bool set_kernels(std::unique_ptr<PairKernels> kernels);
  void set_special_weights(const SpecialWeights<double>& weights) { weights_ = weights; }
  SelfEnergy& self_energy() { return self_energy_; }
  // Runs `other` on the present list in place of the term's own kernels, until called with null.
  // The two may differ only in coefficients or precision. May allocate.
  void borrow_kernels(PairKernels* other);
  // Allows the term to skip pairs without a marked atom, until called with null. An atom is marked
  // if it is in one of the groups that this device array gives for its type.
  void focus(const int* groups_by_type);
  // Returns whether anything changed, in which case the list must be rebuilt.
  bool set_list_rules(double cutoff, ExclusionRules rules, const SizeClasses& classes = {});
  // Whether set_list_rules() may name large types. The ghosts must then follow size_classes().
  bool takes_large_types() const;
  const SizeClasses& size_classes() const { return classes_; }
  const Exclusions& exclusions() const { return exclusions_; }
  // The lanes for each atom of a per-atom list: a power of two up to 32, or 0 to choose.
  void set_lanes(int lanes) { lanes_ = lanes; }
  // Takes the neighbour list from LAMMPS, which has applied the exclusions. `read` is called before
  // each rebuild, so the term cannot run in a resident step.
  void use_host_list(std::function<const PackedList&()> read);
  void read_velocities() { needs_velocities_ = true; }

  // Sets the factor on forces and tallies, and returns whether it has changed.
  bool set_scale(double scale);
  // Never quite zero, so that the tallies can be divided by it.
  double scale() const { return scale_; }

  Shell shell() const override { return wants_tiles() ? Shell::half : Shell::full; }
  bool pushes_ghosts() const override { return wants_tiles() || filters() || large_pairs_; }
  bool needs_velocities() const override { return needs_velocities_; }
  bool has_interior() const override {
    return !filters() && !water_ && passes() == nullptr && !large_pairs_;
  }
  Track track() const override;
  void reserve() override;
  void rebuild(Stream& stream) override;
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  PairKernels* kernels() const {
    return borrowed_ != nullptr ? borrowed_ : kernels_[system_.precision].get();
  }
  bool filters() const { return has_kernels() && kernels()->filters(); }
  TilePasses* passes() const;
  bool wants_tiles() const;
  double short_cutoff() const { return large_pairs_ ? classes_.short_cutoff : cutoff_; }
  void filter_lists(Stream& stream);

  double cutoff_ = -1;
  int lanes_ = 0;
  double scale_ = 1;
  bool needs_velocities_ = false;
  SpecialWeights<double> weights_{};
  Exclusions exclusions_;
  SelfEnergy self_energy_;
  // At most one of the two exists.
  std::unique_ptr<TileList> tiles_;
  std::unique_ptr<AtomList> atom_list_;
  SizeClasses classes_;
  std::unique_ptr<LargePairs> large_pairs_;
  std::function<const PackedList&()> read_host_list_;
  std::unique_ptr<HostList> host_list_;
  PerPrecision<std::unique_ptr<PairKernels>> kernels_;
  PairKernels* borrowed_ = nullptr;
  std::unique_ptr<WaterPairs> water_;
  bool water_is_new_ = false;
};

}  // namespace tessera
