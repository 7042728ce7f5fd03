// The styles with a lambda for each atom have no CPU form. They are checked against OpenMM's
// Reference platform, against closed forms, and against their own finite differences.

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <optional>

#include "atom.h"
#include "lammps.h"
#include "library.h"
#include "unittest/support/ranks.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/transcript.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

struct Reference {
  double lambda_slope;
  double energy;
  std::vector<double> forces;
};

#include "unittest/solvent/peptide_reference.inc"

constexpr double kCoulomb = 332.06371;
constexpr double kScreening = 1 - 1 / 78.3;

const char* const kProperties = "fix spheres all property/atom d_radius d_scale d_gamma d_lambda\n";
const char* const kObc = "pair_coeff * * d_radius d_scale\n";

// In an open box, or across the faces of a periodic one.
std::string peptide_in(bool periodic) {
  write_shared_file("peptide.data", kPeptideData);
  return std::string(periodic ? "" : "boundary f f f\n") + R"(
      units real
      atom_style full
      bond_style harmonic
      special_bonds lj 0 0 0.5 coul 0 0 0.833333
      variable lj string " "
      )" +
         kProperties + "read_data peptide.data fix spheres NULL Spheres\n" +
         (periodic ? "displace_atoms all move 7 8 -1\n" : "");
}

std::string mixed_pairs() { return kPeptidePairs + std::string("pair_modify mix arithmetic\n"); }

double value_of(Simulation& simulation, const std::string& formula) {
  return lammps_eval(simulation.lammps(), formula.c_str());
}

Quantity forces_of(const Simulation& simulation) {
  return per_atom_quantity(simulation, simulation.lammps()->atom->f, 3);
}

// Makes dU/dlambda a thermo column.
std::string slope_of(const std::string& style) {
  return "compute slope all pair " + style +
         "\nthermo_style custom step epair c_slope[1]\nthermo_modify norm no\n";
}

class Solvent : public DeviceTest, public testing::WithParamInterface<Precision> {
 protected:
  static bool mixed() { return GetParam() == Precision::kMixed; }
};

INSTANTIATE_TEST_SUITE_P(, Solvent, both_precisions(), [](const auto& info) {
  return "In_" + testing::PrintToString(info.param);
});

TEST_P(Solvent, PeptideMatchesOpenMM) {
  const struct {
    std::string name;
    bool periodic;
    std::string style, coefficients;
  } cases[] = {
      {"Coulomb", false, "lj/lambda/coul/cut none", mixed_pairs()},
      {"ReactionField", true, "lj/lambda/coul/rf 78.3 9", mixed_pairs()},
      {"SoftCore", true, "lj/lambda/coul/rf 78.3 9 lambda d_lambda", mixed_pairs()},
      {"Obc", false, "gb/obc 78.3 none", kObc},
      {"ObcWithCutoff", true, "gb/obc 78.3 9", kObc + std::string("pair_modify shift yes\n")},
      {"ObcWithLambda", false, "gb/obc 78.3 none lambda d_lambda", kObc},
      {"VolumeIntegral", false, "gb/vi 78.3 none lambda d_lambda",
       "pair_coeff * * d_radius bonds d_gamma\n"},
  };
  for (const auto& [name, periodic, style, coefficients] : cases) {
    SCOPED_TRACE(name);
    Simulation simulation(gpu_arguments(GetParam()));
    simulation.execute(peptide_in(periodic) + "pair_style " + style);
    simulation.execute(coefficients + slope_of(words(style)[0]) + "run 0 post no");

    const auto snapshot = [](double energy, double slope, const Quantity& forces) {
      return Snapshot{{"energy", global_quantity({energy})},
                      {"dU/dlambda", global_quantity({slope})},
                      {"force", forces}};
    };
    const Reference& expected = kReferences.at(name);
    const Quantity forces = forces_of(simulation);
    expect_close(
        snapshot(value_of(simulation, "epair"), value_of(simulation, "c_slope[1]"), forces),
        snapshot(expected.energy, expected.lambda_slope, {expected.forces, true, forces.scale}),
        mixed() ? Tolerance{2e-5, 2e-5} : Tolerance{1e-6, 1e-6});
  }
}

