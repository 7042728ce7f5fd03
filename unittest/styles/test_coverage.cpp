// No /gpu style may go without a check, or vanish unnoticed.

#include <gmock/gmock.h>

#include "unittest/styles/fix_file.h"
#include "unittest/styles/force_file.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

TEST(Coverage, EveryRegisteredStyleIsChecked) {
  // A style with no YAML file is listed here, with the tests that check it.
  std::set<Style> checked = {
      {"integrate", "verlet"},       // every case in unittest/runs
      {"compute", "temp"},           // unittest/steps/test_output.cpp
      {"compute", "temp/asphere"},   // unittest/steps/test_ellipsoids.cpp
      {"fix", "GROUP"},              // unittest/steps/test_regions.cpp
      {"fix", "ave/histo/weight"},   // unittest/steps/test_histograms.cpp
      {"fix", "cmap"},               // unittest/steps/test_cmap.cpp
      {"fix", "enforce2d"},          // unittest/steps/test_integrators.cpp
      {"fix", "ave/atom"},           // unittest/steps/test_atom_samples.cpp
      {"fix", "store/state"},        // unittest/steps/test_atom_samples.cpp
      {"fix", "external"},           // unittest/steps/test_external.cpp
      {"fix", "langevin"},           // unittest/steps/test_langevin.cpp
      {"fix", "msst"},               // unittest/steps/test_shock.cpp
      {"fix", "neb"},                // unittest/launch/test_several_ranks.cpp
      {"fix", "nphug"},              // unittest/steps/test_shock.cpp
      {"pair", "lj/sdk"},            // unittest/runs/test_pair_families.cpp
      {"pair", "lj/sdk/coul/long"},  // unittest/runs/test_pair_families.cpp
      {"compute", "fep"},            // unittest/steps/test_free_energy.cpp
      {"fix", "adapt/fep"},          // unittest/steps/test_free_energy.cpp
  };
  checked.insert({"angle", "sdk"});                     // unittest/steps/test_bonded_styles.cpp
  checked.insert({"compute", "centroid/stress/atom"});  // unittest/steps/test_centroid_stress.cpp
  for (const std::string& name : words("com heat/flux msd reduce vacf")) {
    checked.insert({"compute", name});  // unittest/steps/test_sampling.cpp
  }
  for (const std::string& name :
       words("centro/atom cluster/atom cna/atom coord/atom displace/atom group/group gyration "
             "orientorder/atom rdf reduce/region")) {
    checked.insert({"compute", name});  // unittest/steps/test_analysis.cpp
  }
  for (const std::string& name :
       words("chunk/atom angmom/chunk com/chunk dipole/chunk gyration/chunk inertia/chunk "
             "msd/chunk omega/chunk property/chunk reduce/chunk torque/chunk vcm/chunk")) {
    checked.insert({"compute", name});  // unittest/steps/test_chunks.cpp
  }
  for (const std::string& name : words("cg fire quickmin sd")) {
    checked.insert({"minimize", name});  // unittest/steps/test_minimizers.cpp
  }
  for (const std::string& name : words("dt/reset electron/stopping ti/spring")) {
    checked.insert({"fix", name});  // unittest/steps/test_motion.cpp
  }
  for (const std::string& name : words("edpd mdpd mdpd/rhosum sph/heatconduction sph/idealgas "
                                       "sph/lj sph/rhosum sph/taitwater sph/taitwater/morris")) {
    checked.insert({"pair", name});  // unittest/steps/test_mesoscale.cpp
  }
  for (const std::string& name : words("edpd/source mvv/dpd mvv/edpd sph sph/stationary")) {
    checked.insert({"fix", name});  // unittest/steps/test_mesoscale.cpp
  }
  for (const std::string& name : words("buck6d/coul/gauss/dsf buck6d/coul/gauss/long "
                                       "lj/cut/soft/gapsys lj/sdk/coul/msm lj/sf")) {
    checked.insert({"pair", name});  // unittest/runs/test_fitted_pairs.cpp
  }
  // unittest/solvent/test_solvent.cpp
  for (const char* name : {"gb/obc", "gb/vi", "lj/lambda/coul/cut", "lj/lambda/coul/rf"}) {
    checked.emplace("pair", name);
  }
  for (const std::string& name : words("wall/colloid wall/harmonic/outside")) {
    checked.insert({"fix", name});  // unittest/steps/test_atom_fixes.cpp
  }
  for (const std::string& name : words("temp/com temp/deform temp/partial temp/region")) {
    checked.insert({"compute", name});  // unittest/steps/test_baths.cpp
  }
  for (const std::string& name : words("temp/chunk temp/profile temp/ramp")) {
    checked.insert({"compute", name});  // unittest/steps/test_temperatures.cpp
  }
  for (const std::string& name : words("ehex thermal/conductivity viscosity")) {
    checked.insert({"fix", name});  // unittest/steps/test_heat_flow.cpp
  }
  for (const std::string& name : words("coul/tt lj/cut/thole/long thole")) {
    checked.insert({"pair", name});  // unittest/runs/test_drude_pairs.cpp
  }
  checked.insert({"compute", "temp/drude"});  // unittest/steps/test_drude.cpp
  for (const std::string& name :
       words("drude drude/transform/direct drude/transform/inverse langevin/drude "
             "tgnpt/drude tgnvt/drude")) {
    checked.insert({"fix", name});  // unittest/steps/test_drude.cpp
  }
  for (const std::string& name :
       words("acks2/reax acks2/reaxff qeq/reax qeq/reaxff qeq/shielded")) {
    checked.insert({"fix", name});  // unittest/steps/test_charges.cpp
  }
  // unittest/steps/test_reaxff_output.cpp
  checked.insert({{"fix", "reaxff/bonds"}, {"fix", "reaxff/species"}, {"compute", "reaxff/atom"}});
  for (const std::string& name : words("brownian gjf temp/csld")) {
    checked.insert({"fix", name});  // unittest/steps/test_noisy_fixes.cpp
  }
  // unittest/steps/test_grains.cpp
  for (const char* name : {"gran/hertz/history", "gran/hooke", "gran/hooke/history", "granular"}) {
    checked.emplace("pair", name);
  }
  checked.insert({{"fix", "wall/gran"}, {"fix", "wall/gran/region"}});
  // unittest/steps/test_spheres.cpp
  checked.insert({{"compute", "erotate/sphere"},
                  {"compute", "temp/sphere"},
                  {"fix", "freeze"},
                  {"fix", "viscous/sphere"}});
  // unittest/runs/test_ellipsoid_pairs.cpp, unittest/steps/test_ellipsoids.cpp and
  // unittest/steps/test_atom_fixes.cpp
  const auto without_file = [&](const char* category, const char* names) {
    for (const std::string& name :
         words(since_2026("YAML files of ellipsoids, indent and viscous", "", names))) {
      checked.emplace(category, name);
    }
  };
  without_file("pair", "gayberne resquared");
  without_file("fix", "nph/asphere npt/asphere nve/asphere nvt/asphere indent viscous");
  for (const ForceFile& file : force_files()) {
    checked.insert(file.device_styles.begin(), file.device_styles.end());
  }
  for (const FixFile& file : fix_files()) checked.insert(file.style);
  EXPECT_THAT(registered_styles(), testing::Each(testing::AnyOfArray(checked)));
}

