#include "lib/step/force_pipeline.h"

#include "lib/neighbor/fast_atoms.h"
#include "lib/ranks/transfer.h"
#include "lib/step/step_kernels.h"

namespace tessera {

ForcePipeline::ForcePipeline(System& system)
    : system_(system),
      forces_(system),
      mesh_stream_(system.device, system.stream.interrupt_flag(), Stream::Priority::high),
      bonded_stream_(system.device, system.stream.interrupt_flag(), Stream::Priority::high),
      fork_(system.device),
      join_(system.device),
      consensus_(system) {}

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
  system_.timer.time(stream, "choose routes", [&] {
    halo.choose_routes(stream, forces_.pushes_ghosts(), system_.interrupt.data());
  });
  system_.device.outdate_graphs();
}

void ForcePipeline::clear_tallies(Request request, int steps) {
  const int count = request.any() ? forces_.accumulator_count() : 0;
  clear_and_advance(system_.stream, system_, forces_.accumulators(), count, steps);
}

InterruptCause ForcePipeline::review() {
  const std::int64_t step = host_.step.value_or(system_.step_log.host().step);
  const InterruptCause cause = review_status(system_, host_.step, host_.warn);
  if (cause == InterruptCause::none) return cause;
  consensus_.forget_interrupt();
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

SkinTest ForcePipeline::skin_test(const Workload& work) const {
  const bool limited = system_.ranks.several() && forces_.limits_drift();
  return work.check == DistanceCheck::half_skin || limited ? SkinTest::on : SkinTest::off;
}

void ForcePipeline::evaluate(const Workload& work) {
  const bool several = system_.ranks.several();
  const Request& request = work.request;
  // A timed step runs stage by stage. Per-atom tallies travel on one route, so on one stream.
  overlaps_ =
      !system_.timer.measuring() && !(several && (request.per_atom() || request.centroid_virial));
  // Between peers the halo takes less time than a second launch of the pair kernels.
  splits_ = several && overlaps_ && !system_.ranks.paths().all_peers;
  prepare(work);
  if (several && overlaps_) {
    compute_with_halo(request);
  } else {
    on_each_track([&](Stream& stream, Track track) { forces_.compute(stream, track, request); });
    end();
  }
  if (!work.checks_float_range || system_.precision != Precision::mixed) return;
  check_float_range(system_.stream, system_);
  if (several) consensus_.agree(system_.stream, Consensus::Before::other_work);
}

void ForcePipeline::begin(const Workload& work) {
  overlaps_ = splits_ = false;
  if (!system_.ranks.several() && forces_.outdated()) forces_.reserve();
  prepare(work);
}

void ForcePipeline::end() {
  if (!system_.ranks.several()) return;
  system_.timer.time(system_.stream, "halo forces", [&] {
    system_.halo.pack_forces(system_.stream);
    system_.halo.receive_forces(system_.stream);
  });
}

void ForcePipeline::prepare(const Workload& work) {
  if (work.check == DistanceCheck::moving_box && !work.rebuild)
    check_distance_as_cpu(system_.stream, system_, work.moving_box);
  if (work.rebuild && !work.lists_built) rebuild_lists();
  clear_fluid_rates(system_.stream, system_);
  system_.ranks.several() ? refresh_with_halo(work) : refresh_alone(work);
}

// A rank that is interrupted sends nothing of use, so the ranks agree before each message.
void ForcePipeline::rebuild_lists() {
  Stream& main = system_.stream;
  Halo& halo = system_.halo;
  if (halo.in_use()) {
    system_.timer.time(main, "find remote atoms", [&] {
      halo.offer_atoms(main, system_.interrupt.data());
      consensus_.agree(main, Consensus::Before::other_work);
      halo.fetch_remotes(main);
      system_.id_map.follow_remotes(main, system_.atoms);
    });
  }
  forces_.sort_atoms(main);
  on_each_track([&](Stream& stream, Track track) { forces_.rebuild(stream, track); });
  if (!halo.in_use()) return;
  system_.timer.time(main, "choose routes", [&] {
    halo.list_routes(main, system_.interrupt.data());
    consensus_.agree(main, Consensus::Before::other_work);
    halo.send_routes(main);
  });
}

void ForcePipeline::refresh_alone(const Workload& work) {
  Stream& main = system_.stream;
  bool refreshed = work.interior_refreshed;
  if (work.check == DistanceCheck::fast_atoms) {
    if (!std::exchange(refreshed, true)) forces_.refresh(main, SkinTest::off, Part::interior);
    system_.timer.time(main, "fast atoms", [&] { check_fast_atoms(main, system_); });
  }
  forces_.refresh(main, skin_test(work), refreshed ? Part::rest : Part::whole);
}

void ForcePipeline::refresh_with_halo(const Workload& work) {
  Stream& main = system_.stream;
  Halo& halo = system_.halo;
  forces_.reserve_atom_sums(work.request);
  halo.update_properties(main);
  if (!work.interior_refreshed) forces_.refresh(main, skin_test(work), Part::interior);
  system_.timer.time(main, "pack positions", [&] { halo.pack_positions(main); });
  if (splits_) {
    halo.position_route().transfer().post(main);
    main.record(fork_);
    bonded_stream_.wait(fork_);
    if (forces_.has_terms(Track::mesh)) mesh_stream_.wait(fork_);
    forces_.compute(mesh_stream_, Track::mesh, work.request, Part::interior);
    forces_.compute(main, Track::main, work.request, Part::interior);
  }
  Stream& stream = splits_ ? bonded_stream_ : main;
  system_.timer.time(stream, "halo positions", [&] {
    consensus_.agree(stream, Consensus::Before::positions);
    halo.receive_positions(stream);
    system_.pair_atoms.refresh(stream, system_.atoms, system_.slots, Part::rest, SkinTest::off,
                               system_.interrupt.data());
  });
}

// The order of the rounds is: positions, those inside the pair terms, the mesh's, forces. The
// events keep each wait behind the earlier posts, as Transfer requires.
void ForcePipeline::compute_with_halo(Request request) {
  Stream& stream = splits_ ? bonded_stream_ : system_.stream;
  const Part part = splits_ ? Part::rest : Part::whole;
  const bool has_bonded = forces_.has_terms(Track::bonded);
  stream.record(fork_);
  if (has_bonded && !splits_) bonded_stream_.wait(fork_);
  forces_.compute(bonded_stream_, Track::bonded, request, part);
  const Communicator::Traffic before = system_.ranks.traffic();
  forces_.compute(stream, Track::main, request, part);
  const Communicator::Traffic of_pairs = system_.ranks.traffic().since(before);
  if (of_pairs.messages + of_pairs.collectives > 0) stream.record(fork_);
  if (has_bonded && !splits_) join(bonded_stream_, stream);

  system_.halo.pack_forces(stream);
  if (forces_.has_terms(Track::mesh)) {
    system_.halo.force_route().transfer().post(stream);
    mesh_stream_.wait(fork_);
    forces_.compute(mesh_stream_, Track::mesh, request, part);
    join(mesh_stream_, stream);
  }
  system_.timer.time(stream, "halo forces", [&] { system_.halo.receive_forces(stream); });
  if (splits_) join(stream, system_.stream);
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
    if (forces_.has_terms(track)) join(*stream, main);
  }
}

void ForcePipeline::join(Stream& side, Stream& into) {
  side.record(join_);
  into.wait(join_);
}

}  // namespace tessera