// The peptide drifts through the faces of the box, and from rank to rank.
TEST_P(Solvent, ResidentRunFollowsOffload) {
  const std::string script = peptide_in(true) + R"(
      pair_style hybrid/overlay lj/lambda/coul/rf 1 7 lambda d_lambda gb/obc 78.3 7 lambda d_lambda
      pair_coeff * * lj/lambda/coul/rf 0.05 2.0
      pair_coeff * * gb/obc 1.6 d_scale
      variable radius equal 1.2+step/50
      variable change equal 0.3
      fix grow all adapt 7 pair gb/obc radius 2 2 v_radius
      compute trial all fep 300 pair gb/obc radius 3 3 v_change
      compute born all pair gb/obc
      compute soft all pair lj/lambda/coul/rf
      neighbor 1 bin
      velocity all create 300 1 loop geom
      velocity all set 0.1 0.15 0.12 sum yes
      timestep 0.5
      fix md all nve
      )" + full_output("c_born c_trial[1] c_born[1] c_soft[1]") +
                             "run 17 post no\nset atom 1*20 d_lambda 0.5\nrun 13 pre no post no";
  std::vector<Snapshot> transcripts;
  for (const Variant& variant : usual_variants(GetParam())) {
    GpuSimulation simulation(variant);
    start_transcript();
    simulation.execute(script);
    simulation.expect_step_mode();
    transcripts.push_back(read_transcript(simulation));
    transcripts.back()["force"] = forces_of(simulation);
  }
  expect_close(transcripts[0], transcripts[1],
               mixed() ? Tolerance{1e-4, 1e-4} : Tolerance{1e-9, 1e-9});
}

TEST_P(Solvent, LoneIonHasItsBornEnergy) {
  constexpr double radius = 2;
  const double surface = 4 * M_PI * 0.0054 * std::pow(radius + 1.4, 2) * std::pow(radius / 1.91, 6);
  const auto born = [](double of_radius) { return -kCoulomb * kScreening / (2 * of_radius); };
  const double joules = 4184 / 6.02214076e23;
  const struct {
    std::string units, charge, style, coefficients;
    double energy;
  } cases[] = {
      {"real", "-1", "gb/obc 78.3 none", "2 0.8", born(1.91) + surface},
      {"real", "-1", "gb/obc 78.3 9 offset 0 tension 0", "2 0.8", born(radius)},
      {"real", "-1", "gb/vi 78.3 none", "2 bonds 0.3", born(radius) - kScreening * 0.3},
      {"si", "1.6021766e-19", "gb/obc 78.3 none", "2e-10 0.8", (born(1.91) + surface) * joules},
  };
  for (const auto& [units, charge, style, coefficients, energy] : cases) {
    SCOPED_TRACE(style);
    Simulation simulation(gpu_arguments(GetParam()));
    simulation.execute("units " + units + "\nvariable a equal " + (units == "si" ? "1e-9" : "10") +
                       R"(
        atom_style charge
        boundary f f f
        region space block -$a $a -$a $a -$a $a
        create_box 1 space
        create_atoms 1 single 0 0 0
        mass 1 1
        neighbor $(v_a/10) bin)");
    simulation.execute("set atom 1 charge " + charge);
    simulation.execute("pair_style " + style);
    simulation.execute("pair_coeff 1 1 " + coefficients + "\nrun 0 post no");
    // LAMMPS's SI constants have six digits.
    EXPECT_NEAR(value_of(simulation, "pe") / energy, 1, units == "si" ? 1e-5 : 2e-7);
  }
}

// Two uncharged atoms in one place.
const std::string kTwins = R"(
    units real
    atom_style charge
    region space block 0 20 0 20 0 20
    create_box 1 space
    create_atoms 1 single 5 5 5
    create_atoms 1 single 5 5 5
    mass 1 12
    )" + std::string(kProperties) +
                           "set type 1 d_lambda 1 d_radius 1.5 d_scale 0.8\n";

