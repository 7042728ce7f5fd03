// Variables as the inputs of computes, averages and fixes, with the atoms on the device.

#include <gmock/gmock.h>

#include <sstream>

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const char* const kIngredients = R"(
    region ball sphere 3 2.5 2.5 2 units box
    compute ke odd ke/atom
    compute place odd property/atom xu zu vy type
    compute moved even displace/atom
    fix start all store/state 0 x vz
    compute pe all pe/atom
    compute stress all stress/atom NULL
    variable wiggle equal swiggle(0.5,0.3,0.1)
    variable hot equal temp
    variable word string 2.5
    variable list vector [3,4,5]
    variable speed atom sqrt(vx^2+vy^2+vz^2)
    variable flat atom 1.5+step
)";

void expect_atoms_stayed(const Simulation& simulation) {
  EXPECT_THAT(simulation.log(), Not(HasSubstr("came to the host")));
}

RunCase on_melt(const std::string& name, const std::string& commands, const std::string& columns) {
  return {name,
          {"atom_modify map yes", small_melt(), kTwoGroups, kIngredients, kFixedSchedule, commands,
           thermo_output(columns), "run 23"},
          "",
          expect_atoms_stayed};
}

// A column for each formula. The weights tell the atoms apart.
RunCase summed(const std::string& name, const std::vector<std::string>& formulas) {
  std::ostringstream commands;
  std::ostringstream inputs;
  for (std::size_t k = 0; k < formulas.size(); ++k) {
    commands << "variable f" << k << " atom \"" << formulas[k] << "\"\n"
             << "variable w" << k << " atom v_f" << k << "*(1+id%7)\n";
    inputs << " v_w" << k;
  }
  return on_melt(name, commands.str() + "compute sums all reduce sum vx" + inputs.str(),
                 "c_sums[*]");
}

RunCase on_host(RunCase run_case) {
  run_case.check = [](const Simulation& simulation) {
    if (!simulation.log_lines("Tessera step: resident").empty()) {
      EXPECT_THAT(simulation.log(), HasSubstr("came to the host"));
    }
  };
  return run_case;
}

std::vector<RunCase> language() {
  return {
      summed("Operators",
             {"-vx^2", "2^vx^2", "x-y-z", "x/mass/3*y", "id%5*type", "2^-vx", "x - -y", "!type*3",
              "!(type-1)+1", "x<3==y>=2", "x>3 || y<=2 && z>1", "vx>0 |^ vy>0 || type!=1",
              "(id%3&&vx)+(id%2||vy)", "1.e-1*x+.5E+1-2e0", "(1+step)^-2*x", "-x%2"}),
      summed("Functions", {"exp(vx)+ln(v_speed)+log(v_speed)", "abs(fx)*sign(fy)+sign(0*fz)",
                           "sin(x)+cos(y)*tan(z/9)", "asin(vx/v_speed)+acos(vy/v_speed)*atan(vz)",
                           "atan2(vx, vy+PI)", "ceil(vx)+2*floor(vy)+4*round(vz)+round(-id/2)",
                           "ramp(x,y)", "vdisplace(x,vy)", "swiggle(x,y,0.3)+swiggle(0,1,type)",
                           "cwiggle(1,y,id/9)", "x*stagger(10,3)+ramp(v_flat,2)"}),
      summed("Leaves", {"gmask(odd)", "rmask(ball)", "grmask(even, ball)", "c_ke+c_pe",
                        "c_stress[1]-c_stress[6]", "v_wiggle*x+v_word*v_list[2]", "v_flat*2",
                        "vx*v_hot+pe*vy+press", "x/lx+time", "7",
                        "c_place[1]*c_place[2]+c_place[3]/(1+c_place[4])", "c_moved[2]+c_moved[4]",
                        "f_start[1]*vx+f_start[2]"}),
      summed("OnlyWhatTheCpuEvaluates",
             {"vx>0 && sqrt(vx)>1", "vx<=0 || ln(vx)>0", "ternary(x>3, vx, ternary(y>2, vy, 4))"}),
      on_host(summed("UniformCondition", {"ternary(step>5, x, y)"})),
      on_host(summed("OneAtom", {"x-x[5]"})),
  };
}

