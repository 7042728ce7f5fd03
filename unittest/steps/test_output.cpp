// Whatever reads or writes the system during a run sees it as it is on that step.

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

// With no dump, and on steps of its own, so that nothing else has fetched the atoms.
RunCase melt_with(const std::string& name, const std::string& commands,
                  const std::string& columns = "") {
  return {name, {small_melt(), kTwoGroups, commands, thermo_output(columns), "run 100"}};
}

std::string averaged(const std::string& values) {
  return "\nfix mean all ave/time 3 2 9 " + values + " file output/mean format \" %.17g\"\n";
}

std::string printed(const std::string& text) {
  return "\nfix say all print 7 \"" + text + "\" file output/said screen no\n";
}

std::string dumped(const std::string& style, const std::string& columns) {
  return "\ndump more all " + style + " 13 output/more " + columns +
         "\ndump_modify more format float %.17g\n";
}

std::string dumped_atoms(const std::string& columns) {
  return dumped("custom", "id " + columns) + "dump_modify more sort id\n";
}

RunCase halted(const std::string& name, const std::string& formula, const std::string& condition) {
  return melt_with(name, "variable watched equal " + formula + "\nfix stop all halt 3 v_watched " +
                             condition + " error continue");
}

const char* const kBarostat = "unfix md\nfix md all npt temp 2 2 0.2 aniso 4 4 1\n";

std::vector<RunCase> readers() {
  return {
      melt_with("GlobalKeywords", kBarostat, "ke enthalpy density epair pzz pxz pyz time cella"),
      melt_with("TemperatureOfGroups", "compute odd odd temp\ncompute even even temp",
                "c_odd c_even[*]"),
      melt_with(
          "PartsOfPressure",
          "compute virial all pressure NULL pair\ncompute kinetic all pressure thermo_temp ke",
          "c_virial[*] c_kinetic"),
      melt_with("LargestForce", "", "fmax fnorm"),
      melt_with("LargestForceInVariable", "variable force equal fmax", "v_force"),
      melt_with("CentreOfMass", "variable x equal xcm(odd,x)\nvariable twice equal 2*v_x",
                "v_twice"),
      melt_with("OneAtom",
                "atom_modify sort 7 1\nvariable v atom vx*(id==5)\ncompute v all reduce sum v_v",
                "c_v"),
      melt_with("Reduce", "compute top odd reduce max vx fy", "c_top[*]"),
      melt_with("Msd", "compute msd all msd\ncompute vacf all vacf", "c_msd[*] c_vacf[*]"),
      melt_with("BiasedTemperature", "compute t odd temp/com\ncompute p all pressure t", "c_t c_p"),
      melt_with("CpuComputesOfVelocities",
                "suffix off\ncompute ke odd ke\ncompute t odd temp\ncompute c odd temp/com\n"
                "compute p odd temp/partial 1 0 1\ncompute vacf odd vacf",
                "c_ke c_t c_c c_p c_vacf[*]"),
      melt_with("CpuComputesOfPositions",
                "suffix off\ncompute com odd com\ncompute msd odd msd com yes",
                "c_com[*] c_msd[*]"),
      melt_with("GroupGroup", "compute between odd group/group even", "c_between c_between[*]"),
      melt_with("AverageOfGlobals",
                "variable e equal etotal+press*vol" +
                    averaged("c_thermo_temp c_thermo_press[*] c_thermo_pe v_e"),
                ""),
      melt_with("AverageOfAtoms", "compute top all reduce max vx\nvariable x equal xcm(odd,y)" +
                                      averaged("c_top v_x")),
      melt_with("AverageOnEveryStep", "variable p equal press\nfix mean all ave/time 1 10 10 v_p",
                "f_mean"),
      melt_with("Correlation", "fix acf all ave/correlate 2 3 10 c_thermo_press[4]",
                "f_acf[1][3] f_acf[3][3]"),
      melt_with("PrintOfGlobals",
                kBarostat + printed("$(step) $(temp) $(pe) $(press) $(lx) $(f_md)")),
      melt_with("PrintOfAtoms",
                "variable x equal xcm(odd,x)" + printed("$(fmax) ${x} $(vcm(even,z):%.17g)")),
      halted("HaltOnGlobal", "temp", "< 1.3"),
      halted("HaltOnAtoms", "fmax", "> 90"),
      melt_with("Rdf", "compute rdf all rdf 10 1 1 1 2" + averaged("c_rdf[*] mode vector")),
      melt_with("RdfUnderBarostat", std::string(kBarostat) + "compute rdf all rdf 10" +
                                        averaged("c_rdf[*] mode vector")),
      melt_with("Coordination", "compute near all coord/atom cutoff 2.4" + dumped_atoms("c_near")),
      melt_with("CoordinationInTiltedBox",
                "change_box all triclinic xy final 1.5 yz final -1 remap units box\n"
                "compute near all coord/atom cutoff 2.4" +
                    dumped_atoms("c_near")),
      melt_with("AtomEnergyAndStress",
                "compute e all pe/atom\ncompute s all stress/atom thermo_temp" +
                    dumped_atoms("c_e c_s[*]")),
      melt_with("AtomAverages", "compute e all pe/atom\nfix mean all ave/atom 1 3 13 c_e vx" +
                                    dumped_atoms("f_mean[*]")),
      melt_with(
          "Chunks",
          "compute slabs all chunk/atom bin/1d x lower 0.25 units reduced\ncompute e all pe/atom\n"
          "fix profile all ave/chunk 3 2 9 slabs vx c_e temp density/mass file output/profile "
          "format \" %.17g\""),
      melt_with("Histogram",
                "fix speeds all ave/histo 3 2 9 -4 4 8 vx mode vector file output/speeds"),
      melt_with("StoredState", "fix then all store/state 6 xu vy" + dumped_atoms("f_then[*]")),
      melt_with("WrappedDump", kFixedSchedule + dumped_atoms("x y z ix iy iz xs")),
      melt_with("DumpOnVariableSteps", "variable next equal logfreq(3,3,4)" + dumped_atoms("xu") +
                                           "dump_modify more every v_next"),
      melt_with(
          "FreeEnergyPerturbation",
          "variable step equal 0.05\ncompute change all fep 2.0 pair lj/cut epsilon 1 * v_step" +
              averaged("c_change[1] c_change[2]")),
      {"ThermoOnVariableSteps",
       {small_melt(), thermo_output(), "variable next equal logfreq(3,3,4)\nthermo v_next",
        "run 100"}},
      {"ThermoWithOwnTemperature",
       {small_melt(), "compute t all temp/partial 1 0 1", thermo_output(), "thermo_modify temp t",
        "run 100"}},
      {"BondLengths",
       {ethanol(), "compute bonds all bond/local dist engpot\ncompute angles all angle/local theta",
        "compute sums all reduce sumsq c_bonds[*] c_angles inputs local", averaged("c_sums[*]"),
        thermo_output(), "run 100"}},
      {"RestartFilesInMidRun",
       {ethanol(), kShakeEthanol, "restart 35 mid.*.restart", thermo_output(), "run 80", "clear",
        "read_restart mid.70.restart\nneigh_modify every 1 delay 0\nfix md all nve", kShakeEthanol,
        full_output(), "run 30"}},
  };
}

