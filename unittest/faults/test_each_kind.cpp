// Faults that any one kind of term could have while all others are right.

#include <gmock/gmock.h>

#include <limits>

#include "atom.h"
#include "lammps.h"
#include "unittest/faults/kinds.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/transcript.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

class EachKind : public DeviceTest,
                 public testing::WithParamInterface<std::tuple<Kind, Precision>> {
 protected:
  static Kind kind() { return std::get<Kind>(GetParam()); }
  static Precision precision() { return std::get<Precision>(GetParam()); }
  // Over the two precisions, each step mode meets each list layout.
  static auto variants() { return usual_variants(precision()); }

  static Snapshot transcript_of(Simulation& simulation, const std::string& script) {
    start_transcript();
    simulation.execute(system_of(kind()) + script);
    Snapshot transcript = read_transcript(simulation);
    // Thermo output has too few digits here.
    for (auto entry = transcript.begin(); entry != transcript.end();) {
      entry = entry->first.rfind("thermo", 0) == 0 ? transcript.erase(entry) : std::next(entry);
    }
    return transcript;
  }

  // A style that the CPU lacks is compared with itself, in double and with `more` in its script.
  static void expect_reference_output(const std::string& script, const std::string& more,
                                      double mixed_tolerance) {
    const bool on_cpu = runs_on_cpu(kind());
    Simulation reference(on_cpu ? std::vector<std::string>{} : gpu_arguments(Precision::kDouble));
    const Snapshot expected = transcript_of(reference, on_cpu ? script : more + script);
    ASSERT_FALSE(expected.empty());
    const double tolerance = precision() == Precision::kMixed ? mixed_tolerance : 1e-8;
    for (const Variant& variant : variants()) {
      SCOPED_TRACE(variant);
      GpuSimulation gpu(variant);
      expect_close(transcript_of(gpu, script), expected, {tolerance, tolerance});
      gpu.expect_step_mode();
    }
  }
};

// LAMMPS may ask for all that any compute could want, so each run has only one that wants a tally.
TEST_P(EachKind, GivesOneTallyWithoutTheOthers) {
  const std::string script = R"(
      thermo_style custom step
      uncompute thermo_pe
      uncompute thermo_press
      compute virial all pressure NULL virial
      fix virial all ave/time 1 1 1 c_virial mode vector file output/virial format " %.15g"
      run 2
      unfix virial
      uncompute virial
      compute stress all stress/atom NULL virial
      dump stress all custom 1 output/stress id c_stress[*]
      dump_modify stress sort id format float %.15g
      run 1
      undump stress
      uncompute stress
      compute energy all pe/atom
      dump energy all custom 1 output/energy id c_energy
      dump_modify energy sort id format float %.15g
      run 1)";
  expect_reference_output(script, "compute total all pe\nfix total all ave/time 1 1 1 c_total",
                          1e-4);
}

using Implosion = EachKind;

// The atoms fly to the centre, to 12 times their density, in a box that stays as it is.
TEST_P(Implosion, OutgrowsEveryListInMidRun) {
  const std::string script = R"(
      unfix md
      fix md all nve/noforce
      compute place all property/atom xu yu zu
      dump atoms all custom 6 output/atoms id fx fy fz c_place[1]
      dump_modify atoms sort id format float %.15g
      run 0
      variable vx atom (lx/2-c_place[1])*0.047/dt
      variable vy atom (ly/2-c_place[2])*0.047/dt
      variable vz atom (lz/2-c_place[3])*0.047/dt
      velocity all set v_vx v_vy v_vz units box
      neigh_modify one 10000
      run 12)";
  expect_reference_output(script, "neigh_modify check no", 2e-4);
}

using BadAtom = EachKind;

const OneRankOnly kBadAtoms("*/BadAtom.*", "the ERROR of one rank ends the job");

TEST_P(BadAtom, EndsTheRunWithAnError) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const std::string barostat =
      kind() == Kind::kRigid ? "" : "fix press all press/berendsen iso 0 0 $(1e3*dt) modulus 1e6\n";
  const std::pair<double, std::string> upsets[] = {
      {kNan, ""}, {kNan, barostat}, {1e7, ""}, {-1e30, "neigh_modify every 1000 check no\n"}};
  for (const Variant& variant : variants()) {
    for (const auto& [speed, settings] : upsets) {
      SCOPED_TRACE(testing::PrintToString(variant) + ", " + settings + std::to_string(speed));
      GpuSimulation gpu(variant);
      gpu.execute(system_of(kind()) + settings);
      gpu.lammps()->atom->v[5][1] = speed;
      EXPECT_THAT(gpu.error_from("run 4"),
                  testing::ContainsRegex("Non-numeric|Lost atoms|atoms?[ 0-9]* missing"));
    }
  }
}

std::string name_of(const testing::TestParamInfo<EachKind::ParamType>& info) {
  return testing::PrintToString(std::get<Kind>(info.param)) + "_" +
         testing::PrintToString(std::get<Precision>(info.param));
}

auto all_kinds_but(const std::vector<Kind>& left_out) {
  std::vector<Kind> kinds;
  for (const Kind kind : all_kinds()) {
    if (std::count(left_out.begin(), left_out.end(), kind) == 0) kinds.push_back(kind);
  }
  return testing::Combine(testing::ValuesIn(kinds), both_precisions());
}

INSTANTIATE_TEST_SUITE_P(Terms, EachKind, all_kinds_but({}), name_of);
INSTANTIATE_TEST_SUITE_P(Terms, Implosion, all_kinds_but({Kind::kShake, Kind::kRigid}), name_of);
INSTANTIATE_TEST_SUITE_P(Terms, BadAtom, all_kinds_but({}), name_of);

}  // namespace
}  // namespace tessera::test
