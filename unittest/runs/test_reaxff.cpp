// ReaxFF, on mixtures far from rest. The charges are fixed unless a case names a fix for them. Most
// cases have open faces, since the CPU spends its time on ghosts.

#include "unittest/runs/whole_run.h"
#include "unittest/support/paths.h"

namespace tessera::test {
namespace {

// Four types on a disturbed diamond lattice, with bonds of every order.
std::string mixture(double spacing = 3.8, const std::string& faces = "m m m",
                    const std::string& cells = "0 2 0 2 0 2", const std::string& style = "charge") {
  return "units real\natom_style " + style + "\nboundary " + faces + "\nlattice diamond " +
         std::to_string(spacing) + " origin 0.1 0.1 0.1\nregion cells block " + cells +
         "\ncreate_box 4 cells" +
         (style == "full" ? " bond/types 1 extra/bond/per/atom 2 extra/special/per/atom 8" : "") +
         R"(
      create_atoms 1 box
      variable kind atom 1+floor(1.7*x+2.3*y+3.1*z)%4
      set group all type v_kind
      variable charge atom 0.1*(type-2.5)
      set group all charge v_charge
      mass * 12
      displace_atoms all random 0.3 0.3 0.3 4001 units box
      velocity all create 2000 4002 loop geom
      neighbor 1 bin
      neigh_modify every 1 delay 0 check yes
      timestep 0.2
      fix md all nve
)";
}

std::string reaxff(const std::string& file = "ffield.reax.rdx C H O N",
                   const std::string& settings = "NULL checkqeq no") {
  return "pair_style reaxff " + settings + " safezone 3 mincap 200\npair_coeff * * " + file + "\n";
}

std::string terms() {
  std::string commands = "compute terms all pair reaxff\n";
  for (int term = 1; term <= 14; ++term) {
    const std::string k = std::to_string(term);
    commands.append("variable probe").append(k).append(" equal c_terms[").append(k).append("]\n");
  }
  return commands;
}

std::string example(const std::string& file) { return lammps_source() / "examples/reaxff" / file; }

// The cutoffs are tight enough to matter, and the table is too coarse to be exact.
const char* const kControlFile = R"(
    print "nbrhood_cutoff 2.4" file reaxff.control screen no
    print "hbond_cutoff 5" append reaxff.control screen no
    print "thb_cutoff 0.02" append reaxff.control screen no
    print "thb_cutoff_sq 0.01" append reaxff.control screen no
    print "tabulate_long_range 200" append reaxff.control screen no
)";

const char* const kWater = "acks2_ff.water H O H H";
const char* const kAcks2 = "fix charges all acks2/reaxff 1 0 10 1e-20 reaxff maxiter 1000";
const char* const kPlainNames = "if $(is_active(package,gpu)) then 'suffix off'";

// Nineteen lone atoms rush together, and the middle one gains 18 bonds in 10 steps. The device
// keeps its first list, which holds every pair. The CPU has no room for the weak angles.
std::string implosion(const std::string& settings = "") {
  return R"(
      units real
      atom_style charge
      boundary f f f
      region box block -8 9 -8 9 -8 9
      create_box 4 box
      lattice sc 3.45
      region ball sphere 0 0 0 1.5
      create_atoms 1 region ball
      variable kind atom 1+2*(sin(7*x+3*y+11*z)>0.5)
      set group all type v_kind
      mass * 12
      displace_atoms all random 0.04 0.04 0.04 4004 units box
      variable inward_x atom 0.6-0.28*x
      variable inward_y atom 0.5-0.28*y
      variable inward_z atom -0.28*z
      velocity all set v_inward_x v_inward_y v_inward_z units box
      neighbor 0.1 bin
      neigh_modify every 1 delay 0 check yes
      if $(is_active(package,gpu)) then 'neigh_modify every 100 check no'
      timestep 0.2
      fix md all nve
      print "thb_cutoff 0.3" file few_angles.control screen no
      pair_style reaxff few_angles.control safezone 3 mincap 200 )" +
         settings + "\npair_coeff * * ffield.reax.rdx C H O N\n";
}

std::vector<RunCase> potential_cases() {
  const auto of = [](const std::string& name, double spacing, const std::string& style) {
    return RunCase{name, {mixture(spacing), style, terms(), "run 2"}};
  };
  const std::string few = mixture(3.8, "m m m", "0 1 0 1 0 2");
  return {
      {"Explosive", {mixture(), reaxff(), terms(), "run 20"}},
      of("Dense", 3.2, reaxff()),
      of("Fragments", 5.0, reaxff("ffield.reax.cho C H O C")),
      of("Sulphur", 3.9, reaxff("ffield.reax.mattsson S H O C")),
      of("Oxide", 4.4, reaxff("ffield.reax.Fe_O_C_H Fe O H C")),
      of("Fluorocarbon", 3.8, reaxff("ffield.reax.FC C F C F")),
      of("Dispersion", 3.8, reaxff("ffield.reax.lg C H O N", "NULL checkqeq no lgvdw yes")),
      of("LoneAtoms", 7.0, reaxff("ffield.reax.rdx C H O N", "NULL checkqeq no enobonds no")),
      // Only these have the terms for short bonds of C2 and CO.
      {"Diatomics",
       {mixture(12), "delete_atoms group all", "create_atoms 1 single 2 2 2 units box",
        "create_atoms 1 single 2 2.3 3.1 units box\ncreate_atoms 1 single 6 2 2 units box",
        "create_atoms 3 single 6 2.3 3.1 units box",
        reaxff(example("HNS/ffield.reax.hns") + " C H O N"), terms(), "run 2"}},
      {"ControlFile",
       {mixture(), kControlFile, reaxff("ffield.reax.rdx C H O N", "reaxff.control checkqeq no"),
        terms(), "run 0"}},
      {"Acks2", {few, reaxff(kWater, "NULL"), kAcks2, terms(), "run 1"}},
      // The potentials of the last solve must follow their atoms through sorts and migrations.
      {"Acks2EveryThirdStep",
       {few, reaxff(kWater, "NULL"), "velocity all set 3 2 0 sum yes units box", kEveryStep,
        "change_box all x delta -1 3 y delta -1 2 boundary f f m units box",
        "fix charges all acks2/reaxff 3 0 10 1e-20 reaxff maxiter 1000", "run 3", "run 2"}},
      {"Acks2Minimized", {few, reaxff(kWater, "NULL"), kAcks2, "minimize 0 0 1 2"}},
      {"Acks2OnHost", {few, reaxff(kWater, "NULL"), kPlainNames, kAcks2, "run 1"}, "acks2"},
  };
}