std::vector<RunCase> writers() {
  return {
      melt_with("Momentum", "fix still odd momentum 7 linear 1 1 1 angular"),
      melt_with("TempRescale", "fix bath all temp/rescale 5 1 3 0.01 0.8", "f_bath econserve"),
      melt_with("TempBerendsen", "fix bath odd temp/berendsen 2 2 0.2", "f_bath econserve"),
      melt_with("TimeStepReset", "fix pace all dt/reset 7 NULL NULL 0.02 units box", "dt time"),
      melt_with("TimeStepResetUnderBarostat",
                kBarostat + std::string("fix pace all dt/reset 7 NULL NULL 0.02 units box"),
                "dt econserve"),
      melt_with(
          "WriterBetweenReaders",
          "fix before all ave/time 5 1 5 c_thermo_temp\nfix bath all temp/rescale 5 1 1 0.01 1\n"
          "compute t all temp\nfix after all ave/time 5 1 5 c_t",
          "f_before f_after"),
      {"MomentumWithShake",
       {ethanol(), kShakeEthanol, "fix still all momentum 7 linear 1 1 1", full_output(),
        "run 100"}},
      {"TimeStepResetWithShake",
       {ethanol(), kShakeEthanol, "fix pace all dt/reset 7 NULL NULL 0.05 units box",
        full_output("dt"), "run 100"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Readers, Trajectory, in_both_precisions(readers()), run_name);
INSTANTIATE_TEST_SUITE_P(Writers, Trajectory, in_both_precisions(writers()), run_name);

}  // namespace
}  // namespace tessera::test
