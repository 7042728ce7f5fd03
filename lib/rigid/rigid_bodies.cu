// Each half of a step is a kernel with one thread a body, and then one with one thread an atom. A
// warp adds its sums with one atomic instruction.
#include "lib/rigid/rigid_bodies.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/spheres.h"
#include "lib/force/add_sums.h"
#include "lib/integrators/free_rotation.h"
#include "lib/runtime/random.h"

namespace tessera {
namespace {

// Small, so that a few thousand bodies reach every multiprocessor.
constexpr int body_block_size = 64;

struct MovingBodies : BodyTable::View {
  TimeStep step;
  RotationScheme scheme;
  const BodyGains* gains;
  const Box* box;
  Accumulator* kinetic;  // null if nothing reads it

  TESSERA_DEVICE void kick(RigidBody& body) const {
    const auto [force, torque] = body.acting(body.load);
    body.pose.velocity += force * (step.half_kick() / body.mass);
    body.angular_momentum += torque * step.half_kick();
  }

  TESSERA_DEVICE void scale(RigidBody& body) const {
    body.pose.velocity = body.pose.velocity * load(&gains->velocity);
    body.angular_momentum = body.angular_momentum * load(&gains->angular_momentum);
  }

  static TESSERA_DEVICE Sums<double> twice_kinetic(const RigidBody& body) {
    return {
        body.mass * norm_sq(body.pose.velocity), dot(body.angular_momentum, body.pose.spin), {}};
  }
};

struct KickAndMoveBodies {
  static constexpr int block_size = body_block_size;
  MovingBodies table;
  Accumulator* first_virial;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int index = thread.global_index();
    if (index < Accumulator::copies) first_virial->copy[index] = {};
    Sums<double> sums{};
    if (index < table.count) {
      RigidBody body = table.bodies[index];
      Pose& pose = body.pose;
      table.kick(body);
      table.scale(body);
      pose.centre += table.box->inverse_cell * (pose.velocity * load(&table.gains->drift));
      const FreeRotation rotation{body.angular_momentum, body.inertia};
      const FreeRotation::Result turned =
          table.scheme == RotationScheme::splitting
              ? rotation.by_splitting(pose.orientation, table.step.dt)
              : rotation.by_extrapolation(pose.orientation, table.step.dt);
      pose.orientation = turned.orientation;
      pose.spin = turned.spin;
      table.bodies[index].pose = pose;
      table.bodies[index].angular_momentum = body.angular_momentum;
      sums = MovingBodies::twice_kinetic(body);
    }
    if (table.kinetic != nullptr) add_sums(thread, table.kinetic, sums);
  }
};

// Its random numbers depend only on the seed, the stream, the step and the body's key.
struct BodyBath {
  BodyLangevin settings;
  Ramp ramp;
  const StepLog* step_log;
  Wrench* loads;

  TESSERA_DEVICE Wrench load_on(const RigidBody& body) const {
    const std::int64_t step = load(&step_log->step);
    const double noise_sq = settings.noise_sq * ramp.between(settings.start, settings.stop, step);
    const auto push = [&](std::uint32_t draw, Vec3d inertia, Vec3d velocity) {
      const RandomWords words =
          philox({static_cast<std::uint32_t>(body.key), static_cast<std::uint32_t>(step),
                  static_cast<std::uint32_t>(step >> 32), draw},
                 settings.seed, settings.stream);
      const Vec3d noise{centred_uniform(words.a) * std::sqrt(noise_sq * inertia.x),
                        centred_uniform(words.b) * std::sqrt(noise_sq * inertia.y),
                        centred_uniform(words.c) * std::sqrt(noise_sq * inertia.z)};
      return noise - velocity * inertia * settings.drag;
    };
    // Draws 0 and 1 are those of an atom with this ID under fix langevin.
    const Frame<double> axes = body.pose.orientation.frame();
    return {push(2, {body.mass, body.mass, body.mass}, body.pose.velocity),
            axes.to_lab(push(3, body.inertia, axes.to_body(body.pose.spin)))};
  }
};

struct KickBodies {
  static constexpr int block_size = body_block_size;
  MovingBodies table;
  BodyBath bath;

