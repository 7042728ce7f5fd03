#include "src/core/registry.h"

#include "library.h"
#include "src/styles/bonded/class2_styles.h"
#include "src/styles/bonded/dipole_angle.h"
#include "src/styles/bonded/extra_angles.h"
#include "src/styles/bonded/extra_bonds.h"
#include "src/styles/bonded/extra_torsions.h"
#include "src/styles/bonded/mofff_styles.h"
#include "src/styles/bonded/restrained_bonds.h"
#include "src/styles/bonded/spica_angle.h"
#include "src/styles/bonded/yaff_styles.h"

namespace tessera {

void add_optional_bonded_styles(Registry& registry) {
  if (lammps_config_has_package("CG-SPICA") != 0) {
    registry.angle<AngleSpica>("sdk/gpu");
    registry.angle<AngleSpica>("spica/gpu");
  }
  if (lammps_config_has_package("CLASS2") != 0) {
    registry.bond<BondClass2>("class2/gpu");
    registry.angle<AngleClass2>("class2/gpu");
    registry.dihedral<DihedralClass2>("class2/gpu");
    registry.improper<ImproperClass2>("class2/gpu");
#if __has_include("angle_class2xe.h")
    registry.angle<AngleClass2xe>("class2xe/gpu");
    registry.dihedral<DihedralClass2xe>("class2xe/gpu");
#endif
  }
  if (lammps_config_has_package("DIPOLE") != 0) registry.angle<AngleDipole>("dipole/gpu");
  if (lammps_config_has_package("EXTRA-MOLECULE") != 0) {
    registry.bond<BondFeneNm>("fene/nm/gpu");
    registry.bond<BondGaussian>("gaussian/gpu");
    registry.bond<BondHarmonicRestrain>("harmonic/restrain/gpu");
    registry.bond<BondHarmonicShift>("harmonic/shift/gpu");
    registry.bond<BondHarmonicShiftCut>("harmonic/shift/cut/gpu");
    registry.bond<BondNonlinear>("nonlinear/gpu");
#if __has_include("bond_quartic_exp.h")
    registry.bond<BondQuarticExp>("quartic/exp/gpu");
#endif
    registry.angle<AngleCosineDelta>("cosine/delta/gpu");
    registry.angle<AngleCosinePeriodic>("cosine/periodic/gpu");
    registry.angle<AngleCosineShift>("cosine/shift/gpu");
    registry.angle<AngleCosineShiftExp>("cosine/shift/exp/gpu");
    registry.angle<AngleRestricted>("cosine/squared/restricted/gpu");
    registry.angle<AngleFourier>("fourier/gpu");
    registry.angle<AngleFourierSimple>("fourier/simple/gpu");
    registry.angle<AngleGaussian>("gaussian/gpu");
    registry.angle<AngleMwlc>("mwlc/gpu");
    registry.angle<AngleQuartic>("quartic/gpu");
    registry.dihedral<DihedralCosineShiftExp>("cosine/shift/exp/gpu");
    registry.dihedral<DihedralRestricted>("cosine/squared/restricted/gpu");
    registry.dihedral<DihedralFourier>("fourier/gpu");
    registry.dihedral<DihedralHelix>("helix/gpu");
    registry.dihedral<DihedralNHarmonic>("nharmonic/gpu");
    registry.dihedral<DihedralQuadratic>("quadratic/gpu");
    registry.dihedral<DihedralSpherical>("spherical/gpu");
    registry.dihedral<DihedralTableCut>("table/cut/gpu");
    registry.improper<ImproperCossq>("cossq/gpu");
    registry.improper<ImproperDistance>("distance/gpu");
    registry.improper<ImproperFourier>("fourier/gpu");
    registry.improper<ImproperRing>("ring/gpu");
  }
  if (lammps_config_has_package("MOFFF") != 0) {
    registry.angle<AngleClass2P6>("class2/p6/gpu");
    registry.improper<ImproperInversionHarmonic>("inversion/harmonic/gpu");
  }
  if (lammps_config_has_package("YAFF") != 0) {
    registry.bond<BondMm3>("mm3/gpu");
    registry.angle<AngleCross>("cross/gpu");
    registry.angle<AngleMm3>("mm3/gpu");
    registry.improper<ImproperDistHarm>("distharm/gpu");
    registry.improper<ImproperSqDistHarm>("sqdistharm/gpu");
  }
}

}  // namespace tessera