TEST_P(Solvent, OverlappingAtomsStayFinite) {
  for (const std::string style : {"lj/lambda/coul/cut 8", "lj/lambda/coul/rf 78.3 8 alpha 0.5"}) {
    Simulation simulation(gpu_arguments(GetParam()));
    simulation.execute(kTwins);
    simulation.execute("pair_style hybrid/overlay gb/obc 78.3 8 gb/vi 78.3 8 " + style +
                       " lambda d_lambda\npair_coeff 1 1 " + words(style)[0] + R"( 0.2 3
        pair_coeff 1 1 gb/obc 1.5 1.2
        pair_coeff 1 1 gb/vi 1.5 1.0 0.2
        )" + slope_of(words(style)[0]));
    for (const double lambda : {0.0, 0.4, 0.99}) {
      simulation.execute("set atom 2 d_lambda " + std::to_string(lambda) + "\nrun 0 post no");
      const double s = 0.5 * (1 - lambda);
      const double energy = 0.8 * lambda * (1 / (s * s) - 1 / s);
      EXPECT_NEAR(value_of(simulation, "c_slope"), energy, 2e-5 * energy);
      EXPECT_TRUE(std::isfinite(value_of(simulation, "epair+c_slope[1]")));
      EXPECT_EQ(forces_of(simulation).scale, 0);
    }
  }
}

// Two ions fly apart in a shrink-wrapped box. The third atom's type has no coefficients.
TEST_P(Solvent, NoCutoffFollowsAGrowingBox) {
  Simulation simulation(resident_arguments(GetParam()));
  simulation.execute(R"(
      units real
      atom_style charge
      boundary s f f
      region space block -4 4 -4 4 -4 4
      create_box 3 space
      create_atoms 1 single -1.5 -1 0
      create_atoms 3 single 1.5 1 0
      create_atoms 2 single 0 0 0
      mass * 1e12
      set group all charge 1
      set atom 2 vx 2
      pair_style hybrid/overlay zero 1 gb/obc 78.3 none offset 0 tension 0
      pair_coeff * * zero
      pair_coeff 1 1 gb/obc 2 0
      pair_coeff 3 3 gb/obc 3 0
      neigh_modify every 1 delay 0 check yes
      fix md all nve
      run 25 post no)");
  const double self = (1 / 2.0 + 1 / 3.0) / 2;
  const double energy = -kCoulomb * kScreening * (self + 1 / std::hypot(53, 2));
  EXPECT_NEAR(value_of(simulation, "pe") / energy, 1, mixed() ? 1e-6 : 1e-9);
}

class SolventInDouble : public DeviceTest {
 protected:
  std::optional<Simulation> simulation_;

  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped()) simulation_.emplace(gpu_arguments(Precision::kDouble));
  }

  double energy_after(const std::string& commands) {
    simulation_->execute(commands + "\nrun 0 post no");
    return value_of(*simulation_, "epair");
  }
};