  static TESSERA_DEVICE void flatten(RigidBody& body) {
    body.pose.velocity.z = body.load.force.z = 0;
    body.angular_momentum.x = body.angular_momentum.y = 0;
    body.load.torque.x = body.load.torque.y = 0;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int index = thread.global_index();
    Sums<double> sums{};
    if (index < table.count) {
      RigidBody& stored = table.bodies[index];
      RigidBody body = stored;
      body.load = table.loads[index];
      table.loads[index] = {};
      if (bath.settings.enabled) {
        const Wrench added = body.acting(bath.load_on(body));
        bath.loads[index] = added;
        body.load = {body.load.force + added.force, body.load.torque + added.torque};
      }
      if (table.box->dimension == 2) flatten(body);
      // With splitting, the CPU's output leaves out the torques that do not act.
      if (table.scheme == RotationScheme::splitting)
        body.load.torque = body.acting(body.load).torque;
      table.scale(body);
      table.kick(body);
      body.pose.spin =
          FreeRotation{body.angular_momentum, body.inertia}.spin(body.pose.orientation);
      stored.pose.velocity = body.pose.velocity;
      stored.pose.spin = body.pose.spin;
      stored.load = body.load;
      stored.angular_momentum = body.angular_momentum;
      sums = MovingBodies::twice_kinetic(body);
    }
    if (table.kinetic != nullptr) add_sums(thread, table.kinetic, sums);
  }
};

struct MeasureKinetic {
  static constexpr int block_size = body_block_size;
  BodyTable::View table;
  double least_inertia;
  Accumulator* sum;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int index = thread.global_index();
    Sums<double> sums{};
    if (index < table.count) {
      RigidBody body = table.bodies[index];
      for (int axis = 0; axis < 3; ++axis) {
        if (body.inertia[axis] < least_inertia) body.inertia.set(axis, 0);
      }
      body.pose.spin =
          FreeRotation{body.angular_momentum, body.inertia}.spin(body.pose.orientation);
      sums = MovingBodies::twice_kinetic(body);
    }
    add_sums(thread, sum, sums);
  }
};

// What PlaceAtoms and SetVelocities share: how an atom follows its body.
struct MemberUpdate {
  BodyTable::View table;
  double half_kick;
  Request request;
  Accumulator* first_virial;
  Tensor<double>* first_atom_virials;
  Spheres spheres;

  struct Motion {
    Vec3d arm;
    Vec3d velocity;
  };

  static TESSERA_DEVICE Motion motion_of(const Member& member, const Pose& pose, int dimension) {
    Motion motion{pose.orientation.frame().to_lab(member.offset), {}};
    motion.velocity = pose.velocity + cross(pose.spin, motion.arm);
    if (dimension == 2) motion.arm.z = motion.velocity.z = 0;
    return motion;
  }

  TESSERA_DEVICE void set_spin(int atom, const Pose& pose) const {
    if (spheres.is_finite(atom)) spheres.angular_velocity[atom] = pose.spin;
  }

  // The constraint force is the force that gives the atom this velocity, less the actual force.
  template <class Real>
  TESSERA_DEVICE Tensor<double> half_virial(const MovingAtoms<Real>& atoms, int atom, Vec3d at,
                                            Vec3d velocity) const {
    const Vec3d needed = (velocity - atoms.velocity[atom]) * (load(atoms.mass + atom) / half_kick);
    return outer(at, (needed - atoms.force_on(atom)) * 0.5);
  }
};

template <class Real>
struct PlaceAtoms {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  MemberUpdate update;
  const Dilation* dilation;  // null without a barostat
  int dilate_group;

  TESSERA_DEVICE Tensor<double> place(int atom) const {
    const Member member = load(update.table.members + atom);
    const bool tallies = update.request.any();
    const bool dilates =
        dilation != nullptr && (dilate_group == 0 || atoms.in_group(atom, dilate_group));
    const bool follows = member.body != Member::none;
    if (!follows && !dilates) return {};

    Vec3d position{};
    if (tallies || !follows) position = atoms.position[atom];
    if (dilates) position = (*dilation)(position);
    Tensor<double> virial{};
    if (follows) {
      const Box& box = dilation != nullptr ? dilation->halfway : *atoms.box;
      const Pose pose = load(&update.table.bodies[member.body].pose);
      const Vec3d shift = box.translation(member.shift_to(pose.image));
      const auto [arm, velocity] = MemberUpdate::motion_of(member, pose, box.dimension);
      if (tallies) virial = update.half_virial(atoms, atom, position + shift, velocity);
      position = arm + (centre_in(box, pose.centre) - shift);
      atoms.velocity[atom] = velocity;
      update.set_spin(atom, pose);
    }
    atoms.position[atom] = dilates ? (*dilation)(position) : position;
    return virial;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count) {
      sums.virial = place(atom);
      if (update.request.atom_virial) {
        update.first_atom_virials[atoms.host_index[atom]] = sums.virial;
      }
    }
    if (update.request.virial) add_sums(thread, update.first_virial, sums);
  }
};

