#include "src/core/registry.h"

#include "library.h"
#include "src/styles/bonded/class2_styles.h"
#include "src/styles/bonded/extra_styles.h"

namespace tessera {

void add_optional_bonded_styles(Registry& registry) {
  if (lammps_config_has_package("CLASS2") != 0) {
    registry.bond<BondClass2>("class2/gpu");
    registry.angle<AngleClass2>("class2/gpu");
    registry.dihedral<DihedralClass2>("class2/gpu");
    registry.improper<ImproperClass2>("class2/gpu");
  }
  if (lammps_config_has_package("EXTRA-MOLECULE") != 0) {
    registry.bond<BondNonlinear>("nonlinear/gpu");
    registry.angle<AngleCosinePeriodic>("cosine/periodic/gpu");
    registry.angle<AngleFourier>("fourier/gpu");
    registry.dihedral<DihedralFourier>("fourier/gpu");
    registry.dihedral<DihedralNHarmonic>("nharmonic/gpu");
    registry.improper<ImproperFourier>("fourier/gpu");
  }
}

}  // namespace tessera
