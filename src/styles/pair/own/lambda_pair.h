#pragma once

#include <limits>

#include "lib/lambda/lambda_atoms.h"
#include "src/styles/pair/own/own_pair.h"

namespace tessera {

// The base of lj/lambda/* and gb/*, which have a lambda for each atom and a cutoff that may be
// `none`. It owns the per-atom values on the device, and reports dU/dlambda to compute pair.
class LambdaPair : public OwnPair {
 public:
  void init_style() override;
  bool update_term() override;
  void update_topology() override;
  // Whether some pair has no cutoff, so that the list's range must follow the box.
  bool spans_box() const { return list_span_ > 0; }
  void before_evaluation() override;
  void add_sums(Request request, const Sums<double>& sums) override;

 protected:
  static constexpr double no_cutoff = std::numeric_limits<double>::infinity();

  LambdaPair(LAMMPS_NS::LAMMPS* lmp, std::string name, const Words& tables);

  double read_cutoff(const std::string& word) const;
  static std::string written_cutoff(double cutoff);
  // Reads the keywords `lambda` and `group`, and those in `numeric`, which go to `numbers_`.
  void read_keywords(const Words& words, std::size_t first, const Words& numeric);
  // Puts a pair of types on the list, and returns the cutoff to tell LAMMPS.
  double list_type_pair(int i, int j, double cutoff);

  // The values of a d_NAME of fix property/atom. They move when LAMMPS grows its arrays.
  const double* property(const std::string& name) const;
  static bool is_property(const std::string& word) { return word.rfind("d_", 0) == 0; }
  // Stops with an error on all ranks if `valid` is false for any atom.
  void check_atoms(const std::function<bool(int)>& valid, const std::string& fault) const;

  // Reads the host's atoms as they are now.
  virtual LambdaAtoms::Reader atom_reader() const;
  // Checks the per-atom values before they are all read. All ranks call it together.
  virtual void survey_atoms();

  LambdaAtoms& device_atoms() const { return *atoms_; }
  double length_unit() const;

 private:
  double span_of_box() const;
  int varying_group() const;

  std::string lambda_property_;
  std::string group_;
  double lambda_slope_ = 0;
  // With no cutoff, the list's cutoff and a pair of types that has it.
  double list_span_ = 0;
  std::pair<int, int> uncut_types_;
  std::unique_ptr<LambdaAtoms> atoms_;
};

}  // namespace tessera
