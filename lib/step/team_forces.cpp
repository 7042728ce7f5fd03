#include "step/team_forces.h"

namespace tessera {

void TeamForces::rebuild(std::optional<std::int64_t> host_step, const Warn& warn) {
  Stream& stream = system_.stream;
  Halo& halo = system_.halo;
  forces_.measure_density();
  system_.timer.time(stream, "find guests", [&] {
    halo.invite_guests(stream, forces_.ranges(), forces_.shell(), system_.halt.data());
  });
  // An overflow is this rank's own affair.
  while (true) {
    forces_.size_buffers();
    forces_.rebuild(stream);
    fetch_status(system_);
    if (system_.halt.host().cause != static_cast<int>(HaltCause::overflow)) break;
    stream.zero(system_.halt.data(), sizeof(Halt));
  }
  review_status(system_, host_step, warn);
  system_.timer.time(stream, "choose routes",
                     [&] { halo.choose_routes(stream, forces_.pushes_ghosts()); });
}

void TeamForces::begin(bool check_displacement) {
  Stream& stream = system_.stream;
  system_.halo.update_properties(stream);
  forces_.refresh(stream, check_displacement || forces_.limits_drift(), Part::interior);
  system_.publisher.publish(stream,
                            {{system_.halt.data(), &seen_[0].halt, sizeof(Halt)},
                             {system_.sites.view().state, &seen_[0].sites, sizeof(SiteState)}});
  system_.halo.post_positions(stream);
}

TeamForces::Verdict TeamForces::agree() {
  system_.halo.wait_for_posted_positions();
  const Ranges& ranges = forces_.ranges();
  double worst[] = {1.0 * seen_[0].halt.cause,
                    ranges.skin > 0 ? seen_[0].sites.skin_used(ranges.reach()) / ranges.skin : 0};
  system_.ranks.largest(worst, 2);
  return {worst[0] > 0, worst[1]};
}

void TeamForces::receive_ghosts(Stream& stream) {
  system_.timer.time(stream, "halo positions", [&] {
    system_.halo.receive_positions(stream);
    system_.pair_atoms.refresh(stream, system_.atoms, system_.sites, Part::rest, false,
                               system_.halt.data());
  });
}

void TeamForces::return_forces(Stream& stream) {
  system_.timer.time(stream, "halo forces", [&] {
    system_.halo.post_forces(stream);
    system_.halo.receive_forces(stream);
  });
}

}  // namespace tessera
