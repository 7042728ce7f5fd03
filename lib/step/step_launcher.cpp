#include "step/step_launcher.h"

#include "neighbor/fast_atoms.h"
#include "runtime/tuning.h"

namespace tessera {
namespace {

unsigned key_of(const StepPlan& plan) {
  const Request& request = plan.request;
  auto key = static_cast<unsigned>(plan.check);
  for (const bool flag : {request.virial, request.energy, request.atom_virial, request.atom_energy,
                          plan.report, plan.resumes, plan.rebuild, plan.ask_host, plan.to_host}) {
    key = 2 * key + (flag ? 1 : 0);
  }
  return key;
}

}  // namespace

StepLauncher::StepLauncher(System& system, ForceSet& forces, StepStages& stages)
    : system_(system),
      forces_(forces),
      stages_(stages),
      mesh_stream_(system.device, system.stream.halt_flag(), Stream::Priority::high),
      bonded_stream_(system.device, system.stream.halt_flag(), Stream::Priority::high),
      fork_(system.device),
      join_(system.device) {}

void StepLauncher::launch(std::int64_t step, const StepPlan& plan) {
  stages_.reserve_atom_sums(plan.request);
  if (generation_ != system_.device.generation()) forget_graphs();
  generation_ = system_.device.generation();

  StageTimer& timer = system_.timer;
  Kind& kind = kinds_[{key_of(plan), stages_.prepare(step, plan.report)}];
  const bool timed = stages_.samples_time(plan.rebuild);
  if (timed || ++kind.uses <= tuning::uses_before_capture) {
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
  using Refresh = Seam::Refresh;
  const bool checks_skin = plan.check == DistanceCheck::half_skin;
  const Refresh refresh = checks_skin ? Refresh::checked : Refresh::unchecked;
  bool refreshed =
      !plan.resumes && stages_.move_atoms(plan.request, plan.rebuild ? Refresh::none : refresh);
  if (plan.ask_host) stages_.ask_for_host(plan.to_host);
  if (plan.rebuild) {
    forces_.sort_atoms(system_.stream);
    on_each_track([&](Stream& stream, Track track) { forces_.rebuild(stream, track); });
  }
  if (plan.check == DistanceCheck::moving_box && !plan.rebuild) stages_.check_distance();
  if (plan.check == DistanceCheck::fast_atoms) {
    if (!std::exchange(refreshed, true)) forces_.refresh(system_.stream, false, Part::interior);
    system_.timer.time(system_.stream, "fast atoms",
                       [&] { check_fast_atoms(system_.stream, system_); });
  }
  forces_.refresh(system_.stream, checks_skin, refreshed ? Part::rest : Part::whole);
  on_each_track([&](Stream& stream, Track track) { stages_.compute(stream, track, plan.request); });
  stages_.check_forces();
  stages_.finish(plan.request, plan.report);
}

// The short chains go first, at high priority, and the pair kernels fill the gaps.
void StepLauncher::on_each_track(const std::function<void(Stream&, Track)>& enqueue) {
  Stream& main = system_.stream;
  if (system_.timer.measuring()) {
    for (const Track track : {Track::main, Track::mesh, Track::bonded}) enqueue(main, track);
    return;
  }
  const std::pair<Track, Stream*> sides[] = {{Track::mesh, &mesh_stream_},
                                             {Track::bonded, &bonded_stream_}};
  main.record(fork_);
  for (const auto& [track, stream] : sides) {
    if (!forces_.has_terms(track)) continue;
    stream->wait(fork_);
    enqueue(*stream, track);
  }
  enqueue(main, Track::main);
  for (const auto& [track, stream] : sides) {
    if (!forces_.has_terms(track)) continue;
    stream->record(join_);
    main.wait(join_);
  }
}

}  // namespace tessera
