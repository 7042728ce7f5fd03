#include "step/step_launcher.h"

#include <algorithm>

#include "atoms/raise_halt.h"
#include "step/status.h"

namespace tessera {
namespace {

// Capturing costs about as much as this many direct launches.
constexpr int uses_before_capture = 3;
// These steps run stage by stage on one stream, to be timed for the report. Primes, so that they do
// not keep falling on the steps with output.
constexpr int steps_per_sample = 499;
constexpr int rebuilds_per_sample = 61;

struct BeginStep {
  Journal* journal;
  Account* accounts;

  TESSERA_DEVICE void operator()(int index) const {
    if (index == 0) {
      ++journal->step;
    } else {
      accounts[(index - 1) / Account::copies].copy[(index - 1) % Account::copies] = {};
    }
  }
};

// LAMMPS drops an atom that is past a wall-less face when it rebuilds.
struct FindAtomsOutside {
  AtomStore::View atoms;
  Halt* halt;

  TESSERA_DEVICE void operator()(int atom) const {
    const Vec3d at = atoms.box->fractional(atoms.position[atom]);
    for (int axis = 0; axis < atoms.box->dimension; ++axis) {
      if (atoms.box->periodic[axis] == 0 && (at[axis] < 0 || at[axis] >= 1)) {
        raise_halt(halt, HaltCause::host_rebuild);
      }
    }
  }
};

struct AskForHost {
  Halt* halt;

  TESSERA_DEVICE void operator()(int /*index*/) const { raise_halt(halt, HaltCause::host_rebuild); }
};

unsigned key_of(const StepPlan& plan) {
  const Request& request = plan.request;
  unsigned key = 0;
  for (const bool flag :
       {request.virial, request.energy, request.atom_virial, request.atom_energy, plan.report,
        plan.resumes, plan.rebuild, plan.ask_host, plan.check_displacement}) {
    key = 2 * key + (flag ? 1 : 0);
  }
  return key;
}

}  // namespace

StepLauncher::StepLauncher(System& system, ForceSet& forces)
    : system_(system),
      forces_(forces),
      mesh_stream_(system.device, system.stream.halt_flag(), Stream::Priority::high),
      bonded_stream_(system.device, system.stream.halt_flag(), Stream::Priority::high),
      fork_(system.device),
      join_(system.device) {}

void StepLauncher::configure(std::vector<ForceTerm*> forces, std::vector<StepAction*> actions,
                             bool rebuilds_on_host) {
  force_terms_ = std::move(forces);
  actions_ = std::move(actions);
  rebuilds_on_host_ = rebuilds_on_host;
  forget_graphs();
}

KineticSum& StepLauncher::kinetic_sum(int group) {
  if (!has_kinetic_sum(group)) forget_graphs();
  return kinetic_sums_.try_emplace(group, system_, group).first->second;
}

bool StepLauncher::samples_time(const StepPlan& plan) {
  const bool step = steps_++ % steps_per_sample == 0;
  const bool rebuild = plan.rebuild && rebuilds_++ % rebuilds_per_sample == 0;
  return step || rebuild;
}

void StepLauncher::launch(const StepPlan& plan) {
  for (const ForceTerm* term : force_terms_) forces_.reserve_atom_sums(*term, plan.request);
  for (const StepAction* action : actions_) forces_.reserve_atom_sums(*action, plan.request);
  if (generation_ != system_.device.generation()) forget_graphs();
  generation_ = system_.device.generation();

  StageTimer& timer = system_.timer;
  Kind& kind = kinds_[key_of(plan)];
  const bool timed = samples_time(plan);
  if (timed || ++kind.uses <= uses_before_capture) {
    timer.set_measuring(timed);
    enqueue(plan);
    timer.set_measuring(true);
    return;
  }
  if (!kind.graph) {
    kind.stages = timer.record(
        [&] { kind.graph = std::make_unique<Graph>(system_.stream, [&] { enqueue(plan); }); });
  }
  kind.graph->launch(system_.stream);
  timer.count(kind.stages);
}

void StepLauncher::enqueue(const StepPlan& plan) {
  Stream& stream = system_.stream;
  StageTimer& timer = system_.timer;
  if (!plan.resumes) {
    const int cleared = plan.request.any() ? forces_.account_count() * Account::copies : 0;
    timer.time(stream, "first half step", [&] {
      for_each(stream, 1 + cleared, BeginStep{system_.journal.data(), forces_.accounts()});
      for (StepAction* action : actions_) action->initial_integrate(stream);
    });
  }

  if (plan.ask_host) {
    const Box& box = system_.atoms.host_box();
    if (rebuilds_on_host_) for_each(stream, 1, AskForHost{system_.halt.data()});
    if (box.periodic.x + box.periodic.y + box.periodic.z < box.dimension) {
      for_each(stream, system_.atoms.count(),
               FindAtomsOutside{system_.atoms.view(), system_.halt.data()});
    }
    for (StepAction* action : actions_) action->before_rebuild(stream);
  }
  if (plan.rebuild) forces_.rebuild(stream);
  forces_.refresh(stream, plan.check_displacement);
  enqueue_forces(plan.request);

  timer.time(stream, "fixes on forces", [&] {
    for (StepAction* action : actions_) forces_.compute(stream, *action, plan.request);
  });
  timer.time(stream, "second half step", [&] {
    const Accounts accounts{forces_.accounts(), forces_.account_count()};
    for (StepAction* action : actions_) action->final_integrate(stream, accounts);
    for (StepAction* action : actions_) action->end_of_step(stream);
  });
  if (!plan.report) return;
  for (auto& [group, sum] : kinetic_sums_) sum.measure(stream);
  publish();
}

// The short chains go first, at high priority, and the pair kernel fills the gaps.
void StepLauncher::enqueue_forces(Request request) {
  Stream& main = system_.stream;
  if (system_.timer.measuring()) {
    for (ForceTerm* term : force_terms_) forces_.compute(main, *term, request);
    return;
  }
  const auto has_terms = [&](Track track) {
    return std::any_of(force_terms_.begin(), force_terms_.end(),
                       [&](const ForceTerm* term) { return term->track() == track; });
  };
  const auto compute = [&](Track track, Stream& stream) {
    for (ForceTerm* term : force_terms_) {
      if (term->track() == track) forces_.compute(stream, *term, request);
    }
  };
  const std::pair<Track, Stream*> sides[] = {{Track::mesh, &mesh_stream_},
                                             {Track::bonded, &bonded_stream_}};
  main.record(fork_);
  for (const auto& [track, stream] : sides) {
    if (!has_terms(track)) continue;
    stream->wait(fork_);
    compute(track, *stream);
  }
  compute(Track::main, main);
  for (const auto& [track, stream] : sides) {
    if (!has_terms(track)) continue;
    stream->record(join_);
    main.wait(join_);
  }
}

void StepLauncher::publish() {
  std::vector<Copy> copies = status_reports(system_);
  const auto add = [&](const std::vector<Copy>& more) {
    copies.insert(copies.end(), more.begin(), more.end());
  };
  add({system_.atoms.box().to_host()});
  add(forces_.reports());
  for (const StepAction* action : actions_) add(action->reports());
  for (const auto& [group, sum] : kinetic_sums_) add({sum.report()});
  system_.publisher.publish(system_.stream, copies);
}

}  // namespace tessera
