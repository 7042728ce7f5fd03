// Single angles and torsions: in shapes where their formulas are singular, and where the CPU errs.

#include <gmock/gmock.h>

#include <array>

#include "atom.h"
#include "compute.h"
#include "fix.h"
#include "lammps.h"
#include "modify.h"
#include "unittest/steps/bonded_tables.h"
#include "unittest/steps/class2_commands.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/snapshot.h"

namespace tessera::test {
namespace {

using Shape = std::array<const char*, 4>;

// Exact in binary, since the CPU's floors would magnify its round-off.
constexpr Shape kInLine{"0 0 0", "1 0 0", "3 0 0", "4 0 0"};
constexpr Shape kTrans{"0 1 0", "0 0 0", "2 0 0", "2 -1 0"};
constexpr Shape kCis{"0 1 0", "0 0 0", "2 0 0", "2 1 0"};

constexpr Shape kAlmostInLine{"0 0.0004 0", "1 0 0", "2.25 0 0", "3 0.5 1"};
constexpr Shape kFlatAroundFirst{"0 0 0", "1.25 0 0", "-0.5 1 0", "-0.75 -1 0"};
constexpr Shape kFlatAroundSecond{"1.25 0 0", "0 0 0", "-0.5 1 0", "-0.75 -1 0"};
constexpr Shape kAlmostUpright{"0 0 0", "1.25 0 0", "-0.5 1 0", "-0.0003 -0.0003 1"};
constexpr Shape kNoPlane{"0 0 0", "1 0.0003 0", "-1.25 0 0", "0.25 0.5 1"};
// Gives the errors a scale where the other shapes feel no force.
constexpr Shape kOrdinary{"-0.4 1 0.3", "0 0 0", "1.4 0.1 0", "2 0.4 1.1"};

struct Degenerate {
  std::string style;
  std::vector<Shape> shapes;
};

// One group of the style's kind for each shape.
std::string groups_of(const Degenerate& degenerate) {
  const std::string first = words(degenerate.style)[0];
  const std::string kind = first.substr(0, first.find('_'));
  std::string script = "units real\natom_style molecular\nregion box block -8 8 -8 8 -8 8\n";
  script += "create_box 1 box " + kind + "/types 1 extra/" + kind + "/per/atom 1\n";
  script += "mass 1 12\npair_style zero 4\npair_coeff * *\n" + degenerate.style + "\n";
  std::vector<Shape> shapes = degenerate.shapes;
  shapes.push_back(kOrdinary);
  int id = 0;
  for (const Shape& shape : shapes) {
    std::string members;
    for (int k = 0; k < (kind == "angle" ? 3 : 4); ++k) {
      script.append("create_atoms 1 single ").append(shape[k]).append(" units box\n");
      members += " " + std::to_string(++id);
    }
    script.append("create_bonds single/").append(kind).append(" 1").append(members);
    script.append(" special no\n");
  }
  return script;
}

Snapshot evaluated(Simulation&& simulation, const std::string& script) {
  simulation.execute(script);
  observe(simulation);
  simulation.execute("run 0 post no");
  return take_snapshot(simulation);
}

class DegenerateShapes : public DeviceTest, public testing::WithParamInterface<Precision> {};

TEST_P(DegenerateShapes, GetTheCpuForces) {
  const std::vector<Shape> straight{kInLine, kAlmostInLine};
  const std::vector<Shape> chains{kInLine, kTrans, kCis};
  const std::vector<Shape> stars{kFlatAroundFirst, kAlmostUpright, kNoPlane};
  std::vector<Degenerate> cases = {
      {kClass2Angles, straight},
      {"angle_style cosine\nangle_coeff 1 5", straight},
      {"angle_style cosine/periodic\nangle_coeff 1 50 1 4", straight},
      {kClass2Dihedrals, chains},
      {"dihedral_style fourier\ndihedral_coeff 1 2 0.2 1 10 0.3 4 50", chains},
      {"dihedral_style multi/harmonic\ndihedral_coeff 1 1 -2 0.5 3 -1", chains},
      {kClass2Impropers, {kFlatAroundSecond}},
      // The CPU skips this part, which it could not evaluate.
      {"improper_style class2\nimproper_coeff 1 0 0\nimproper_coeff 1 aa 0 0 0 0 0 0", {kInLine}},
      {"improper_style umbrella\nimproper_coeff 1 10 0", stars},
      {"improper_style fourier\nimproper_coeff 1 3 1 -1 0.4 1", stars},
      {"angle_style cosine/delta\nangle_coeff 1 50 120", straight},
      {"angle_style cosine/shift\nangle_coeff 1 50 120", straight},
      {"angle_style cosine/shift/exp\nangle_coeff 1 50 150 3", straight},
      {"angle_style cosine/shift/exp\nangle_coeff 1 50 150 -0.0009", straight},
      {"angle_style fourier/simple\nangle_coeff 1 50 1 2", straight},
      {"angle_style gaussian\nangle_coeff 1 300 2 0.3 0.5 110 0.7 0.4 170", straight},
      {"angle_style mwlc\nangle_coeff 1 30 2 6 300", straight},
      {"angle_style quartic\nangle_coeff 1 150 30 -10 5", straight},
      {"angle_style table linear 90\nangle_coeff 1" + angle_table(1), straight},
      {"angle_style table spline 90\nangle_coeff 1" + angle_table(1), {kAlmostInLine}},
      {"dihedral_style cosine/shift/exp\ndihedral_coeff 1 5 70 -2", chains},
      {"dihedral_style helix\ndihedral_coeff 1 1 0.5 2", chains},
      {"dihedral_style quadratic\ndihedral_coeff 1 2 -100", chains},
      {"dihedral_style table spline 50\ndihedral_coeff 1" + torsion_table(), {kTrans, kCis}},
      {"dihedral_style table/cut linear 50\ndihedral_coeff 1 aat 1 150 170" + torsion_table(),
       chains},
      // The last atom is over half a box from the second.
      {"dihedral_style table linear 50\nchange_box all x final -1 2.5\ndihedral_coeff 1" +
           torsion_table(),
       {}},
      {"improper_style cossq\nimproper_coeff 1 10 0", chains},
      {"improper_style distance\nimproper_coeff 1 10 20", {kFlatAroundFirst}},
      {"improper_style ring\nimproper_coeff 1 10 70", {kFlatAroundSecond, kInLine}},
  };
  const std::string inversion =
      with_package("MOFFF", "improper_style inversion/harmonic\nimproper_coeff 1 10 0");
  if (!inversion.empty()) cases.push_back({inversion, {kFlatAroundFirst}});
  for (const Degenerate& degenerate : cases) {
    SCOPED_TRACE(degenerate.style);
    const std::string script = groups_of(degenerate);
    expect_close(evaluated(Simulation(gpu_arguments(GetParam())), script),
                 evaluated(Simulation(), script), single_point_tolerance(GetParam()));
  }
}

class WrongOnTheCpu : public DeviceTest, public testing::WithParamInterface<Precision> {
 protected:
  // The device's result must be the expected one, and its log must say that the CPU's is not.
  template <class Result>
  void expect_only_device_gives(const std::string& script, const Quantity& expected,
                                Result result_of) {
    Simulation cpu;
    Simulation gpu(gpu_arguments(GetParam()));
    cpu.execute(script);
    gpu.execute(script);
    // The differences are good to 1e-8.
    const Tolerance tolerance = GetParam() == Precision::kDouble
                                    ? Tolerance{1e-7, 1e-7}
                                    : single_point_tolerance(GetParam());
    expect_close({{"result", result_of(gpu)}}, {{"result", expected}}, tolerance);
    EXPECT_THAT(gpu.log(), testing::ContainsRegex("CPU.* differs? here"));
    EXPECT_THAT(result_of(cpu).values,
                testing::Not(testing::Pointwise(testing::DoubleNear(3e-5 * expected.scale),
                                                expected.values)));
  }
};

TEST_P(WrongOnTheCpu, ForcesAreTheGradientOfItsEnergy) {
  for (const char* style : {"angle_style fourier/simple\nangle_coeff 1 50 1 3",
                            "angle_style fourier/simple\nangle_coeff 1 50 -0.5 1.5",
                            "dihedral_style cosine/shift/exp\ndihedral_coeff 1 5 70 0.0009",
                            "improper_style cossq\nimproper_coeff 1 10 60"}) {
    SCOPED_TRACE(style);
    const std::string system = groups_of({style, {}});
    Simulation cpu;
    cpu.execute(system + "fix slope all numdiff 1 1e-5\nrun 0 post no");
    const Quantity expected =
        per_atom_quantity(cpu, cpu.lammps()->modify->get_fix_by_id("slope")->array_atom, 3);
    expect_only_device_gives(system + "run 0 post no", expected, [](const Simulation& simulation) {
      return per_atom_quantity(simulation, simulation.lammps()->atom->f, 3);
    });
  }
}

Quantity vector_of(const Simulation& simulation, const char* id) {
  const LAMMPS_NS::Compute& compute = *simulation.lammps()->modify->get_compute_by_id(id);
  return global_quantity({compute.vector, compute.vector + compute.size_vector});
}

// For one group of atoms: the plain and the centroid stress, each beside what the forces give.
const char* const kStresses = R"(
    compute centroid all centroid/stress/atom NULL angle improper
    compute plain all stress/atom NULL dihedral
    variable xx atom -(x-xcm(all,x))*fx*68568.415
    variable xy atom -(x-xcm(all,x))*fy*68568.415
    variable weighed_xx atom id*v_xx
    variable weighed_xy atom id*v_xy
    variable centroid_xx atom id*c_centroid[1]
    variable centroid_xy atom id*c_centroid[4]
    compute got_plain all reduce sum c_plain[1] c_plain[4]
    compute true_plain all reduce sum v_xx v_xy
    compute got_centroid all reduce sum v_centroid_xx v_centroid_xy
    compute true_centroid all reduce sum v_weighed_xx v_weighed_xy
    thermo_style custom step c_got_plain[*] c_true_plain[*] c_got_centroid[*] c_true_centroid[*]
    run 0 post no)";

TEST_P(WrongOnTheCpu, StressesAreThoseOfItsForces) {
  const std::pair<std::string, std::string> cases[] = {
      {"plain", "dihedral_style spherical\ndihedral_coeff 1 1 5 1.5 40 1 1 100 0.5 2 80 0"},
      {"centroid", "improper_style distance\nimproper_coeff 1 10 20"},
      {"centroid", with_package("YAFF", "improper_style distharm\nimproper_coeff 1 10 0.2")},
      {"centroid", with_package("YAFF", "improper_style sqdistharm\nimproper_coeff 1 10 0.2")},
      {"centroid",
       with_package("MOFFF", "improper_style inversion/harmonic\nimproper_coeff 1 10 5")},
      {"centroid", with_package("CG-SPICA",
                                "angle_style spica\nangle_coeff 1 30 120\npair_style lj/spica 4\n"
                                "pair_coeff * * lj9_6 0.4 2.4\nneigh_modify exclude type 1 1")}};
  for (const auto& [kind, style] : cases) {
    if (style.empty()) continue;
    SCOPED_TRACE(style);
    const std::string script = groups_of({style, {}}) + kStresses;
    Simulation cpu;
    cpu.execute(script);
    const std::string got = "got_" + kind;
    expect_only_device_gives(
        script, vector_of(cpu, ("true_" + kind).c_str()),
        [&](const Simulation& simulation) { return vector_of(simulation, got.c_str()); });
  }
}

std::string precision_name(const testing::TestParamInfo<Precision>& info) {
  return "In_" + testing::PrintToString(info.param);
}

INSTANTIATE_TEST_SUITE_P(Bonded, DegenerateShapes, both_precisions(), precision_name);
INSTANTIATE_TEST_SUITE_P(Bonded, WrongOnTheCpu, both_precisions(), precision_name);

}  // namespace
}  // namespace tessera::test
