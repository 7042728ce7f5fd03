// Whatever reads or writes the system during a run sees it as it is on that step.

#include <gmock/gmock.h>

#include <regex>

#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/ranks.h"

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
      melt_with("Coordination", coordination_on_cpu("2.4") + dumped_atoms("c_near")),
      melt_with("CoordinationInTiltedBox",
                "change_box all triclinic xy final 1.5 yz final -1 remap units box\n" +
                    coordination_on_cpu("2.4") + dumped_atoms("c_near")),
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

// Thermo output on steps 10 and 20 sees only what its rows declare.
RunCase briefly(const std::string& name, const std::string& commands,
                const std::string& columns = "", const std::string& system = small_melt()) {
  return {name, {system, kTwoGroups, commands, thermo_output(columns), "run 30"}};
}

std::vector<RunCase> without_whole_atoms(std::vector<RunCase> cases) {
  for (RunCase& run_case : cases) {
    run_case.check = [](const Simulation& simulation) {
      EXPECT_THAT(simulation.log(), testing::Not(testing::HasSubstr("came to the host")));
    };
  }
  return cases;
}

std::vector<RunCase> with_fix_on_host(std::vector<RunCase> cases) {
  for (RunCase& run_case : cases) run_case.obstacle = "on the host: fix";
  return cases;
}

std::vector<RunCase> fixes_of_globals() {
  return {
      briefly("LongCorrelation",
              "variable s equal pxy\nfix acf all ave/correlate/long 2 10 v_s c_thermo_temp start 6 "
              "ncorr 2 nlen 4 file output/acf"),
      briefly("Vector",
              "compute p odd momentum\nvariable p equal c_p[1]\nfix trace all vector 4 "
              "c_thermo_press v_p\n"
              "variable sum equal trap(f_trace[1])+trap(f_trace[2])\n"
              "fix mean all ave/time 4 1 4 v_sum file output/mean format \" %.17g\""),
      briefly("Moments", "fix m all ave/moments 2 3 10 c_thermo_pe mean variance", "f_m[*]"),
      briefly("ControllerOfLaterSteps", R"(
          variable push internal 0.1
          variable warmth internal 2
          fix push odd addforce v_push 0 0
          fix bath all temp/berendsen v_warmth 2 0.1
          variable drift equal vcm(odd,x)
          fix steer all controller 5 20 1 0.5 0.1 v_drift 0.3 push
          fix tune all controller 2 5 1 0 0 c_thermo_temp 1.5 warmth
          fix terms all ave/time 5 2 10 f_steer[*])",
              "v_push v_warmth v_drift f_terms[*]"),
      briefly("HaltOnTimeAndDisk",
              "fix late all halt 3 tlimit > 1e6\nfix full all halt 7 diskfree < 0 error continue"),
      briefly("HaltOnTimeThatIsUp", "fix late all halt 13 tlimit > 0 error continue"),
      briefly("HistogramsOfGlobals",
              "variable t equal temp\nvariable p equal press\nfix a all ave/histo 2 5 10 0 4 40 "
              "c_thermo_temp\n"
              "fix b all ave/histo/weight 1 4 10 0 4 4 v_t v_p",
              "f_a[*] f_b[*] f_b[2][2]"),
      briefly("HistogramsOfFields",
              "variable work atom gmask(odd)*mass*fx*vy\nfix a all ave/histo 5 2 10 -4 4 8 vx mode "
              "vector\nfix b all ave/histo 2 2 10 -40 40 8 v_work mode vector",
              "f_a[*] f_b[*]"),
  };
}