TEST(Coverage, NoStyleHasGoneMissing) {
  const std::map<std::string, std::string> expected = {
      {"pair",
       "lj/cut lj/cut/coul/cut lj/cut/coul/long lj/charmm/coul/charmm lj/charmm/coul/long "
       "coul/cut coul/long gayberne resquared beck born born/coul/long born/coul/long/cs "
       "born/coul/wolf born/coul/wolf/cs buck buck/coul/cut buck/coul/long colloid coul/debye "
       "coul/dsf coul/long/cs coul/slater/long gauss lj96/cut lj/charmmfsw/coul/long lj/class2 "
       "lj/class2/coul/long lj/cubic lj/cut/coul/debye lj/cut/coul/dsf lj/expand "
       "lj/expand/coul/long lj/gromacs lj/smooth "
       "mie/cut morse soft ufm yukawa yukawa/colloid zbl "
       "lj/cut/tip4p/long lj/cut/tip4p/long/soft tip4p/long tip4p/long/soft "
       "table coul/ctip coul/streitz "
       "lj/cut/dipole/cut lj/cut/dipole/long lj/sf/dipole/sf "
       "gran/hertz/history gran/hooke gran/hooke/history granular "
       "coul/cut/soft coul/long/soft lj/charmm/coul/long/soft lj/class2/coul/cut/soft "
       "lj/class2/coul/long/soft lj/class2/soft lj/cut/coul/cut/soft lj/cut/coul/long/soft "
       "lj/cut/soft morse/soft "
       "adp airebo airebo/morse meam meam/ms rebo "
       "reaxff "
       "pace "
       "eam eam/alloy eam/fs sw tersoff tersoff/mod tersoff/zbl vashishta" +
           with_package("ML-SNAP", " snap") + with_package("ML-IAP", " mliap") +
           with_package("CG-SPICA", " lj/sdk lj/sdk/coul/long lj/spica lj/spica/coul/long") +
           with_package("DPD-MESO", " edpd mdpd mdpd/rhosum") +
           with_package("SPH",
                        " sph/heatconduction sph/idealgas sph/lj sph/rhosum sph/taitwater "
                        "sph/taitwater/morris") +
           with_package("DRUDE", " coul/tt lj/cut/thole/long thole") +
           with_package(
               "INTERLAYER",
               " coul/shield ilp/graphene/hbn kolmogorov/crespi/full kolmogorov/crespi/z") +
           with_package("DPD-BASIC", " dpd dpd/coul/slater/long dpd/ext dpd/ext/tstat dpd/tstat")},
      {"kspace", "ewald pppm pppm/cg pppm/tip4p"},
      {"bond",
       "class2 fene fene/expand fene/nm gaussian gromos harmonic harmonic/restrain harmonic/shift "
       "harmonic/shift/cut morse nonlinear quartic table" +
           with_package("YAFF", " mm3") + since_2026("bond quartic/exp", " quartic/exp")},
      {"angle",
       "charmm class2 cosine cosine/delta cosine/periodic cosine/shift cosine/shift/exp "
       "cosine/squared cosine/squared/restricted dipole fourier fourier/simple gaussian harmonic "
       "mwlc "
       "quartic table" +
           with_package("CG-SPICA", " sdk spica") + with_package("MOFFF", " class2/p6") +
           with_package("YAFF", " cross mm3") + since_2026("class2xe", " class2xe")},
      {"dihedral",
       "charmm charmmfsw class2 cosine/shift/exp cosine/squared/restricted fourier harmonic helix "
       "multi/harmonic nharmonic opls quadratic spherical table table/cut" +
           since_2026("class2xe", " class2xe")},
      {"improper", "class2 cossq cvff distance fourier harmonic ring umbrella" +
                       with_package("MOFFF", " inversion/harmonic") +
                       with_package("YAFF", " distharm sqdistharm")},
      {"fix",
       "msst neb nphug rattle "
       "wall/gran wall/gran/region "
       "freeze nph/sphere npt/sphere nve/sphere nvt/sphere viscous/sphere "
       "deform nvt/sllod press/berendsen temp/berendsen temp/csvr temp/rescale "
       "heat ehex thermal/conductivity viscosity brownian temp/csld "
       "ave/atom drag dt/reset electron/stopping external move oneway store/state ti/spring "
       "rigid rigid/nph rigid/npt rigid/nve rigid/nvt rigid/small rigid/nph/small rigid/npt/small "
       "rigid/nve/small rigid/nvt/small "
       "addforce enforce2d langevin nph npt nve nvt setforce shake nph/asphere npt/asphere "
       "nve/asphere nvt/asphere aveforce efield gravity momentum nve/limit recenter spring "
       "spring/self viscous wall/harmonic wall/lj1043 wall/lj126 wall/lj93 wall/morse "
       "wall/reflect wall/region wall/table wall/colloid indent lineforce planeforce nve/noforce " +
           with_package("DPD-MESO", "edpd/source mvv/dpd mvv/edpd ") +
           with_package("SPH", "sph sph/stationary ") +
           since_2026("fix wall/harmonic/outside", "wall/harmonic/outside") +
           only_if(kSinceJuly2025, "fix gjf", " gjf")},
      {"compute",
       "temp temp/asphere temp/com temp/deform temp/partial temp/region "
       "temp/chunk temp/profile temp/ramp erotate/sphere temp/sphere "
       "chunk/atom angmom/chunk com/chunk dipole/chunk gyration/chunk inertia/chunk msd/chunk "
       "omega/chunk property/chunk reduce/chunk torque/chunk vcm/chunk "
       "com heat/flux msd reduce vacf centro/atom cluster/atom cna/atom coord/atom displace/atom "
       "group/group gyration orientorder/atom rdf reduce/region"},
      {"minimize", "cg fire quickmin sd"},
      {"integrate", "verlet"}};
  for (const auto& [category, names] : expected) {
    for (const std::string& name : words(names)) {
      EXPECT_THAT(registered_styles(), testing::Contains(Style{category, name}));
    }
  }
}

}  // namespace
}  // namespace tessera::test
