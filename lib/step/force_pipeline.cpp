#include "lib/step/force_pipeline.h"

#include "lib/neighbor/fast_atoms.h"
#include "lib/step/step_kernels.h"

namespace tessera {

ForcePipeline::ForcePipeline(System& system)
    : system_(system),
      forces_(system),
      mesh_stream_(system.device, system.stream.interrupt_flag(), Stream::Priority::high),
      bonded_stream_(system.device, system.stream.interrupt_flag(), Stream::Priority::high),
      fork_(system.device),
      join_(system.device),
      status_(system.device, 1) {}

void ForcePipeline::build_lists() {
  Stream& stream = system_.stream;
  Halo& halo = system_.halo;
  forces_.measure_density();
  if (halo.in_use()) {
    system_.timer.time(stream, "find remote atoms", [&] {
      halo.gather_remotes(stream, forces_.ranges(), forces_.shell(), system_.interrupt.data());
    });
  }
  // Each rank grows its own buffers, so it does not tell the others of an overflow.
  while (true) {
    forces_.size_buffers();
    forces_.rebuild(stream);
    fetch_status(system_);
    if (system_.interrupt.host().cause != static_cast<int>(InterruptCause::overflow)) break;
    stream.zero(system_.interrupt.data(), sizeof(Interrupt));
  }
  review();
  if (!halo.in_use()) return;
  system_.timer.time(stream, "choose routes",
                     [&] { halo.choose_routes(stream, forces_.pushes_ghosts()); });
}

void ForcePipeline::clear_tallies(Request request, int steps) {
  const int count = request.any() ? forces_.accumulator_count() : 0;
  clear_and_advance(system_.stream, system_, forces_.accumulators(), count, steps);
}

InterruptCause ForcePipeline::review() {
  const std::int64_t step = host_.step.value_or(system_.step_log.host().step);
  const InterruptCause cause = review_status(system_, host_.step, host_.warn);
  if (cause == InterruptCause::none) return cause;
  if (cause == InterruptCause::float_overflow) host_.use_double(step);
  if (cause == InterruptCause::overflow || cause == InterruptCause::float_overflow)
    forces_.mark_outdated();
  clear_tallies(all_sums);
  return cause;
}

InterruptCause ForcePipeline::fetch_and_review() {
  fetch_status(system_);
  return review();
}

InterruptCause ForcePipeline::evaluate(const Workload& work) {
  const bool several = system_.ranks.several();
  // A timed step runs stage by stage, and a term cannot tally atoms in two parts.
  overlaps_ = !system_.timer.measuring() && !(several && work.request.per_atom());
  if (const InterruptCause cause = prepare(work); cause != InterruptCause::none) return cause;
  if (several && overlaps_) {
    compute_around_halo(work.request);
  } else {
    on_each_track(
        [&](Stream& stream, Track track) { forces_.compute(stream, track, work.request); });
    end();
  }
  if (!work.checks_float_range || system_.precision != Precision::mixed)
    return InterruptCause::none;
  check_float_range(system_.stream, system_);
  return several ? fetch_and_review() : InterruptCause::none;
}

InterruptCause ForcePipeline::begin(const Workload& work) {
  overlaps_ = false;
  if (!system_.ranks.several() && forces_.outdated()) forces_.reserve();
  return prepare(work);
}

void ForcePipeline::end() {
  if (!system_.ranks.several()) return;
  system_.timer.time(system_.stream, "halo forces", [&] {
    system_.halo.post_forces(system_.stream);
    system_.halo.receive_forces(system_.stream);
  });
}

InterruptCause ForcePipeline::prepare(const Workload& work) {
  if (work.check == DistanceCheck::moving_box && !work.rebuild)
    check_distance_as_cpu(system_.stream, system_, work.moving_box);
  if (system_.ranks.several()) return send_positions(work);
  refresh_alone(work);
  return InterruptCause::none;
}

void ForcePipeline::refresh_alone(const Workload& work) {
  Stream& main = system_.stream;
  if (work.rebuild) {
    forces_.sort_atoms(main);
    on_each_track([&](Stream& stream, Track track) { forces_.rebuild(stream, track); });
  }
  bool refreshed = work.interior_refreshed;
  if (work.check == DistanceCheck::fast_atoms) {
    if (!std::exchange(refreshed, true)) forces_.refresh(main, SkinTest::off, Part::interior);
    system_.timer.time(main, "fast atoms", [&] { check_fast_atoms(main, system_); });
  }
  forces_.refresh(main, skin_test_of(work.check), refreshed ? Part::rest : Part::whole);
}

// The device has the interior to work on while the host carries the positions. A rank that is
// interrupted sends nothing of use, so the ranks agree on the lists before they receive.
InterruptCause ForcePipeline::send_positions(const Workload& work) {
  Stream& main = system_.stream;
  if (work.rebuild) build_lists();
  forces_.reserve_atom_sums(work.request);
  system_.halo.update_properties(main);
  const SkinTest test = work.rebuild ? SkinTest::off : skin_test_of(work.check);
  forces_.refresh(main, forces_.limits_drift() ? SkinTest::on : test, Part::interior);
  Status& status = status_[0];
  system_.host_copier.copy(main, {{system_.interrupt.data(), &status.interrupt, sizeof(Interrupt)},
                                  {system_.slots.view().state, &status.slots, sizeof(SlotState)}});
  system_.halo.post_positions(main);
  if (overlaps_) {
    main.record(fork_);
    mesh_stream_.wait(fork_);
    forces_.compute(mesh_stream_, Track::mesh, work.request, Part::interior);
    forces_.compute(main, Track::main, work.request, Part::interior);
  }
  if (!work.rebuild) {
    system_.halo.wait_for_posted_positions();
    const Ranges& ranges = forces_.ranges();
    double worst[] = {1.0 * status.interrupt.cause,
                      ranges.skin > 0 ? status.slots.skin_used(ranges.reach()) / ranges.skin : 0};
    system_.ranks.largest(worst, 2);
    skin_used_ = worst[1];
    if (worst[0] > 0 && overlaps_) mesh_stream_.synchronize();
    if (worst[0] > 0) return fetch_and_review();
  }
  if (overlaps_) bonded_stream_.wait(fork_);
  Stream& stream = overlaps_ ? bonded_stream_ : main;
  system_.timer.time(stream, "halo positions", [&] {
    system_.halo.receive_positions(stream);
    system_.pair_atoms.refresh(stream, system_.atoms, system_.slots, Part::rest, SkinTest::off,
                               system_.interrupt.data());
  });
  return InterruptCause::none;
}

void ForcePipeline::compute_around_halo(Request request) {
  Stream& stream = bonded_stream_;
  forces_.compute(stream, Track::bonded, request, Part::rest);
  forces_.compute(stream, Track::main, request, Part::rest);
  system_.halo.post_forces(stream);
  forces_.compute(mesh_stream_, Track::mesh, request, Part::rest);
  system_.timer.time(stream, "halo forces", [&] { system_.halo.receive_forces(stream); });
  join(mesh_stream_);
  join(stream);
}

// The short chains go first, at high priority, and the pair kernels fill the gaps.
void ForcePipeline::on_each_track(const std::function<void(Stream&, Track)>& enqueue) {
  Stream& main = system_.stream;
  if (!overlaps_) {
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
    if (forces_.has_terms(track)) join(*stream);
  }
}

void ForcePipeline::join(Stream& side) {
  side.record(join_);
  system_.stream.wait(join_);
}

}  // namespace tessera