template <class Real>
struct SetVelocities {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  MemberUpdate update;
  Outputs outputs;
  Accumulator* kinetic;  // null without a barostat
  int temperature_group;

  TESSERA_DEVICE Tensor<double> set_velocity(int atom) const {
    const Member member = load(update.table.members + atom);
    if (member.body == Member::none) return {};
    const Pose pose = load(&update.table.bodies[member.body].pose);
    const Vec3d velocity = MemberUpdate::motion_of(member, pose, atoms.box->dimension).velocity;
    Tensor<double> virial{};
    if (update.request.any()) {
      const Vec3d shift = atoms.box->translation(member.shift_to(pose.image));
      virial = update.half_virial(atoms, atom, load(atoms.position + atom) + shift, velocity);
    }
    atoms.velocity[atom] = velocity;
    update.set_spin(atom, pose);
    return virial;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count) {
      sums.virial = set_velocity(atom);
      if (update.request.atom_virial) {
        outputs.atom_sums[atom].virial =
            sums.virial + update.first_atom_virials[atoms.host_index[atom]];
      }
    }
    if (update.request.virial) {
      if (atom < Accumulator::copies) sums += update.first_virial->copy[atom];
      add_sums(thread, outputs.accumulator, sums);
    }
    if (kinetic == nullptr) return;
    sums = {};
    if (atoms.in_group(atom, temperature_group)) {
      sums.virial = outer(atoms.velocity[atom], atoms.velocity[atom] * load(atoms.mass + atom));
    }
    add_sums(thread, kinetic, sums);
  }
};

// Builds the correction to a held virial: minus the last step's, plus the next first half's.
struct CombineVirials {
  enum class Mode : bool { add, start_negated };
  const Accumulator* from;
  Accumulator* to;
  Mode mode;

  TESSERA_DEVICE void operator()(int copy) const {
    const Tensor<double> virial = from->copy[copy].virial;
    to->copy[copy] = {0, 0,
                      mode == Mode::start_negated ? virial * -1 : virial + to->copy[copy].virial};
  }
};

struct AddToHeldVirial {
  static constexpr int block_size = warp_size;
  const Accumulator* change;
  Tensor<double>* held;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Sums<double> total = warp_total(thread, *change);
    if (thread.lane() == 0) *held += total.virial;
  }
};

MovingBodies moving(const System& system, const BodyTable& table, const BodyNoseHoover& nose_hoover,
                    RotationScheme scheme, bool sums_kinetic) {
  return {table.view(),
          nose_hoover.settings().step,
          scheme,
          nose_hoover.gains(),
          system.atoms.view().box,
          sums_kinetic && table.counts() ? nose_hoover.kinetic() : nullptr};
}

}  // namespace

RigidBodies::RigidBodies(System& system)
    : StepAction(system),
      table_(system),
      nose_hoover_(system),
      rank_sums_(system),
      first_virial_(system.device, "fix state", 1),
      virial_change_(system.device, "fix state", 1),
      measured_(system.device, "fix state", 1),
      first_atom_virials_(system.device, "per-atom tallies"),
      bath_loads_(system.device, "Langevin forces") {}

void RigidBodies::configure(const Settings& settings, const BodyNoseHooverState& state,
                            const BodyTable::Source& source) {
  settings_ = settings;
  nose_hoover_.upload(state);
  table_.load(source);
  reserve_outputs();
}

void RigidBodies::serve_barostats(std::vector<Tensor<double>*> held_virials,
                                  const Tensor<double>& last) {
  held_virials_ = std::move(held_virials);
  if (!settings_.tallies_virial) held_virials_.clear();
  Accumulator negated{};
  negated.copy[0].virial = last * -1;
  virial_change_.upload(system_.stream, &negated, 1);
}

void RigidBodies::update_held_virials(Stream& stream) {
  Accumulator* change = virial_change_.data();
  for_each(stream, Accumulator::copies,
           CombineVirials{first_virial_.data(), change, CombineVirials::Mode::add});
  rank_sums_.total(stream, change);
  for (Tensor<double>* held : held_virials_) launch(stream, 1, AddToHeldVirial{change, held});
}

