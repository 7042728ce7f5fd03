// Fix external, driven as a program drives it through LAMMPS's library.

#include <gmock/gmock.h>

#include <cmath>

#include "atom.h"
#include "fix_external.h"
#include "lammps.h"
#include "modify.h"
#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

using LAMMPS_NS::FixExternal;

// Sets forces, energies and virials that depend on the step, and on each atom's ID and position.
struct Caller {
  LAMMPS_NS::LAMMPS* lmp;
  std::vector<double> steps = {};
  bool changes_atom = false;

  FixExternal& fix() const {
    return static_cast<FixExternal&>(*lmp->modify->get_fix_by_id("caller"));
  }

  void set_all(double step) const {
    const LAMMPS_NS::Atom& atom = *lmp->atom;
    for (int i = 0; i < atom.nlocal; ++i) {
      for (int axis = 0; axis < 3; ++axis)
        fix().fexternal[i][axis] = std::sin(step + atom.tag[i]) + 0.1 * atom.x[i][axis];
    }
    double virial[] = {40 + step, -30, 2 * step, 5, -7, step};
    fix().set_virial_global(virial);
    fix().set_energy_global(3 * step);
  }

  static void call_back(void* self, LAMMPS_NS::bigint step, int atoms, LAMMPS_NS::tagint* ids,
                        double** /*positions*/, double** /*forces*/) {
    auto& caller = *static_cast<Caller*>(self);
    caller.steps.push_back(static_cast<double>(step));
    caller.set_all(caller.steps.back());
    std::vector<double> energies(ids, ids + atoms);
    caller.fix().set_energy_peratom(energies.data());
    // The CPU needs the ghosts changed too.
    LAMMPS_NS::Atom& atom = *caller.lmp->atom;
    for (int i = 0; caller.changes_atom && i < atom.nlocal + atom.nghost; ++i) {
      if (atom.tag[i] != 77) continue;
      atom.type[i] = 3 - atom.type[i];
      if (i < atom.nlocal) atom.v[i][0] += 1;
    }
  }
};

const char* const kSystem = R"(
    velocity all set 12 -9 10 sum yes units box
    unfix md
    fix md all nph iso 1 1 1
    compute pe all pe/atom
    compute sum all reduce sum c_pe
    neigh_modify every 4 delay 0 check no
    run 0
    )";

class External : public DeviceTest {
 protected:
  // `drive` runs the simulation, which has the fix by then.
  template <class Drive>
  void expect_same(const std::string& mode, Drive drive, const std::string& obstacle = "") {
    const auto outcome = [&](Simulation& simulation) {
      start_transcript();
      simulation.execute(small_melt() + kTwoGroups + kSystem + "fix caller odd external " + mode +
                         "\n" + full_output("f_caller c_sum"));
      Caller caller{simulation.lammps()};
      drive(simulation, caller);
      Snapshot snapshot = read_transcript(simulation);
      snapshot["calls"] = global_quantity(caller.steps);
      return snapshot;
    };
    Simulation cpu;
    const Snapshot expected = outcome(cpu);
    GpuSimulation gpu(usual_variants(Precision::kDouble)[0]);
    expect_close(outcome(gpu), expected, kDoubleTolerance);
    gpu.expect_step_mode(obstacle);
  }
};

void run_with_callback(Simulation& simulation, Caller& caller) {
  caller.fix().set_callback(Caller::call_back, &caller);
  simulation.execute("run 50");
}

TEST_F(External, CallsBackOnlyWhenDue) { expect_same("pf/callback 15 2", run_with_callback); }

TEST_F(External, CallbackMayChangeAtoms) {
  expect_same("pf/callback 20 1", [](Simulation& simulation, Caller& caller) {
    caller.changes_atom = true;
    run_with_callback(simulation, caller);
  });
}

TEST_F(External, CallbackOnEveryStepIsHostCode) {
  expect_same("pf/callback 1 1", run_with_callback, "a callback on every step");
}

TEST_F(External, ReadsItsArrayAnewInEachRun) {
  expect_same("pf/array 1", [](Simulation& simulation, const Caller& caller) {
    caller.set_all(1);
    simulation.execute("run 24");
    caller.set_all(2);
    simulation.execute("run 26 pre no");
  });
}

}  // namespace
}  // namespace tessera::test
