// MEAM: published potentials, and every keyword that changes what the kernel does.

#include "lammps.h"
#include "unittest/runs/materials.h"
#include "unittest/runs/whole_run.h"

namespace tessera::test {
namespace {

// The CPU finds an atom that screens a pair from beyond the cutoff only within its skin.
const char* const kWideSkin = "neighbor 1.0 bin";

const Material kCarbide{"Meam", "meam",   "library.meam Si C SiC.meam", "Si", "C", "diamond",
                        4.6,    kWideSkin};
const Material kSecondShell{
    "Meam2nn", "meam",   "library_2nn.meam Mo Co Ni V Fe Al Cr MoCoNiVFeAlCr_2nn.meam",
    "Fe",      "Al",     "fcc",
    3.7,       kWideSkin};

const char* const kSmall = "0 3 0 3 0 3";
const char* const kNickel = "pair_style meam\npair_coeff * * library.meam Ni4 Ni.meam Ni4\n";

// Far from any lattice, so that pairs are screened to every degree and lie all along the taper.
std::string glass(int types, double spacing = 3.9) {
  return crystal("fcc", spacing, kSmall, types) +
         "displace_atoms all random 0.35 0.35 0.35 4005 units box\n" + kWideSkin + "\n";
}

// Two elements with reference structures that have angular densities.
std::string alloy(int ibar, const std::string& first_weights, const std::string& keywords) {
  const std::string form = " " + std::to_string(ibar) + "\n";
  return file_of("test.library",
                 "A hcp 12 22 47.9 4.7 2.7 1.0 3.0 1.0 2.8 4.8 0.7 1 " + first_weights + " 1.0" +
                     form + "B dia 4 14 28.1 4.9 4.4 5.5 5.0 4.5 5.43 4.6 1.0 1 3.1 0 -1.8 1.6" +
                     form) +
         file_of("test.meam",
                 "lattce(1,2) = b1\nre(1,2) = 2.6\nCmin(1,1,1) = 0.8\nCmin(1,2,1) = 1.2\n"
                 "Cmax(1,2,2) = 3.4\ndelr = 0.6\n" +
                     keywords) +
         "pair_style meam\npair_coeff * * test.library A B test.meam A B\n";
}

// All six angular densities are there, unlike in the published file.
std::string multi_state(const std::string& keywords) {
  return file_of("test.library", R"(
             A fcc 12 28 58.7 5.0 2.5 1.5 6.0 1.5 2.0 3.0 1.0 3.52 4.4 1.1 1 1.9 1.3 1.8 0.9 1.1 0.7 1.0 0
             B hcp 12 22 47.9 4.7 2.7 1.0 3.0 1.0 1.5 2.0 2.5 2.8 4.8 0.7 1 2.1 0.8 1.2 1.4 0.5 1.6 0.8 3)") +
         file_of("test.meam", "augt1 = 0\nlattce(1,2) = b1\nCmin(1,1,1) = 0.8\n" + keywords) +
         "pair_style meam/ms\npair_coeff * * test.library A B test.meam A B\n";
}

std::string nickel_in_si() {
  return R"(
      units si
      lattice fcc 3.6e-10
      region cells block 0 3 0 3 0 3
      create_box 1 cells
      create_atoms 1 box
      displace_atoms all random 3e-11 3e-11 3e-11 4007 units box
      neighbor 1e-10 bin
      timestep 1e-15
      fix md all nve
      )" +
         file_of("si.library",
                 "Ni fcc 12 28 9.7e-26 5.0 2.5 1.5 6 1.5 3.52e-10 7.1e-19 1.1 1 3.6 1.6 3.7 1 0") +
         file_of("si.meam", "rc = 4e-10\ndelr = 1e-11\nzbl(1,1) = 0") +
         "pair_style meam\npair_coeff * * si.library Ni si.meam Ni\n";
}

std::vector<RunCase> keyword_cases() {
  const auto with = [](const std::string& name, int ibar, const std::string& keywords,
                       const std::string& weights = "6.8 -2 -4") {
    return RunCase{name, {glass(2), alloy(ibar, weights, keywords), "run 0"}};
  };
  // Strong enough to take gamma below -1.
  const std::string negative = "-30 -20 -10";
  return {
      with("Root", 0, "augt1 = 0"),
      with("SmoothedRoot", 4, "gsmooth_factor = 3", negative),
      with("Exponential", 1, "bkgd_dyn = 1\nerose_form = 1\nzbl(1,2) = 0"),
      with("Logistic", 3, "nn2(1,1) = 1\nnn2(1,2) = 1\nrho0(2) = 0.7"),
      with("SignedRoot", -5, "ialloy = 2", "-300 -200 -100"),
      with("LinearBelowZero", -5, "ialloy = 2\nemb_lin_neg = 1", "-300 -200 -100"),
      with("WeightedDensities", 3, "ialloy = 1"),
      with("OwnWeights", 3, "ialloy = 2\nmixture_ref_t = 1"),
      with("MixedReference", 3, "mixture_ref_t = 1"),
      with("WeightedMixedReference", 1, "ialloy = 1\nmixture_ref_t = 1"),
      with("SharpScreening", 0, "Cmin(1,1,2) = 2.8\nCmin(2,2,1) = 3.0"),
  };
}

std::vector<RunCase> system_cases() {
  const std::string carbide = crystal(kCarbide, kSmall) + kCarbide.commands();
  return {
      {"HotNickel", {glass(1, 3.6), kNickel, "velocity all create 6000 4006 loop geom", "run 30"}},
      {"SevenElements",
       {glass(7, 3.7), "pair_style meam",
        "pair_coeff * * " + kSecondShell.file + " Cr Al Fe V Ni Co Mo", "run 5"}},
      {"LoneAtoms", {crystal("fcc", 5.9, kSmall, 1), kNickel, "run 5"}},
      {"NewtonOff", {"if $(is_active(package,gpu)) then 'newton off'", carbide, "run 5"}},
      {"Minimized", {glass(1), kNickel, "minimize 0 0 3 10"}},
      {"AdaptedScale",
       {carbide, "variable factor equal 0.9-0.02*step",
        "fix fade all adapt 2 pair meam scale 1 1*2 v_factor", "run 6"}},
      // Each atom sees both atoms of a pair or neither, so the CPU's order does not matter.
      {"ExcludedType",
       {carbide, "neigh_modify exclude type 1 2 exclude type 3 2", "run 5"},
       "",
       [](const Simulation& simulation) {
         if (simulation.lammps()->suffix_enable != 0) warns("screens only")(simulation);
       }},
      {"SpecialBonds",
       {crystal("diamond", 4.6, kSmall, 3, true), kCarbide.commands(),
        "bond_style harmonic\nbond_coeff 1 0.1 2.2", "group some id 1:1000:5",
        "create_bonds many some all 1 0 2.5", "special_bonds lj 0.5 0.5 0.5", "run 2"}},
      {"InSi", {nickel_in_si(), "run 5"}},
      {"MultiState", {glass(2), multi_state("nn2(1,1) = 1"), "run 10"}},
      {"MultiStateWithOwnWeights", {glass(2), multi_state("ialloy = 2"), "run 2"}, "ialloy"},
      {"MultiStateWithMixedReference",
       {glass(2), multi_state("mixture_ref_t = 1"), "run 2"},
       "mixture_ref_t"},
  };
}

INSTANTIATE_TEST_SUITE_P(MeamFormulas, WholeRun,
                         in_both_precisions(cases_of({kCarbide, kSecondShell}, formula_cases)),
                         run_name);
INSTANTIATE_TEST_SUITE_P(MeamKernels, WholeRun,
                         in_both_precisions(cases_of({kCarbide}, kernel_cases)), run_name);
INSTANTIATE_TEST_SUITE_P(MeamKeywords, WholeRun, in_both_precisions(keyword_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(MeamSystems, WholeRun, in_both_precisions(system_cases()), run_name);

}  // namespace
}  // namespace tessera::test