void RigidBodies::reserve() {
  table_.reserve();
  reserve_outputs();
}

void RigidBodies::reserve_outputs() {
  if (settings_.has_atom_virials) first_atom_virials_.grow(system_.stream, system_.atoms.count());
  if (settings_.langevin.enabled) bath_loads_.reserve(table_.view().count);
}

Request RigidBodies::answerable(Request request) const {
  request.atom_virial &= settings_.has_atom_virials;
  return settings_.tallies_virial ? request.virials_only() : Request{};
}

std::vector<Copy> RigidBodies::reports() const {
  if (!nose_hoover_.settings().acts()) return {};
  return {nose_hoover_.report()};
}

void RigidBodies::initial_integrate(Stream& stream) {
  const BodyNoseHooverState& state = nose_hoover_.settings();
  const MovingBodies bodies =
      moving(system_, table_, nose_hoover_, settings_.rotation, state.acts());
  launch_threads(stream, max(bodies.count, 1), KickAndMoveBodies{bodies, first_virial_.data()});
  table_.share_poses(stream);
  if (state.acts()) nose_hoover_.advance_chains_and_box(stream);
  for_each_atom<PlaceAtoms>(
      stream, system_,
      MemberUpdate{table_.view(), state.step.half_kick(), outputs_.request, first_virial_.data(),
                   first_atom_virials_.data(), Spheres::of(system_.atoms)},
      state.has_barostat() ? nose_hoover_.dilation() : nullptr, state.barostat.dilate_group);
  if (!held_virials_.empty()) update_held_virials(stream);
}

void RigidBodies::compute(Stream& stream, const Outputs& outputs) {
  outputs_ = outputs;
  if (settings_.sums_early) table_.sum_loads(stream);
}

void RigidBodies::final_integrate(Stream& stream, Accumulators accumulators) {
  const Outputs outputs = std::exchange(outputs_, {});
  if (system_.atoms.global_count() == 0) return;
  const BodyNoseHooverState& state = nose_hoover_.settings();
  if (!settings_.sums_early) table_.sum_loads(stream);
  launch_threads(
      stream, table_.view().count,
      KickBodies{moving(system_, table_, nose_hoover_, settings_.rotation, state.has_barostat()),
                 {settings_.langevin, state.ramp, system_.step_log.data(), bath_loads_.data()}});
  table_.share_poses(stream);
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    // A rank whose last atom has just left still has its first half to report.
    launch_threads(stream, max(system_.atoms.count(), 1),
                   SetVelocities<Real>{{system_.atoms.view(), system_.atoms.force<Real>()},
                                       {table_.view(), state.step.half_kick(), outputs.request,
                                        first_virial_.data(), first_atom_virials_.data(),
                                        Spheres::of(system_.atoms)},
                                       outputs,
                                       state.has_barostat() ? nose_hoover_.kinetic() : nullptr,
                                       state.barostat.temperature_group});
  });
  if (state.has_barostat()) nose_hoover_.kick_box(stream, accumulators);
  if (held_virials_.empty()) return;
  for_each(stream, Accumulator::copies,
           CombineVirials{outputs.accumulator, virial_change_.data(),
                          CombineVirials::Mode::start_negated});
}

RigidBodies::Kinetic RigidBodies::measure_kinetic(double least_inertia) {
  Stream& stream = system_.stream;
  measured_.zero(stream, 1);
  launch_threads(stream, table_.counts() ? table_.view().count : 0,
                 MeasureKinetic{table_.view(), least_inertia, measured_.data()});
  const Sums<double> sums = measured_.download(stream, 1)[0].total();
  double both[] = {sums.energy, sums.coulomb_energy};
  system_.ranks.sum(both, 2);
  return {both[0], both[1]};
}

std::vector<Wrench> RigidBodies::download_bath_loads() const {
  return bath_loads_.download(system_.stream, table_.view().count);
}

bool RigidBodies::holds_first_atom_virials() const { return outputs_.request.atom_virial; }

std::vector<Tensor<double>> RigidBodies::download_first_atom_virials() const {
  return first_atom_virials_.download(system_.stream, system_.atoms.count());
}

void RigidBodies::upload_first_atom_virials(const std::vector<Tensor<double>>& virials) {
  first_atom_virials_.upload(system_.stream, virials);
}

}  // namespace tessera