std::vector<RunCase> computes_of_fields() {
  const std::string molecules = "suffix off\ncompute m all chunk/atom molecule\n";
  const auto by_molecule = [&](const std::string& name, const std::string& styles,
                               const std::string& more = "", const std::string& columns = "") {
    std::string commands = molecules;
    std::string all_columns = columns;
    for (const std::string& style : words(styles)) {
      commands += "compute " + style + " all ";
      commands += style + "/chunk m\n";
      all_columns += " c_" + style + "[2][3]";
    }
    return briefly(name, commands + more, all_columns, ethanol());
  };
  return {
      briefly(
          "ComputesOfPositions",
          "compute g odd gyration\ncompute shape odd gyration/shape g\ncompute n odd "
          "msd/nongauss\ncompute d all displace/atom\nsuffix off\ncompute r all reduce max c_d[4]",
          "c_g c_g[*] c_shape[*] c_n[1] c_r"),
      briefly("ShapeAlone", "compute g odd gyration\ncompute shape odd gyration/shape g",
              "c_shape[*]"),
      briefly("Dipole", "compute d odd dipole", "c_d[*]", ethanol()),
      briefly("Momentum", "compute p odd momentum\ncompute s odd slice 2 3 1 c_p", "c_s[*]"),
      briefly("CpuTemperaturesWithFlow", R"(suffix off
          compute a all temp/profile 1 0 0 y 2
          compute b all temp/ramp vx 0 1 y 0 3
          compute c odd temp/rotate
          compute d all viscosity/cos
          )" + std::string(kFixedSchedule),
              "c_a c_b c_c c_d"),
      briefly("CpuTemperatureOfRegion",
              kFixedSchedule + std::string("region left block 0 2 INF INF INF INF\nsuffix off\n"
                                           "compute t all temp/region left"),
              "c_t"),
      briefly("CpuReductionOfRegion",
              kFixedSchedule + std::string("region left block 0 2 INF INF INF INF\nsuffix off\n"
                                           "compute r all reduce/region left sum fy"),
              "c_r"),
      briefly("CpuReductionOfFormula",
              kFixedSchedule +
                  std::string("region left block 0 2 INF INF INF INF\ncompute ke all ke/atom\n"
                              "variable e atom rmask(left)*c_ke*type+vcm(odd,x)\nsuffix off\n"
                              "compute r all reduce sum v_e"),
              "c_r"),
      by_molecule("ChunksOfPositions", "com dipole inertia msd",
                  "compute g all gyration/chunk m tensor\ncompute s all gyration/shape/chunk g",
                  "c_s[1][1]"),
      by_molecule("ChunksOfVelocities", "vcm vacf",
                  "suffix off\ncompute t all temp/chunk m com yes", "c_t"),
      by_molecule("ChunksOfRotation", "angmom omega"),
      by_molecule("ChunksOfTorque", "torque"),
      briefly("ChunksOfInputs", molecules + R"(
          variable speed atom abs(vx)
          compute n all property/chunk m count
          compute top all reduce/chunk m max v_speed
          compute spread all chunk/spread/atom m c_top
          compute again all global/atom c_m c_top
          suffix off
          compute r all reduce sum c_spread c_again)",
              "c_n[1] c_r[*]", ethanol()),
      briefly("ChunksByFormula",
              "variable fast atom 1+(vx>0)\ncompute m all chunk/atom v_fast\n"
              "compute n all property/chunk m count",
              "c_n[1]"),
  };
}

// A variable and a column for each of these formulas.
RunCase formulas(const std::string& name, const std::string& commands, const std::string& list,
                 const std::string& system = small_melt()) {
  std::string variables;
  std::string columns;
  int count = 0;
  for (const std::string& formula : words(list)) {
    const std::string variable = "g" + std::to_string(++count);
    variables += "\nvariable " + variable + " equal ";
    variables += formula;
    columns += " v_" + variable;
  }
  return briefly(name, kFixedSchedule + commands + variables, columns, system);
}

// Of a group, with a comma and a region after it if `where` has them.
std::string group_functions(const std::string& group, const std::string& where = "") {
  std::string list;
  const auto add = [&](const std::string& functions, const std::string& components) {
    for (const std::string& function : words(functions)) {
      for (const std::string& component : words(components)) {
        list += " " + function + "(";
        list += group;
        if (component != "-") list += "," + component;
        list += where + ")";
      }
    }
  };
  add("count mass ke gyration", "-");
  add("xcm vcm fcm angmom torque omega", "x y z");
  add("inertia", "xx yy zz xy yz xz");
  add("bound", "xmin xmax ymin ymax zmin zmax");
  return list;
}

const char* const kDrift =
    "velocity all set 9 -7 5 sum yes units box\nset group odd image 1 0 -2\n";
const char* const kBall = "region ball sphere 1 1.5 1.5 1.4\n";

