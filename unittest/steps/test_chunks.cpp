// Sums by chunk follow the CPU, and download no field of the atoms.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

using testing::HasSubstr, testing::Not;

// Charged atoms without bonds, in molecules of these IDs. They drift across faces and ranks.
std::string molecules(const std::string& ids = "ceil(id/6)") {
  return "atom_style full\n" + small_melt() + kTwoGroups + "variable molecule atom " + ids + R"(
      variable charge atom sin(id)
      set group all mol v_molecule
      set group all charge v_charge
      velocity all set 9 -6 3 sum yes units box
)";
}

// Every third ID is in use, from zero.
const char* const kSparseIds = "3*floor(id/6)";

// Writes all rows of a compute over the chunks `m`. A style may be followed by more arguments.
std::string written(const std::string& name, const std::string& style,
                    const std::string& arguments = "", const std::string& group = "all",
                    const std::string& schedule = "5 1 5") {
  const bool is_vector = style == "gyration" && arguments.empty();
  return "compute " + name + " " + group + " " + style + "/chunk m " + arguments + "\nfix " + name +
         " all ave/time " + schedule + " c_" + name + (is_vector ? "" : "[*]") +
         " mode vector format ' %.15g' file output/" + name + "\n";
}

std::string chunks(const std::string& definition, const std::string& group = "all") {
  return "compute m " + group + " chunk/atom " + definition + "\n";
}

std::string each_of(const std::string& styles, const std::string& group = "all") {
  std::string commands;
  for (const std::string& style : words(styles)) commands += written(style, style, "", group);
  return commands;
}

std::string every_moment(const std::string& group = "all") {
  return each_of("com vcm gyration msd inertia angmom omega torque dipole", group) +
         written("tensor", "gyration", "tensor", group) +
         written("geometry", "dipole", "geometry", group);
}

std::string averaged(const std::string& options = "") {
  return "compute ke all ke/atom\nfix mean odd ave/chunk 2 3 10 m vx fy temp density/mass c_ke " +
         options + " format ' %.15g' file output/mean\n";
}

// The log advises fewer fields, or other inputs, if any reader has downloaded some.
void expect_no_download(const Simulation& simulation) {
  EXPECT_THAT(simulation.log(), Not(HasSubstr("less often, or with")));
  EXPECT_THAT(simulation.log(), Not(HasSubstr("runs on the host")));
}

RunCase on_device(const std::string& name, const std::string& commands,
                  const std::string& columns = "") {
  return {name, {commands, thermo_output(columns), "run 30"}, "", expect_no_download};
}

std::vector<RunCase> moments() {
  const std::string by_molecule = chunks("molecule");
  return {
      on_device("Molecules", molecules() + by_molecule + every_moment()),
      on_device("BondedMolecules", ethanol() + by_molecule + every_moment()),
      on_device("PartsInChangingTiltedBox",
                molecules("ceil(id/12)") +
                    "change_box all triclinic xy final 1.5 yz final -1 remap units box\n"
                    "unfix md\nfix md all npt temp 2 2 0.2 aniso 4 4 1\n" +
                    by_molecule + every_moment("odd") +
                    written("wrapped", "com", since_2026("com/chunk wrap", "wrap yes"))),
      on_device("LinearMolecules", molecules("ceil(id/2)") + by_molecule + each_of("omega")),
      on_device("Types", molecules() + chunks("type") + every_moment()),
      on_device("Layers", molecules() + chunks("bin/1d x lower 1.3 units box", "odd") +
                              each_of("vcm") + written("n", "property", "count coord1")),
      on_device("LayersThatFollowTheBox", molecules() + "fix grow all deform 1 y erate 2\n" +
                                              chunks("bin/1d y lower 1.1 units box") +
                                              written("v", "vcm", "", "all", "2 3 10")),
      on_device("ShapesOfMolecules",
                molecules() + by_molecule +
                    "compute g all gyration/chunk m tensor\ncompute s all gyration/shape/chunk g",
                "c_s[1][1] c_s[24][6]"),
      on_device("Temperatures",
                molecules() + by_molecule + written("t", "temp", "temp kecom internal") +
                    written("own", "temp", "internal temp com yes cdof -3", "odd"),
                "c_t c_t[4] c_own c_own[1] c_own[5] c_own[6]"),
      on_device("Reductions",
                molecules(kSparseIds) + by_molecule + R"(
          compute pe all pe/atom
          compute centres all com/chunk m
          variable close atom 1+1e-7*vx
          variable centre equal c_centres[3][1]
          variable ahead atom vy*v_centre
          compute one odd reduce/chunk m min c_pe
          )" + written("sum", "reduce", "sum c_pe v_ahead", "odd") +
                    written("most", "reduce", "max c_pe v_ahead v_close") +
                    written("least", "reduce", "min c_pe v_ahead") +
                    "variable tiny equal c_most[3][3]-1",
                "c_one[3] v_tiny"),
  };
}

