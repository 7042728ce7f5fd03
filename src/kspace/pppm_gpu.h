#pragma once

#include <memory>

#include "kspace/pppm_term.h"
#include "pppm.h"
#include "step/force_style.h"

namespace tessera {

// The CPU class chooses the mesh, the order and g_ewald; the device does the rest.
class PppmGPU final : public LAMMPS_NS::PPPM, public ForceStyle {
 public:
  explicit PppmGPU(LAMMPS_NS::LAMMPS* lmp) : PPPM(lmp), ForceStyle(lmp) {}

  void init() override;
  // The device follows the box by itself.
  void setup() override {}
  void compute(int eflag, int vflag) override { evaluate(eflag, vflag); }
  void compute_group_group(int group, int other_group, int same_group) override;

  ForceTerm& term() override { return *term_; }
  bool computes() const override { return compute_flag != 0; }
  bool update_term() override;
  Request start_tallies(int eflag, int vflag) override;
  void add_sums(Request request, const Sums<double>& sums) override;
  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override;

 private:
  std::unique_ptr<PppmTerm> term_;
};

}  // namespace tessera