// Some of these spheres lie wholly inside others, and the cutoff is over half the box.
TEST_F(SolventInDouble, DerivativesMatchFiniteDifferences) {
  simulation_->execute(R"(
      units real
      atom_style charge
      region space block 0 9 0 9 0 9
      create_box 2 space
      create_atoms 1 random 24 7 space overlap 0.8
      mass * 12
      )" + std::string(kProperties) +
                       R"(
      group odd id 1:24:2
      set group odd type 2
      variable radius atom 0.6+0.5*(id%5)
      variable lambda atom 0.1+id/40
      variable charge atom 0.5*sin(id)
      variable way atom cos(3*id)
      variable step atom v_h*v_way
      variable moved atom v_lambda+v_h*gmask(odd)
      variable power atom fx*v_way
      set group all d_radius v_radius d_lambda v_lambda charge v_charge
      compute power all reduce sum v_power
      compute virial all pressure NULL virial)");
  const std::pair<std::string, std::string> styles[] = {
      {"lj/lambda/coul/rf 78.3 5.5 5", "pair_coeff * * 0.3 2\npair_modify shift yes\n"},
      {"gb/obc 78.3 5.5", "pair_coeff * * d_radius 0.9\n"},
      {"gb/vi 78.3 5.5 limit 4", "pair_coeff 1 1 d_radius 0.8 0.4\npair_coeff 2 2 2.8 0.9 0\n"}};
  for (const auto& [style, coefficients] : styles) {
    SCOPED_TRACE(style);
    simulation_->execute("pair_style " + style + " lambda d_lambda group odd");
    simulation_->execute(coefficients + slope_of(words(style)[0]) + R"(
        compute energy all pe/atom
        compute stress all stress/atom NULL virial
        compute sums all reduce sum c_energy c_stress[1]
        thermo_style custom epair c_slope[1] c_power c_virial[1] c_sums[*])");
    const double energy = energy_after("");
    const double power = value_of(*simulation_, "c_power");
    const double slope = value_of(*simulation_, "c_slope[1]");
    const double virial = value_of(*simulation_, "c_virial[1]*vol");
    EXPECT_NEAR(value_of(*simulation_, "c_sums[1]") / energy, 1, 1e-12);
    EXPECT_NEAR(value_of(*simulation_, "c_sums[2]") / virial, -1, 1e-10);
    simulation_->execute(
        "thermo_style custom epair\nuncompute sums\nuncompute stress\n"
        "uncompute energy\nuncompute slope");

    // The command moves the system by h, from where it is or from where it was at first.
    const auto derivative = [&](const std::string& move, bool adds_up) {
      const double above = energy_after("variable h equal 1e-6\n" + move);
      const double below =
          energy_after((adds_up ? "variable h equal -2e-6\n" : "variable h equal -1e-6\n") + move);
      simulation_->execute((adds_up ? "variable h equal 1e-6\n" : "variable h equal 0\n") + move);
      return (above - below) / 2e-6;
    };
    EXPECT_NEAR(derivative("displace_atoms all move v_step 0 0", true) / power, -1, 1e-6);
    EXPECT_NEAR(derivative("set group all d_lambda v_moved", false) / slope, 1, 1e-6);
    constexpr double kAtmospheres = 68568.415;
    EXPECT_NEAR(
        derivative("change_box all x final 0 $(9+9*v_h) remap", false) * kAtmospheres / virial, -1,
        1e-6);
  }
}

TEST_F(SolventInDouble, FilesAndFixAdaptKeepToLammpssWays) {
  const struct {
    std::string style, coefficients, adapted, by_hand;
  } cases[] = {
      {"lj/lambda/coul/rf 40 8 7 alpha 0.3 lambda d_lambda",
       "pair_coeff * * 0.1 2.5\npair_coeff 2 2 0.2 2 6\npair_modify shift yes\n",
       "epsilon 2 2 v_new", "pair_coeff 2 2 1.25 2 6"},
      {"gb/obc 40 8 probe 1.2 lambda d_lambda",
       "pair_coeff * * 1.7 0.7\npair_coeff 2 2 1.4 d_scale\n", "radius 2 2 v_new",
       "pair_coeff 2 2 1.25 d_scale"},
  };
  for (const auto& [style, coefficients, adapted, by_hand] : cases) {
    SCOPED_TRACE(style);
    simulation_->execute("clear\n" + peptide_in(true) + "pair_style " + style);
    const double energy = energy_after(coefficients);
    simulation_->execute("write_restart solvent.restart\nwrite_data solvent.data pair ij");
    EXPECT_NEAR(energy_after("clear\nread_restart solvent.restart\n" + std::string(kProperties)),
                energy, 1e-9);

    // A data file has neither the style nor its settings.
    const std::string header = peptide_in(true);
    EXPECT_NEAR(
        energy_after("clear\n" + header.substr(0, header.find("read_data")) + "pair_style " +
                     style + "\nread_data solvent.data fix spheres NULL spheres\n" +
                     (style[0] == 'l' ? "pair_modify shift yes" : "")),
        energy, 1e-9);

    const double changed = energy_after("variable new equal 1.25\nfix change all adapt 0 pair " +
                                        words(style)[0] + " " + adapted + " reset yes");
    EXPECT_GT(std::abs(changed - energy), 1e-3);
    EXPECT_NEAR(energy_after("unfix change\n" + by_hand), changed, 1e-9);
  }
}

