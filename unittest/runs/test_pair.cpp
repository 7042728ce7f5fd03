// The pair styles, their pair_modify options, and hybrids.

#include "unittest/runs/whole_run.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

std::string chains_under(const std::string& pair_style) {
  return chains() + "kspace_style none\npair_style " + pair_style;
}

const char* const kLennardJones = R"(
    pair_coeff 1 1 0.10 2.0
    pair_coeff 2 2 0.15 1.8
    pair_coeff 3 3 0.05 2.2)";

const char* const kPppm = "pair_modify table 0\nkspace_style pppm 1e-4";

std::string many_types(int types) {
  const std::string count = std::to_string(types);
  std::string script = "lattice fcc 0.8442\nregion cells block 0 4 0 4 0 4\ncreate_box " + count +
                       R"( cells
      create_atoms 1 box
      mass * 1.0
      displace_atoms all random 0.06 0.06 0.06 41
      pair_style lj/cut 2.5
      neigh_modify every 1 delay 0 check yes
      fix md all nve
      variable cycle atom (id*37)%)" +
                       count + "+1\nset group all type v_cycle\n";
  for (int type = 1; type <= types; ++type) {
    const double share = static_cast<double>(type) / types;
    script += "pair_coeff " + std::to_string(type) + " " + std::to_string(type) + " " +
              std::to_string(0.5 + share) + " " + std::to_string(1.05 - 0.2 * share) + "\n";
  }
  return script;
}