std::vector<RunCase> options() {
  const auto with = [](const std::string& name, const std::string& definition,
                       const std::string& more = "") {
    return on_device(name, molecules(kSparseIds) + chunks(definition) + each_of("com vcm") +
                               written("n", "property", "count count") + more);
  };
  const std::string ids = written("ids", "property", "id count");
  const std::string renumbered = "run 10\nset atom 1*20 mol 7\nset atom 140 mol 500\nmass 1 1.2\n";
  RunCase lost_atoms =
      on_device("LostAtoms", "boundary f p p\n" + molecules("ceil(id/2)") +
                                 chunks("molecule compress yes") + each_of("com") + ids);
  lost_atoms.script.back() = "thermo_modify lost ignore\nrun 30";
  RunCase without_set_up = with("RenumberedWithoutSetUp", "molecule compress yes", ids);
  without_set_up.script.back() = "run 12\nset atom 1*20 mol 7\nrun 18 pre no";
  return {
      with("SparseIds", "molecule", averaged()),
      with("Compressed", "molecule compress yes", ids + averaged("norm sample")),
      with("Limited", "molecule limit 20 max"),
      with("LimitedWithoutDiscards", "molecule limit 20 max discard no"),
      on_device("ManyChunks",
                molecules("200*ceil(id/6)") + chunks("molecule limit 4900 exact") + R"(
          compute g all gyration/chunk m
          compute ke all ke/atom
          compute most all reduce/chunk m max c_ke
          variable radii equal sum(c_g))",
                "v_radii c_g[200] c_g[4900] c_most[4800] c_most[4801]"),
      with("LimitedTypes", "type limit 1 max", averaged("ave running")),
      with("CompressedWithLimit", "molecule compress yes limit 30 exact"),
      with("RenumberedBetweenRuns", "molecule compress yes", ids + renumbered),
      with("CompressedOnce", "molecule compress yes nchunk once discard no", ids + renumbered),
      with("IdsOnce", "molecule ids once", averaged() + renumbered),
      with("FirstLayers", "bin/1d x lower 1.3 units box nchunk once ids once", averaged()),
      with("IdsOfEachAverage", "molecule ids nfreq compress yes", averaged() + renumbered),
      on_device("DynamicGroup", molecules() + R"(
          variable fast atom vx>11
          group fast dynamic all var fast every 3
          )" + chunks("molecule compress yes", "fast") +
                                    each_of("com") + ids),
      on_device("BoxOfDensities", molecules() + "fix grow all deform 1 y erate 1\n" +
                                      chunks("molecule nchunk every") + averaged()),
      on_device("NoAtoms",
                molecules() + "group none empty\n" + chunks("molecule", "none") + every_moment()),
      lost_atoms,
      without_set_up,
  };
}

// The host reads the same chunks on some of the same steps, or takes the sample itself.
std::vector<RunCase> with_host() {
  const std::string spread = R"(
      compute spread all chunk/spread/atom m c_com[1]
      suffix off
      compute all_spread all reduce sumsq c_spread c_m
)";
  std::vector<RunCase> cases = {
      on_device("SharedMolecules",
                molecules(kSparseIds) + chunks("molecule compress yes") + each_of("com") +
                    "fix mean all ave/chunk 5 1 5 m vx file output/mean format ' %.15g'" + spread,
                "c_all_spread[*]"),
      on_device("SharedLayers",
                molecules() + kFixedSchedule + chunks("bin/1d x lower 1.3 units box nchunk every") +
                    each_of("com") + spread,
                "c_all_spread[*]"),
      on_device("Region", molecules() + kFixedSchedule +
                              "region left block 0 3 INF INF INF INF units box\n" +
                              chunks("molecule region left") + each_of("com vcm")),
      on_device("Flow", molecules() + "change_box all triclinic\n" +
                            "fix shear all deform 1 xy erate 0.5 remap v\n" + chunks("molecule") +
                            each_of("com angmom omega")),
  };
  for (RunCase& run_case : cases) run_case.check = {};
  return cases;
}

INSTANTIATE_TEST_SUITE_P(ChunkMoments, Trajectory, in_double(moments()), run_name);
INSTANTIATE_TEST_SUITE_P(ChunkOptions, Trajectory, in_double(options()), run_name);
INSTANTIATE_TEST_SUITE_P(ChunksWithHost, Trajectory, in_double(with_host()), run_name);
INSTANTIATE_TEST_SUITE_P(ChunksInMixed, Trajectory,
                         testing::Combine(testing::Values(moments().front()),
                                          testing::Values(Precision::kMixed)),
                         run_name);

using Chunks = DeviceTest;

TEST_F(Chunks, AddNoDownloads) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  const auto downloads = [&](const std::string& commands) {
    gpu.execute(commands + "run 20");
    return std::stoi(words(gpu.log_lines("download").back()).at(1));
  };
  start_transcript();
  // An atom that changes ranks in only one of the runs would add a download.
  gpu.execute(molecules() + "timestep 1e-9\nrun 1");
  const int silent = downloads("");
  EXPECT_EQ(downloads(chunks("molecule") + every_moment() + averaged()), silent);
  EXPECT_GT(downloads("suffix off\n" + written("cpu", "com")), silent);
}

TEST_F(Chunks, LogNamesWhatTheHostSums) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  start_transcript();
  gpu.execute(molecules() + chunks("v_molecule") + each_of("com") + "run 10");
  EXPECT_THAT(gpu.log(), HasSubstr("com/chunk runs on the host with chunks that the host assigns"));
  EXPECT_THAT(gpu.log(), Not(HasSubstr("All atoms came to the host")));
}

TEST_F(Chunks, WarnOfSplitMolecules) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  start_transcript();
  gpu.execute(molecules() + chunks("molecule", "odd") + written("c", "com", "", "all", "2 2 6") +
              "run 10");
  EXPECT_THAT(gpu.log_lines("do not contain all atoms in molecule"), testing::SizeIs(1));
}

TEST_F(Chunks, DisplacementsRefuseAChangingCount) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  start_transcript();
  gpu.execute(molecules() + chunks("molecule nchunk every") + each_of("msd") +
              "run 6\nset atom 1 mol 99");
  EXPECT_THAT(gpu.error_from("run 10"), HasSubstr("nchunk is not static. Give compute chunk/atom"));
}

}  // namespace
}  // namespace tessera::test