TEST_F(SolventInDouble, LambdaOfOneUnderAMeshIsTheCpusLennardJones) {
  const std::string rest = "kspace_style pppm 1e-3\npair_modify shift yes table 0\nrun 0 post no";
  Simulation cpu;
  cpu.execute(peptide_in(true) + "pair_style lj/cut/coul/long 8\npair_coeff * * 0.1 2.5\n" + rest);
  simulation_->execute(peptide_in(true) + R"(
      pair_style hybrid/overlay lj/lambda/coul/cut 8 0 coul/long 8
      pair_coeff * * lj/lambda/coul/cut 0.1 2.5
      pair_coeff * * coul/long
      )" + rest);
  EXPECT_NEAR(value_of(*simulation_, "pe"), value_of(cpu, "pe"), 1e-8);
  expect_close({{"force", forces_of(*simulation_)}}, {{"force", forces_of(cpu)}},
               single_point_tolerance(Precision::kDouble));
}

TEST_F(SolventInDouble, BadInputIsNamed) {
  const std::string soft = "pair_style lj/lambda/coul/cut 8 lambda d_lambda\npair_coeff * * 1 1\n";
  const std::string obc = "pair_style gb/obc 78.3 8 lambda d_lambda\n" + std::string(kObc);
  const std::string charged = "set atom 1 charge 1\nset atom 2 charge -1 x 8\n";
  const std::pair<std::string, std::string> cases[] = {
      {soft + "set atom 2 d_lambda 1.01", "atom 2 has a lambda outside 0 to 1"},
      {obc + "set atom 1 d_lambda -0.1", "atom 1 has a lambda outside 0 to 1"},
      {obc + "set atom 2 d_radius 0", "atom 2 has a radius that is not positive"},
      {obc + "set atom 2 d_radius 0.05", "once the offset of 0.09 is taken off"},
      {obc + "pair_coeff * * 0.05 1", "type 1 has a radius that is not positive"},
      {obc + "variable r equal 2\nfix grow all adapt 1 pair gb/obc radius 1 1 v_r",
       "radius not supported"},
      {obc + "set atom 2 d_scale -1", "atom 2 has a negative scale"},
      {"pair_style gb/vi 78.3 8\npair_coeff * * -1 1 0", "a radius that is positive for type 1"},
      {soft + "pair_style lj/lambda/coul/cut 8 lambda d_l", "missing the per-atom property d_l."},
      {obc + "pair_coeff * * d_size 1", "missing the per-atom property d_size."},
      {charged + obc + "kspace_style pppm 1e-2", "does not work with a kspace style"},
      {charged + "pair_style hybrid/overlay coul/long 8 gb/vi 78.3 8\npair_coeff * * coul/long\n"
                 "pair_coeff * * gb/vi 1 1 0\nkspace_style ewald 1e-2",
       "does not work with a kspace style"},
      {obc + "pair_style gb/obc 78.3 none", "needs a cutoff in a periodic box"},
      {obc + "pair_style gb/obc 78.3 8 group solute", "cannot find group solute"},
      {soft + "pair_modify tail yes", "has no tail correction"},
      {"pair_style gb/obc 0 8", "a solvent dielectric that is positive"},
      {"pair_style gb/obc 78.3 8 alpha 1", "has no keyword 'alpha'"},
      {"pair_style lj/lambda/coul/rf 78.3 none", "needs a Coulomb cutoff"},
  };
  for (const auto& [script, message] : cases) {
    EXPECT_THAT(Simulation().error_from(kTwins + script + "\nrun 0"), HasSubstr(message));
  }
}

}  // namespace
}  // namespace tessera::test
