// What a fix without a device form may do in the middle of an offloaded run, and tell nobody.

#include <functional>

#include "atom.h"
#include "fix_external.h"
#include "lammps.h"
#include "modify.h"
#include "timer.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/systems.h"
#include "update.h"

namespace tessera::test {
namespace {

using LAMMPS_NS::LAMMPS;

struct Deed {
  std::string name;
  std::string system;
  std::function<void(LAMMPS&)> act;
};

std::ostream& operator<<(std::ostream& out, const Deed& deed) { return out << deed.name; }

Snapshot outcome(Simulation& simulation, const Deed& deed) {
  LAMMPS& lmp = *simulation.lammps();
  simulation.execute(deed.system + "\nfix deed all external pf/callback 3 1");
  std::function<void()> act = [&] { deed.act(lmp); };
  const auto callback = [](void* function, LAMMPS_NS::bigint step, int atoms,
                           LAMMPS_NS::tagint* /*ids*/, double** /*positions*/, double** forces) {
    for (int i = 0; i < atoms; ++i) std::fill_n(forces[i], 3, 0.0);
    if (step == 3) (*static_cast<std::function<void()>*>(function))();
  };
  dynamic_cast<LAMMPS_NS::FixExternal*>(lmp.modify->get_fix_by_id("deed"))
      ->set_callback(callback, &act);
  simulation.execute("run 5");
  return {{"velocities", per_atom_quantity(simulation, lmp.atom->v, 3)},
          {"forces", per_atom_quantity(simulation, lmp.atom->f, 3)},
          {"step", global_quantity({static_cast<double>(lmp.update->ntimestep)})}};
}

// The CPU needs the ghosts changed too.
std::function<void(LAMMPS&)> to_one_atom(const std::function<void(LAMMPS_NS::Atom&, int)>& change) {
  return [=](LAMMPS& lmp) {
    for (int i = 0; i < lmp.atom->nlocal + lmp.atom->nghost; ++i) {
      if (lmp.atom->tag[i] == 77) change(*lmp.atom, i);
    }
  };
}

class Unannounced : public DeviceTest, public testing::WithParamInterface<Deed> {};

TEST_P(Unannounced, FollowsCpu) {
  Simulation cpu;
  const Snapshot expected = outcome(cpu, GetParam());
  for (const std::string step : {"resident", "offload"}) {
    SCOPED_TRACE(step);
    Simulation gpu({"-sf", "gpu", "-pk", "gpu", "1", "precision", "double", "step", step});
    expect_close(outcome(gpu, GetParam()), expected, {1e-10, 1e-10});
  }
}

const char* const kCutSalt =
    "kspace_style none\npair_style coul/cut 7\npair_coeff * *\ntimestep 0.1";
const char* const kOneType = R"(
    lattice fcc 0.8442
    region cells block 0 5 0 5 0 5
    create_box 1 cells
    create_atoms 1 box
    mass 1 1.5
    velocity all create 2 87 loop geom
    pair_style lj/cut 2.5
    pair_coeff 1 1 1 1
    fix md all nve)";

void end_run(LAMMPS& lmp) { lmp.timer->force_timeout(); }

INSTANTIATE_TEST_SUITE_P(
    Callback, Unannounced,
    testing::Values(Deed{"NewType", melt() + "pair_coeff * * 1 1 2.5\npair_coeff 2 2 2 1 2.5",
                         to_one_atom([](auto& atom, int i) { atom.type[i] = 3 - atom.type[i]; })},
                    Deed{"NewCharge", salt() + kCutSalt,
                         to_one_atom([](auto& atom, int i) { atom.q[i] *= 2; })},
                    // The last step was not known to be the last, so its second kick is still owed.
                    Deed{"Timeout", melt(), end_run}, Deed{"TimeoutOfOneType", kOneType, end_run}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace tessera::test
