#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "lib/pair/pair_term.h"
#include "lib/pair/potentials/ewald_coulomb.h"
#include "pair.h"
#include "src/core/perturbable_pair.h"

namespace tessera {

// The part of a /gpu pair style that does not depend on its potential. It owns the device term,
// keeps its kernels and exclusions current, and decides whether the CPU class must run instead.
class DevicePair : public PerturbablePair {
 public:
  DevicePair(LAMMPS_NS::LAMMPS* lmp, LAMMPS_NS::Pair& pair);

  PairTerm& term() override { return *term_; }
  double list_cutoff() const override { return cutoff_; }
  ShortReach short_reach() const override;
  bool computes() const override { return pair_.compute_flag != 0; }
  bool update_term() override;
  void before_evaluation() override;
  void add_sums(Request request, const Sums<double>& sums) override;
  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override;

  // Sets the factor of hybrid/scaled until the next before_evaluation(), and returns whether it
  // changed. The style's own tallies stay unscaled, as on the CPU.
  bool set_scale(double scale) { return term_->set_scale(scale); }
  bool uses_host_list() const { return uses_host_list_; }

  bool owns(const PairParameter& parameter) const override {
    int dimensions = 0;
    return pair_.extract(parameter.name.c_str(), dimensions) == parameter.values;
  }
  int revision() const override { return revision_; }
  std::unique_ptr<PairKernels> make_spare_kernels() override;

 protected:
  ~DevicePair() = default;
  // Calls the CPU style's init_style(). Unless that class will be needed, it then withdraws the
  // request for a host list, or makes it one for a full list.
  void init_device_style(const std::function<void()>& init_cpu_style);
  // The body of compute() on the device.
  void compute_on_device(int eflag, int vflag);
  // Call it from init_one(), which a hybrid skips for the type pairs of other sub-styles.
  void note_type_pair(int i, int j, double cutoff);
  bool handles(int i, int j) const;
  void summarize_run();
  [[noreturn]] void refuse(const std::string& what) const;
  // Puts a line in the log, once.
  void note(const std::string& text) const;

  virtual bool has_cpu_class() const = 0;
  // What in the script needs the CPU class of this potential, or nothing.
  virtual std::string own_cpu_reason() const { return {}; }
  virtual std::unique_ptr<PairKernels> make_kernels(System& system) = 0;
  // The energy of a charge with itself, over its square and the Coulomb constant.
  virtual std::optional<double> self_energy() const { return std::nullopt; }
  // If false, special_bonds does not scale a pair that is in the list.
  virtual bool has_special_weights() const { return true; }
  // The evaluator for an Ewald sum with the CPU style's tables.
  EwaldCoulomb<double> ewald(double g_ewald, double cutoff);

 private:
  std::string choose_cpu_reason(const std::string& ghost_mover) const;
  void make_term();
  void request_list();
  void send_self_energy();
  ExclusionRules exclusion_rules() const;
  const SizeClasses& size_classes();

  LAMMPS_NS::Pair& pair_;
  int types_ = 0;
  std::vector<bool> handled_;
  std::vector<double> cutoffs_;  // of each pair of types
  std::vector<double> atoms_of_type_;
  std::optional<SizeClasses> size_classes_;  // empty while they must be chosen anew
  double cutoff_ = 0;
  bool coefficients_changed_ = true;
  int revision_ = 0;
  bool uses_host_list_ = false;
  PackedList packed_list_;
  std::unique_ptr<Buffer<EwaldLine>> ewald_table_;
  std::unique_ptr<PairTerm> term_;
};

}  // namespace tessera
