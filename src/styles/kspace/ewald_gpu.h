#pragma once

#include <cmath>

#include "ewald.h"
#include "lib/kspace/ewald_term.h"
#include "src/core/atoms/host_atoms.h"
#include "src/styles/kspace/kspace_gpu.h"

namespace tessera {

class EwaldGPU final : public KSpaceOnDevice<LAMMPS_NS::Ewald, EwaldTerm> {
 public:
  using KSpaceOnDevice::KSpaceOnDevice;

  // As on the CPU, charges that change later leave the choice of waves alone.
  void setup() override {
    Ewald::setup();
    const double atoms = max(static_cast<double>(atom->natoms), 1.0);
    settings_ = {{},
                 triclinic != 0,
                 kewaldflag != 0,
                 2 * q2 * g_ewald / (std::sqrt(pi * atoms) * accuracy),
                 read_box(*lmp).cell,
                 {kxmax_orig, kymax_orig, kzmax_orig},
                 {{kxmax, kymax, kzmax}, gsqmx}};
  }

  // A diagnostic that the CPU class computes, from the phases that its own compute() would have
  // left.
  void compute_group_group(int group, int other_group, int same_group) override {
    // Its setup() sizes them for the atoms only when kmax grows.
    if (atom->nmax > nmax) {
      if (group_allocate_flag != 0) deallocate_groups();
      kmax = 0;
    }
    Ewald::setup();
    triclinic != 0 ? eik_dot_r_triclinic() : eik_dot_r();
    Ewald::compute_group_group(group, other_group, same_group);
  }

  bool update_term() override {
    static_cast<SumSettings&>(settings_) = sum_settings();
    return term().configure(settings_);
  }

 private:
  EwaldSettings settings_{};
};

}  // namespace tessera
