#pragma once

#include "fix.h"
#include "lib/pair/potentials/born.h"
#include "lib/pair/potentials/colloid.h"
#include "modify.h"
#include "pair_colloid.h"
#include "pair_yukawa_colloid.h"
#include "src/core/context.h"
#include "src/styles/pair/cpu_reasons.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct ColloidStyle final : PairGPU<ColloidStyle, LAMMPS_NS::PairColloid, Colloid, None> {
  using PairGPU::PairGPU;

  Vdw vdw() { return Vdw(context().system.interrupt.data()); }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {a12[i][j],   sigma[i][j], max(d1[i][j], d2[i][j]) / 2, min(d1[i][j], d2[i][j]) / 2,
            cutsq[i][j], offset[i][j]};
  }
};

// An exponential of the gap between two surfaces, which is Born's repulsion.
struct YukawaColloid final : PairGPU<YukawaColloid, LAMMPS_NS::PairYukawaColloid, Born, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(a[i][j] / kappa, 1 / kappa, rad[i] + rad[j], 0, 0, cutsq[i][j],
                             offset[i][j]);
  }

  // The CPU demands one radius for each type at the start of a run, but then reads each atom's.
  std::string own_cpu_reason() const override {
    if (const LAMMPS_NS::Fix* fix = find_radius_changer(*lmp))
      return fmt::format("the radii that fix {} {} may change", fix->id, fix->style);
    return kappa == 0 ? "a kappa of zero" : "";
  }

  bool update_term() override {
    for (int i = 0; i < atom->nlocal; ++i) {
      if (atom->radius[i] == rad[atom->type[i]]) continue;
      throw Error(
          "pair style yukawa/colloid does not work with radii that change unannounced. Put the "
          "pair_style command between 'suffix off' and 'suffix on'");
    }
    return PairGPU::update_term();
  }
};

}  // namespace tessera