// A plain Coulomb cutoff is so large a step that trajectories part there; those cases only run 0.
std::vector<RunCase> cases() {
  return {
      {"LjCut", {chains_under("lj/cut 6.5"), kLennardJones, "run 10"}},
      {"LjCutCoulCut", {chains_under("lj/cut/coul/cut 5.0 7.0"), kLennardJones, "run 0"}},
      {"LjCutCoulCutPerPairCutoffs",
       {chains_under("lj/cut/coul/cut 6.0"), kLennardJones, "pair_coeff 1 2 0.1 2.0 7.0 4.5",
        "pair_coeff 2 2 0.1 2.0 3.0 7.5", "run 0"}},
      {"LjCutCoulLongShortLj",
       {chains_under("lj/cut/coul/long 4.5 7.0"), kLennardJones, kPppm, "run 10"}},
      {"LjCutCoulLongLongLj",
       {chains_under("lj/cut/coul/long 7.5 5.5"), kLennardJones, "pair_coeff 1 3 0.1 2.0 4.0",
        kPppm, "run 10"}},
      {"CharmmCoulCharmm",
       {chains_under("lj/charmm/coul/charmm 4.0 6.0 5.0 7.0"), kLennardJones, "run 10"}},
      {"CharmmCoulLong",
       {chains_under("lj/charmm/coul/long 4.0 6.0 7.0"), kLennardJones, kPppm, "run 10"}},
      {"CharmmCoulLongLongLj",
       {chains_under("lj/charmm/coul/long 4.0 7.5 6.0"), kLennardJones, kPppm, "run 10"}},
      {"CoulCut", {chains_under("coul/cut 6.5"), "pair_coeff * *", "pair_coeff 1 2 4.5", "run 0"}},
      {"CoulLong", {chains_under("coul/long 6.5"), "pair_coeff * *", kPppm, "run 10"}},
      {"Peptide", {peptide(), "run 4"}},
      {"PeptideWithTables", {peptide(), "pair_modify table 12", "run 2"}},
      {"PerPairCutoffs",
       {melt(), "pair_coeff 1 2 1.2 0.9 1.12", "pair_coeff 2 2 0.7 0.9 3.4", "run 20"}},
      {"ManyTypes", {many_types(100), "run 10"}},
      {"Dielectric", {chains(), "dielectric 3.5", "run 10"}},
      {"Shift", {melt(), "pair_modify shift yes", "run 10"}},
      {"ShiftWithCoulomb", {chains(), "pair_modify shift yes", "run 5"}},
      {"Tail", {melt(), "pair_modify tail yes", "run 10"}},
      {"MixArithmetic", {melt(), "pair_modify mix arithmetic", "run 5"}},
      {"MixSixthPower", {melt(), "pair_modify mix sixthpower", "run 5"}},
      {"Tables", {water(), "pair_modify table 12", "run 10"}},
      {"CoarseTables", {chains(), "pair_modify table 8 tabinner 2.0", "run 10"}},
      {"TablesChangeBetweenRuns",
       {chains(), "pair_modify table 10", "run 0", "pair_modify table 0", "run 0",
        "pair_modify table 14", "run 0"}},
      {"ComputeNo", {salt(), "pair_modify compute no", "run 10"}},
      {"HybridOfDeviceStyles",
       {chains_under("hybrid lj/cut 6.5 lj/charmm/coul/charmm 5.0 6.0"),
        "pair_coeff * * lj/cut 0.1 2.0", "pair_coeff 1*2 1*2 lj/charmm/coul/charmm 0.15 1.9",
        "run 10"}},
      {"HybridWithCpuStyle",
       {melt(), "pair_style hybrid lj/cut 2.5 morse/opt 2.0", "pair_coeff * * lj/cut 1.0 1.0",
        "pair_coeff 1 2 morse/opt 1.0 4.0 1.1", "run 20"},
       "pair_style hybrid with morse/opt"},
      // Between two types of one sub-style, the CPU would read a cutoff that it has never set.
      {"HybridWithUnsetPair",
       {melt(), "pair_style hybrid lj/cut 2.5 lj/cut 2.0", "pair_coeff * * lj/cut 1 1.0 1.0",
        "pair_coeff 2 2 lj/cut 2 0.7 0.9", "pair_coeff 1 2 none", "run 20"}},
      {"HybridMixesCoefficients",
       {melt(), "pair_style hybrid lj/cut 2.5", "pair_coeff 1 1 lj/cut 1.0 1.0",
        "pair_coeff 2 2 lj/cut 0.7 0.9", "run 10"}},
      {"HybridRepeatsStyle",
       {melt(), "pair_style hybrid lj/cut 2.5 lj/cut 1.5", "pair_coeff * * lj/cut 1 1.0 1.0",
        "pair_coeff 1 2 lj/cut 2 0.5 0.9", "run 20"}},
      {"HybridReassignsPairs",
       {melt(), "pair_style hybrid lj/cut 2.5 morse/opt 2.0", "pair_coeff * * lj/cut 1.0 1.0",
        "pair_coeff 2 2 morse/opt 1.0 4.0 1.1", "run 0", "pair_coeff 1 2 morse/opt 1.0 4.0 1.1",
        "run 5"},
       "pair_style hybrid with morse/opt"},
      {"OverlayOfDeviceStyles",
       {chains_under("hybrid/overlay lj/cut 5.0 coul/long 6.5"), "pair_coeff * * lj/cut 0.1 2.0",
        "pair_coeff * * coul/long", kPppm, "run 10"}},
      {"OverlayWithCpuStyle",
       {chains_under("hybrid/overlay morse/opt 5.0 coul/long 6.5"), "pair_coeff * * coul/long",
        "pair_coeff 1 * morse/opt 0.1 1.5 2.5", kPppm, "run 10"},
       "pair_style hybrid/overlay with morse/opt"},
      {"OverlayWithCpuStyleNewtonOff",
       {"newton off", chains_under("hybrid/overlay lj/cut 6.5 morse/opt 5.0"),
        "pair_coeff * * lj/cut 0.1 2.0", "pair_coeff 1 * morse/opt 0.1 1.5 2.5", "run 10"},
       "pair_style hybrid/overlay with morse/opt"},
      {"OverlayWithOwnWeights",
       {chains_under("hybrid/overlay lj/cut 6.5 coul/long 6.5"), "pair_coeff * * lj/cut 0.1 2.0",
        "pair_coeff * * coul/long", "pair_modify pair lj/cut special lj 0 0.7 1", kPppm, "run 10"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Pair, WholeRun, in_both_precisions(cases()), run_name);

}  // namespace
}  // namespace tessera::test