std::vector<RunCase> group_sums() {
  return {
      formulas("GroupFunctions", kDrift, group_functions("odd")),
      formulas("GroupFunctionsInRegion", std::string(kDrift) + kBall,
               group_functions("all", ",ball")),
      formulas("GroupFunctionsInChangingTiltedBox",
               "change_box all triclinic xy final 1.5 yz final -1 remap units box\n" +
                   std::string(kDrift) + kBarostat,
               group_functions("odd")),
      formulas("GroupFunctionsWithOwnMasses",
               "fix masses all property/atom rmass ghost yes\nset group all mass 1\n"
               "set group odd mass 2.5\nset atom 1*20 mass 4",
               group_functions("odd")),
      formulas("GroupFunctionsOfNoAtoms", "group none empty", group_functions("none")),
      formulas("GroupFunctionsInPlane", "", "xcm(odd,x) omega(odd,z) gyration(odd) ke(odd)",
               disks()),
      formulas("GroupCharges", "region low block INF INF INF INF 0 5 units box",
               "charge(odd) charge(all,low) ke(odd)", ethanol()),
      formulas("GroupFunctionsAmongOperators", "",
               "2^fcm(odd,x)-fcm(even,x)^2 -vcm(odd,z)*ke/ke(all) exp(-vcm(odd,x))/count(all)"),
      briefly("GroupFunctionsInArguments", R"(
          variable pull equal -20*(xcm(odd,x)-3)-5*vcm(odd,x)+fcm(even,x)/count(even)
          variable squeeze atom (vcm(even,y)-vy)*gyration(even)/mass(all)
          fix pull odd addforce v_pull 0 0
          fix squeeze even addforce 0 v_squeeze 0
          variable relative atom (vz-vcm(odd,z))^2
          compute spread all reduce sum v_relative)",
              "f_pull[1] c_spread"),
      briefly("GroupFunctionsOfEachReader",
              R"(variable x equal ' xcm( odd , x )'
                 variable short format x %.10f
                 variable both vector [1,2]
                 variable scaled vector v_both*vcm(even,y)
                 variable spread equal gyration(odd)
                 fix stop all halt 4 v_spread > 100)" +
                  averaged("v_x v_scaled[2]") +
                  printed("$x ${short} $(fcm(odd,y)) $(ke(odd)/count(odd):%.17g)"),
              "v_scaled[1]"),
  };
}

std::vector<RunCase> with_whole_atoms() {
  return {
      formulas(
          "ValuesOfOneAtom",
          "compute ke all ke/atom\nvariable speed atom abs(vx)\nfix mean all ave/atom 5 2 10 vy",
          "vx[5] C_ke[6] v_speed[7] F_mean[8]", "atom_modify map array\n" + small_melt()),
      formulas("GroupFunctionsInMovingRegion",
               "variable far equal 20*time+vcm(odd,x)\n"
               "region ball sphere 1 1.5 1.5 1.4 move v_far NULL NULL",
               "count(all,ball) vcm(odd,y,ball)"),
      formulas("RotationUnderShear",
               kDrift + std::string("change_box all triclinic\n"
                                    "fix shear all deform 1 xy erate 0.5 remap v"),
               "angmom(odd,z) omega(odd,z)"),
      briefly("GroupFunctionsBehindWriter",
              "variable v equal vcm(odd,x)\nfix before all ave/time 5 1 5 v_v\n"
              "fix still odd momentum 10 linear 0 1 1\nfix after all ave/time 5 1 5 v_v",
              "f_before f_after"),
      briefly("MomentumOfChunks",
              std::string("compute m all chunk/atom molecule\n") +
                  "fix still all momentum/chunk 7 m linear 1 1 1 rescale",
              "", ethanol()),
      briefly(
          "CpuRescaling",
          "suffix off\nfix a odd temp/berendsen 2 2 0.2\nfix b even temp/rescale 5 1 3 0.01 0.8\n"
          "fix c odd momentum 7 linear 1 1 1 angular",
          "f_a f_b ecouple"),
      briefly("ChunksThatAnAverageShares",
              "compute m all chunk/atom type\ncompute v all vcm/chunk m\n"
              "fix mean all ave/chunk 10 1 10 m vx",
              "c_v[2][1] f_mean[2][2]"),
      briefly("BiasOfCpuTemperature",
              "compute m all chunk/atom molecule\ncompute b all temp/partial 1 0 1\nsuffix off\n"
              "compute t all temp/chunk m bias b",
              "c_t", ethanol()),
      briefly("RigidBodies",
              "unfix md\nfix md all rigid/small molecule\ncompute a all ke/rigid md\n"
              "compute b all erotate/rigid md",
              "c_a c_b", ethanol()),
      briefly("Spheres", R"(set group all diameter 1
          set group odd omega 1 2 3
          compute t all temp/sphere
          compute e all erotate/sphere
          compute each all erotate/sphere/atom
          compute p all property/atom xu vy fz
          compute r all reduce sumsq c_each c_p[*])",
              "c_t c_e c_r[*]", "atom_style hybrid atomic sphere\n" + small_melt()),
      briefly("NeighborsBehindOtherInputs", coordination_on_cpu("2.4") + R"(
          variable crowded atom 1+(c_near>48)
          compute m all chunk/atom v_crowded nchunk once limit 2 exact
          compute n all property/chunk m count
          variable n vector c_n)",
              "v_n[1]"),
      briefly("DumpWithConditions",
              kFixedSchedule + std::string(kBall) + coordination_on_cpu("2.4") +
                  "variable skip equal vcm(odd,x)>1" + dumped_atoms("vx") +
                  "dump_modify more region ball thresh c_near > 40 skip v_skip"),
      briefly("DumpOfRewrappedVelocities", dumped_atoms("vx") + "dump_modify more pbc yes"),
      briefly("HaltOnLongestBond", "fix stop all halt 7 bondmax > 1.2 error continue", "",
              ethanol()),
      briefly("AverageOnGrid",
              "fix grid all ave/grid 5 2 10 2 2 1 vx\ndump more all grid 10 output/grid "
              "f_grid:grid:data\ndump_modify more sort id format float %.17g"),
  };
}

