#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/core/registry.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

// The base of the pair styles that LAMMPS lacks. It does what a CPU parent would: it owns the
// coefficient tables, and serves extract(), restart files and data files.
class OwnPair : public PairOnDevice<LAMMPS_NS::Pair> {
 public:
  ~OwnPair() override;

  void settings(int count, char** arguments) final;
  void coeff(int count, char** arguments) final;
  void* extract(const char* name, int& dimensions) override;

  void write_restart(FILE* file) final;
  void read_restart(FILE* file) final;
  void write_restart_settings(FILE* file) final;
  void read_restart_settings(FILE* file) final;
  void write_data(FILE* file) final;
  void write_data_all(FILE* file) final;

 protected:
  using Words = std::vector<std::string>;

  // `tables` names the coefficients of a type pair.
  OwnPair(LAMMPS_NS::LAMMPS* lmp, std::string name, const Words& tables);

  virtual void read_settings(const Words& words) = 0;
  // For one pair of types, i <= j. Returns whether the pair now counts as set.
  virtual bool read_coefficients(int i, int j, const Words& words) = 0;
  virtual std::string written_coefficients(int i, int j) const = 0;

  double** table(const std::string& name) const { return tables_.at(name); }
  double number(const std::string& word) const;
  // Stops with an error on all ranks.
  [[noreturn]] void reject(const std::string& cause) const;

  // The settings that extract() offers.
  std::map<std::string, double> numbers_;

 private:
  void allocate();
  std::string read_text(FILE* file) const;

  std::string name_;
  Words settings_;
  std::map<std::string, double**> tables_;
};

// An OwnPair has no CPU form, so it takes the name without the suffix too.
template <class Style>
void add_under_both_names(Registry& registry) {
  registry.pair<Style>(Style::style_name);
  registry.pair<Style>(Style::style_name + std::string("/gpu"));
}

}  // namespace tessera