std::vector<RunCase> system_cases() {
  const std::string crystal = "units real\natom_style charge\nread_data " +
                              example("HNS/data.hns-equil") + "\n" +
                              reaxff(example("HNS/ffield.reax.hns") + " C H O N");
  const std::string film = mixture(3.8, "p p m", "0 3 0 3 0 1");
  return {
      {"TiltedBarostat",
       {crystal, "velocity all create 900 4003 loop geom\ntimestep 0.2",
        "fix md all npt temp 900 900 10 tri 0 0 20", terms(), "run 3"}},
      // A torsion may start and end on images of one atom.
      {"ThinWire", {mixture(3.8, "p m m", "0 1 0 2 0 2"), reaxff(), terms(), "run 2"}},
      {"Stretched", {film, reaxff(), "fix pull all deform 1 x erate 0.01", "run 4"}},
      {"Minimized", {mixture(), reaxff(), "minimize 0 0 4 8"}},
      // The CPU's lists would overflow, so it gets a new style.
      {"GrowsDenser",
       {mixture(7.0), reaxff(), "run 0", "change_box all boundary f f f",
        "change_box all x scale 0.5 y scale 0.5 z scale 0.5 remap",
        "if $(!is_active(package,gpu)) then 'pair_style none'", reaxff(), "run 0"}},
      // To three times its density.
      {"CompressedGas",
       {mixture(11, "p p p"), reaxff(),
        "fix squeeze all deform 1 x scale 0.69 y scale 0.69 z scale 0.69", "run 20"}},
      {"ListOutlivesItsSkin",
       {mixture(3.8, "m m m", "0 1 0 1 0 2"), reaxff(), "neighbor 0.01 bin",
        "if $(is_active(package,gpu)) then 'neigh_modify every 100 check no'", "run 20"}},
      // After so few iterations, the charges would show a history that has advanced twice.
      {"BondsOutgrowTheirRoom",
       {implosion(), "fix charges all qeq/reaxff 1 0 10 1e-12 reaxff maxiter 4 nowarn", "run 10"}},
      {"BondsOutgrowTheirRoomWithFixedCharges", {implosion("checkqeq no"), "run 10"}},
      {"BondsOutgrowTheirRoomWithChargesOnHost",
       {implosion(), kPlainNames, "fix charges all qeq/reaxff 1 0 10 1e-12 reaxff", "run 10"},
       "fix charges"},
      {"NewtonOff", {"if $(is_active(package,gpu)) then 'newton off'", film, reaxff(), "run 2"}},
      {"OneLane", {"package gpu ... tpa 1", mixture(), reaxff(), "run 0"}},
      {"HostLists",
       {"package gpu ... neigh no", mixture(), reaxff(), "run 0"},
       "package gpu neigh"},
      {"Exclusions",
       {mixture(), reaxff(), "group some id 1:1000:3\nneigh_modify exclude group some some",
        "run 2"}},
      {"ScaledSubStyle",
       {mixture(), "pair_style hybrid/scaled 0.6 reaxff NULL checkqeq no 0.5 lj/cut 5",
        "pair_coeff * * reaxff ffield.reax.rdx C H O NULL\npair_coeff * 4 lj/cut 0.1 1.3", terms(),
        "run 2"}},
      {"ChargesOnHost",
       {mixture(), reaxff("ffield.reax.rdx C H O N", "NULL"), kPlainNames,
        "fix charges all qeq/reaxff 1 0 10 1e-12 reaxff", "run 3"},
       "fix charges"},
      {"BondedAtoms",
       {mixture(3.8, "m m m", "0 2 0 2 0 2", "full"), reaxff(),
        "bond_style harmonic\nbond_coeff 1 0.1 1.7\ncreate_bonds single/bond 1 1 5", "run 2"},
       "special weights"},
  };
}

INSTANTIATE_TEST_SUITE_P(ReaxffPotentials, WholeRun, in_both_precisions(potential_cases()),
                         run_name);
INSTANTIATE_TEST_SUITE_P(ReaxffSystems, WholeRun, in_both_precisions(system_cases()), run_name);

}  // namespace
}  // namespace tessera::test
