#include "lib/dpd/slot_motions.h"

#include "lib/atoms/route_kernels.h"
#include "lib/dpd/pair_noise.h"
#include "lib/runtime/random.h"

namespace tessera {

namespace {

// Keeps the words apart from those of a fix langevin, or another sub-style, with the same seed.
TESSERA_DEVICE std::uint32_t domain_of(int sub_style) {
  return 0x80000000U + (static_cast<std::uint32_t>(sub_style) << 24);
}

// Computes an owned atom's SlotMotion. It is also the route field that sends it to other ranks.
template <class Real>
struct AtomMotions {
  using Value = SlotMotion<Real>;

  AtomStore::View atoms;
  const int* ids;
  const StepLog* step_log;
  int rank;
  BathSettings settings;
  Value* remotes;

  TESSERA_DEVICE std::int64_t step() const {
    return settings.resident ? load(&step_log->step) : settings.step;
  }

  TESSERA_DEVICE Value of_owned(int atom) const {
    Vec3d velocity = load(atoms.velocity + atom);
    // The host's velocity is that of the image that the host has.
    if (settings.images_slide) {
      velocity -= settings.box_rate * atoms.unreported_wraps[atoms.host_index[atom]].as<double>();
    }
    // An atom without an ID is keyed by its rank and its index in the store.
    const int id = load(ids + atom);
    const std::int64_t now = step();
    const RandomWords counter{static_cast<std::uint32_t>(id != 0 ? id : atom),
                              static_cast<std::uint32_t>(now),
                              static_cast<std::uint32_t>(now >> 32),
                              domain_of(settings.sub_style) + (id != 0 ? 0 : 1 + rank)};
    return {velocity.as<Real>(), philox(counter, settings.seed, settings.stream).a};
  }

  TESSERA_DEVICE Value read(int host) const { return of_owned(load(atoms.store_index + host)); }
  TESSERA_DEVICE void write(int remote, const Value& motion) const {
    remotes[remote - atoms.count] = motion;
  }
};

// One thread gives one slot its velocity and its random word.
template <class Real>
struct RefreshMotions {
  AtomMotions<Real> sources;
  const Ghost* ghosts;
  const SlotState* state;
  int first_slot;
  double cutoff;
  SlotMotion<Real>* motions;
  double* noise_scale;

  // In a box narrower than two cutoffs an atom can meet two images of another, and each needs noise
  // of its own. The two sides of a pair have opposite shifts.
  TESSERA_DEVICE std::uint32_t image_word(Vec3i shift) const {
    const Vec3d span = sources.atoms.box->fractional_margin(2 * cutoff);
    int code = 0;
    for (int axis = 0; axis < 3; ++axis) code = 1021 * code + (span[axis] > 1 ? shift[axis] : 0);
    return static_cast<std::uint32_t>(max(code, -code)) * 0x9e3779b9U;
  }

  TESSERA_DEVICE void set_noise_scale() const {
    const BathSettings& bath = sources.settings;
    const double variance = bath.start == bath.stop
                                ? bath.start
                                : bath.ramp.between(bath.start, bath.stop, sources.step());
    *noise_scale = std::sqrt(variance / (pair_noise_variance * bath.time_step));
  }

  TESSERA_DEVICE void operator()(int index) const {
    const int slot = first_slot + index;
    const int owned = sources.atoms.count;
    if (slot == 0) set_noise_scale();
    if (slot < owned) {
      motions[slot] = sources.of_owned(slot);
    } else if (slot < owned + load(&state->ghosts)) {
      const Ghost ghost = load(ghosts + (slot - owned));
      SlotMotion<Real> motion = ghost.source < owned
                                    ? sources.of_owned(ghost.source)
                                    : load(sources.remotes + (ghost.source - owned));
      if (sources.settings.images_slide) {
        const Vec3d drift = sources.settings.box_rate * ghost.shift.as<double>();
        motion.velocity += drift.as<Real>();
      }
      motion.word += image_word(ghost.shift);
      motions[slot] = motion;
    }
  }
};

}  // namespace

SlotMotions::SlotMotions(System& system)
    : system_(system),
      slots_(system.device, "pair velocities", system.precision),
      remotes_(system.device, "pair velocities", system.precision),
      noise_scale_(system.device, "pair velocities", 1),
      owned_ready_(system.device) {}

void SlotMotions::reserve() {
  slots_.reserve(system_.slots.capacity());
  remotes_.reserve(system_.atoms.view().remotes);
}

void SlotMotions::refresh(Stream& stream, Part part, double cutoff) {
  const AtomStore::View atoms = system_.atoms.view();
  const Slots::View slots = system_.slots.view();
  const int first = part == Part::rest ? atoms.count : 0;
  const int end = part == Part::interior ? atoms.count : system_.slots.capacity();
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    const AtomMotions<Real> sources{atoms,
                                    slots.id,
                                    system_.step_log.data(),
                                    system_.ranks.me(),
                                    settings_,
                                    remotes_.data<Real>()};
    if (part != Part::interior) {
      travel(stream, system_.halo.position_route(), Route::Direction::to_remotes, sources);
    }
    for_each(stream, end - first,
             RefreshMotions<Real>{sources, slots.ghosts, slots.state, first, cutoff,
                                  slots_.data<Real>(), noise_scale_.data()});
  });
  // The two parts run on different streams.
  if (part == Part::interior) stream.record(owned_ready_);
  if (part == Part::rest) stream.wait(owned_ready_);
}

}  // namespace tessera