// For an atom style whose atoms have masses of their own.
std::string without_masses(const std::string& system) {
  return std::regex_replace(system, std::regex("mass (. )"), "set type $1 mass ");
}

const char* const kFewAtoms = "group few id 1:12\n";

std::vector<RunCase> fixes_of_fields() {
  write_shared_file("target.tmd", "1 1 1 1\n2 2 1 1\n3 1 2 1\n4 1 1 2\n");
  const auto of_few = [](const std::string& name, const std::string& fix,
                         const std::string& columns = "") {
    return briefly(name, kFixedSchedule + std::string(kFewAtoms) + fix, columns,
                   "atom_modify map array\n" + small_melt());
  };
  const auto integrator = [](const std::string& name, const std::string& fix,
                             const std::string& columns = "") {
    return briefly(name, "unfix md\nfix rest even nve\nfix md odd " + fix, columns);
  };
  return {
      of_few("GaussianFlow", "fix flow few flow/gauss 1 0 1 energy yes", "f_flow f_flow[*]"),
      of_few("CosineFlow", "fix flow few accelerate/cos 5"),
      of_few("DensityWave", "fix wave few rhok 1 0 0 50 2", "f_wave f_wave[3]"),
      of_few("Targeted", "group led id 1:4\nfix lead led tmd 0.8 target.tmd 0"),
      briefly("GaussianFlowOfMany", "fix flow odd flow/gauss 1 0 1 energy yes", "f_flow"),
      briefly("ConstantKineticEnergy", "unfix md\nfix md all nvk"),
      integrator("NoisyMemoryKernel", "gld 2 2 1 31 pprony 1 0.5"),
      integrator("NoisyBaoab", "baoab 2 2 0.5 31"),
      briefly("RollingSpheres",
              "set group all diameter 1\nset group odd omega 1 2 3\nunfix md\n"
              "suffix off\nfix md all nve/sphere",
              "", "atom_style sphere\n" + without_masses(small_melt())),
  };
}