std::vector<RunCase> samples() {
  return {on_melt("ProfilesAndReductions", R"(
              compute recounted odd temp
              compute_modify recounted dynamic/dof yes
              variable recounted equal c_recounted
              variable T atom c_ke/(1.5*v_recounted)
              variable odd atom 1/(id%2)+c_pe*v_wiggle
              compute slabs all chunk/atom bin/1d x lower 0.25 units reduced
              fix profile odd ave/chunk 2 3 10 slabs v_T vx v_odd format " %.17g" file output/profile
              compute most odd reduce max v_odd v_speed
              compute mean even reduce ave v_speed)",
                  "c_most[*] c_mean")};
}

std::vector<RunCase> fixes() {
  return {
      on_melt("Forces", R"(
          variable push atom 0.4*sin(PI*z/lz)
          variable pull atom -vx*v_wiggle+f_start[2]
          variable well atom 0.2*x^2
          variable damped atom fy*0.5+c_ke-c_moved[2]
          variable stiff atom 1+type*ramp(0,3)
          fix a odd addforce v_push v_wiggle 0.1
          fix_modify a energy yes virial yes
          fix b odd addforce 0 0 v_pull energy v_well every 3 region ball
          fix c even setforce NULL v_damped 0.5
          fix d odd spring/self v_stiff xz
          fix e all addforce v_wiggle 0 0 energy v_well)",
              "f_a f_a[*] f_b f_b[*] f_c[*] f_d f_e"),
      {"Fields",
       {salt(2, 2, 2), kTwoGroups, kFixedSchedule, R"(
            group some id 1:1000:3
            set atom 1 charge 0.7
            variable field atom 0.01*sin(z)*(1+q)
            variable rise equal ramp(0,0.02)
            variable potential atom 0.01*cos(z)
            fix a some efield v_field v_rise 0.01 potential v_potential
            fix b even efield 0 0 v_field energy v_potential)",
        thermo_output("f_a f_a[*] f_b f_b[3]"), "run 12"},
       "",
       expect_atoms_stayed},
  };
}

std::vector<RunCase> over_runs() {
  return {{"RedefinedWithoutInit",
           {small_melt(), kTwoGroups, R"(
                variable push atom vx*ternary(id>70,step>9,1)
                compute sum all reduce sum v_push
                fix add odd addforce v_push 0 0)",
            thermo_output("f_add[1] c_sum"), "run 25", "variable push atom -vy*mass",
            "run 9 pre no", "reset_timestep 2\nrun 9"}}};
}

// These variables cannot be evaluated ahead of the device.
std::vector<RunCase> at_hooks() {
  return {
      on_melt("ComputesAndNoise", R"(
          compute odd odd temp
          variable drag equal -0.1*c_odd+0.01*pe
          variable kick equal normal(0,1,77)
          variable shake atom v_kick*vx+v_hot
          variable k equal 1+f_a[1]^2/1000
          fix a odd addforce v_kick v_shake v_drag
          fix b even addforce 0 v_kick 0 every 4
          fix c even spring/self v_k
          fix d all gravity v_hot vector 0 0 1)",
              "f_a[*] f_b[*] f_c v_kick"),
      on_melt("Thermostats", R"(
          variable target equal 0.5*temp+0.4
          variable noisy equal random(1,2,5)
          fix a odd temp/berendsen v_target 1 0.1
          fix b even temp/rescale 2 v_noisy 1 0.01 0.5
          fix c all temp/csvr v_target 1 0.5 99)",
              "f_a f_b f_c"),
      on_melt("ColdBathAndGroupFunctions", R"(
          variable cold equal 0*temp
          variable centre equal xcm(odd,x)
          variable gather atom 0.1*(v_centre-x)+vcm(even,y)/count(even,ball)
          variable offset atom (y-xcm(even,y))^2
          compute spread even reduce sum v_offset
          fix a odd langevin v_cold 0 0.5 7
          fix b odd addforce v_gather 0 0)",
              "f_b[1] c_spread"),
      on_melt("BoxUnderBarostat", R"(
          unfix md
          fix md all npt temp 2 2 0.2 iso 4 4 1
          variable wave atom sin(2*PI*(z-zlo)/lz)
          fix a odd addforce v_wave 0 0)",
              "f_a[1]"),
  };
}

INSTANTIATE_TEST_SUITE_P(FormulaLanguage, Trajectory, in_double(language()), run_name);
INSTANTIATE_TEST_SUITE_P(FormulaSamples, Trajectory, in_both_precisions(samples()), run_name);
INSTANTIATE_TEST_SUITE_P(FormulaFixes, Trajectory, in_both_precisions(fixes()), run_name);
INSTANTIATE_TEST_SUITE_P(FormulaRuns, Trajectory, in_double(over_runs()), run_name);
INSTANTIATE_TEST_SUITE_P(FormulaHooks, Trajectory, in_double(at_hooks()), run_name);

