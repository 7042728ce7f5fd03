#pragma once

#include "angle_spica.h"
#include "lib/bonded/potentials/angles.h"
#include "lj_spica_common.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

// As on the CPU, all angles have the 1-3 repulsion if any type asks for it.
struct AngleSpica final : BondedGPU<LAMMPS_NS::AngleSPICA, SpicaAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{k[type], theta0[type]}, repflag != 0 ? 1.0 * atom->ntypes : 0};
  }
  std::string difference() const override {
    if (repflag == 0 || !has_centroid_stress()) return {};
    return "the centroid stress of angle style spica includes its 1-3 repulsion. The CPU leaves "
           "that out, and differs here";
  }

 private:
  void send_rows() override {
    if (repflag == 0) return;
    std::vector<Row> pairs;
    for (int i = 1; i <= atom->ntypes; ++i) {
      for (int j = 1; j <= atom->ntypes; ++j) pairs.push_back(end_pair(i, j));
    }
    share_rows(pairs);
  }

  Row end_pair(int i, int j) const {
    namespace forms = LAMMPS_NS::LJSPICAParms;
    const int form = lj_type[i][j];
    // A hybrid may have given these types to another pair style.
    if (form <= forms::LJ_NOT_SET || form >= forms::NUM_LJ_TYPES || !(rminsq[i][j] > 0)) return {};
    const double reach = std::sqrt(rminsq[i][j]);
    const double n = forms::lj_pow1[form];
    const double m = forms::lj_pow2[form];
    return {reach,     lj3[i][j] / std::pow(reach, n), lj4[i][j] / std::pow(reach, m), n, m,
            emin[i][j]};
  }
};

}  // namespace tessera