std::vector<RunCase> fixes_of_whole_atoms() {
  const auto of_spheres = [](const std::string& name, const std::string& commands) {
    return briefly(
        name,
        "change_box all z delta -0.2 0.2 boundary p p f units box\nset group all diameter 1.2\n"
        "set group odd omega 1 2 3\nunfix md\ncompute spin all erotate/sphere\n" +
            commands,
        "c_spin", "atom_style sphere\n" + without_masses(small_melt()));
  };
  const std::string molecules = "compute m all chunk/atom molecule\n";
  return {
      briefly("StoredForces",
              std::string(kFewAtoms) + "fix kept few store/force\nfix stop few setforce 0 0 0\n"
                                       "compute r all reduce sumsq f_kept[*]",
              "c_r[*]"),
      briefly("Torque", "variable t equal 50*temp\nfix spin odd addtorque 1 v_t 0",
              "f_spin f_spin[*]"),
      briefly("SpringsOfChunks",
              molecules + "compute com all com/chunk m\nfix hold all spring/chunk 50 m com",
              "f_hold", ethanol()),
      briefly("TwoTemperatures", "fix electrons all ttm 11 2 1 0.5 0.3 0.2 1 2 2 2 set 1.5",
              "f_electrons[*]"),
      briefly("SelfPropelled", "fix swim odd propel/self velocity 3"),
      briefly("FieldOfFormula",
              "fix field all efield/lepton \"0.1*sin(x)\"\n" + std::string(kFixedSchedule),
              "f_field", salt(2, 2, 2)),
      of_spheres("GranularWalls", R"(fix md all nve/sphere
          fix floor all wall/gran hooke/history 2000 NULL 5 NULL 0.5 1 zplane -0.2 NULL contacts
          region room block INF INF INF INF INF 5.24 units box
          fix roof all wall/gran/region hooke 2000 NULL 5 NULL 0.5 1 region room contacts
          fix brake odd viscous/sphere 0.1)"),
      of_spheres(
          "DampedSpheres",
          R"(fix md all nvt/sphere temp 2 2 0.2
          fix walls all wall/lepton zlo EDGE "200*(r-1)^2" 1 zhi EDGE "200*(r-1)^2" 1
          group few id 1:12
          fix still few freeze
          fix damp odd damping/cundall 0.1 0.1)" +
              since_2026("torques on atoms",
                         "\nfix a even settorque/atom 1 0 NULL\nfix b odd addtorque/atom 0 2 0")),
      briefly("SpheresUnderBarostat",
              "set group all diameter 1\nset group odd omega 1 2 3\nunfix md\n"
              "suffix off\nfix md all npt/sphere temp 2 2 0.2 iso 4 4 1",
              "f_md", "atom_style sphere\n" + without_masses(small_melt())),
  };
}

// Thermo output reads the fixes' sums, and must not be what fetches the atoms.
RunCase outputs_of_host_fixes() {
  RunCase run_case = briefly("OfHostFixes", R"(suffix off
      unfix md
      fix md all nvt temp 2 2 0.2
      fix a odd addforce 1 0 0
      fix b even aveforce NULL 0 NULL
      fix c odd spring tether 5 1 1 1 0
      fix d even spring/self 2
      fix e odd gravity 0.2 vector 0 0 1
      fix f odd heat 3 0.5
      fix g even ehex 3 -0.5
      fix h all dt/reset 7 NULL NULL 0.02 units box
      fix i odd recenter INIT NULL NULL)",
                             "econserve f_md f_a f_b[2] f_c f_d f_e f_f f_g f_h f_i");
  run_case.check = [](const Simulation& simulation) {
    for (const std::string& line : simulation.log_lines("  thermo output"))
      EXPECT_THAT(line, testing::Not(testing::HasSubstr("inputs that the device has")));
  };
  return run_case;
}

const OneRankOnly kNoise("*/Noisy*", "noise is drawn in the order of the atoms");
const OneRankOnly kElectrons("*/TwoTemperatures_*", "noise is drawn in the order of the atoms");
const OnlyInLammpsOf kBaoab(2026, "*/NoisyBaoab_*", "fix baoab");
const OnlyWithPackage kLepton("LEPTON", "*/FieldOfFormula_*:*/DampedSpheres_*");
const OnlyIf kMoments(kSinceJuly2025, "*/Moments_*", "fix ave/moments");

INSTANTIATE_TEST_SUITE_P(FixesOfGlobals, Trajectory,
                         in_double(without_whole_atoms(fixes_of_globals())), run_name);
INSTANTIATE_TEST_SUITE_P(ComputesOfFields, Trajectory,
                         in_double(without_whole_atoms(computes_of_fields())), run_name);
INSTANTIATE_TEST_SUITE_P(GroupSums, Trajectory, in_double(without_whole_atoms(group_sums())),
                         run_name);
INSTANTIATE_TEST_SUITE_P(FixesOfFields, Trajectory,
                         in_double(with_fix_on_host(without_whole_atoms(fixes_of_fields()))),
                         run_name);
INSTANTIATE_TEST_SUITE_P(FixesOfWholeAtoms, Trajectory,
                         in_double(with_fix_on_host(fixes_of_whole_atoms())), run_name);
INSTANTIATE_TEST_SUITE_P(Outputs, Trajectory,
                         in_double(with_fix_on_host({outputs_of_host_fixes()})), run_name);
INSTANTIATE_TEST_SUITE_P(WholeAtoms, Trajectory, in_double(with_whole_atoms()), run_name);
INSTANTIATE_TEST_SUITE_P(Readers, Trajectory, in_both_precisions(readers()), run_name);
INSTANTIATE_TEST_SUITE_P(Writers, Trajectory, in_both_precisions(writers()), run_name);

}  // namespace
}  // namespace tessera::test