using Formula = DeviceTest;

double value_of(Simulation& simulation, const std::string& formula) {
  simulation.execute("print \"VALUE $(" + formula + ":%.17g)\"");
  return std::stod(words(simulation.log_lines("VALUE ").back()).back());
}

TEST_F(Formula, FailsAsOnTheCpuWithTheStep) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  // `bad` is zero for one atom from step 6 on, and otherwise one.
  gpu.execute(small_melt() + R"(
      variable bad atom id!=9||step<6
      variable f atom 0
      fix add all addforce v_f 0 0)");
  for (const auto& [formula, message] : std::vector<std::pair<std::string, std::string>>{
           {"1/v_bad", "Divide by 0 in variable formula"},
           {"1%v_bad", "Modulo 0 in variable formula"},
           {"2^v_bad", "Power by 0 in variable formula"},
           {"sqrt(v_bad-1)", "Sqrt of negative value in variable formula"},
           {"ln(v_bad)", "Log of zero/negative value in variable formula"},
           {"asin(2-v_bad)", "Arcsin of invalid value in variable formula"},
           {"acos(v_bad-2)", "Arccos of invalid value in variable formula"},
           {"normal(0,v_bad-1,3)", "Invalid math function in variable formula"},
           {"cwiggle(0,1,v_bad)", "Invalid cwiggle(x,y,z) function in variable formula"}}) {
    EXPECT_THAT(gpu.error_from("reset_timestep 0\nvariable f atom " + formula + "\nrun 9"),
                AllOf(HasSubstr(message), HasSubstr("variable f, for atom 9 at step 6.")));
  }
}

TEST_F(Formula, FailsInSampleButNotInBranchThatNoAtomTakes) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(small_melt() + R"(
      variable f atom ternary(id>1000||step>7,1/(step<3),1)
      compute sum all reduce sum v_f
      fix mean all ave/time 2 1 2 c_sum)");
  EXPECT_THAT(gpu.error_from("run 1\nrun 20 pre no"),
              AllOf(HasSubstr("Divide by 0 in variable formula"), HasSubstr("at step 8.")));
}

TEST_F(Formula, NoiseHasItsMomentsAndIsFreshEachTime) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(small_melt() + R"(
      variable u atom random(1,1+2*mass/mass,12)
      variable n atom normal(2,3,12)-2
      variable uu atom v_u*v_u
      variable nn atom v_n^2
      variable nnnn atom v_n^4
      compute m all reduce ave v_u v_uu v_n v_nn v_nnnn v_n
      variable cross equal c_m[3]*c_m[6]*atoms
      variable spread equal c_m[3]^2*atoms
      fix add all addforce v_n 0 0
      fix undo all addforce v_n 0 0
      variable added equal (f_undo[1]-f_add[1])/sqrt(atoms)
      variable added_sq equal v_added^2
      fix mean all ave/time 1 100 100 c_m[*] v_cross v_spread v_added v_added_sq
      thermo_modify norm no
      run 100)");
  expect_atoms_stayed(gpu);
  // Each bound is about five standard errors.
  const double expected[][2] = {{2, 0.025}, {4, 0.07}, {0, 0.13}, {9, 0.55}, {243, 33},
                                {0, 0.13},  {0, 4.5},  {9, 6.5},  {0, 1.5},  {9, 6.5}};
  int column = 0;
  for (const auto& [mean, bound] : expected) {
    EXPECT_NEAR(value_of(gpu, "f_mean[" + std::to_string(++column) + "]"), mean, bound) << column;
  }
}

TEST_F(Formula, LangevinHoldsEachAtomAtItsTemperature) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(small_melt() + kTwoGroups + R"(
      pair_coeff * * 0 1
      compute odd odd temp
      compute even even temp
      variable T atom ternary(gmask(odd),3,0.5)
      fix bath all langevin v_T 1 0.03 41
      fix mean all ave/time 5 20 150 c_odd c_even
      run 150)");
  EXPECT_NEAR(value_of(gpu, "f_mean[1]"), 3, 0.4);
  EXPECT_NEAR(value_of(gpu, "f_mean[2]"), 0.5, 0.07);
  EXPECT_THAT(gpu.error_from("variable T atom 153.5-step+0*x\nrun 9"),
              AllOf(HasSubstr("Fix langevin variable returned negative temperature"),
                    HasSubstr("at step 154.")));
}

}  // namespace
}  // namespace tessera::test
