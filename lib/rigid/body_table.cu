// One thread takes one atom or one body. Where bodies are large, a warp sums its atoms' forces and
// torques body by body before it adds them.
#include "lib/rigid/body_table.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/raise_interrupt.h"
#include "lib/atoms/route_kernels.h"
#include "lib/atoms/spheres.h"

namespace tessera {

// Finds a body by its owner atom.
struct BodyTable::Owners {
  int owned_atoms;
  int owned_bodies;
  int* body_from_one;

  TESSERA_DEVICE int body_of(int host) const {
    return host < owned_atoms ? body_from_one[host] - 1 : owned_bodies + host - owned_atoms;
  }
};

namespace {

using Owners = BodyTable::Owners;

constexpr const char* buffer_name = "rigid bodies";
constexpr int membership_width = 4;
// From about this size a warp's atoms are in so few bodies that summing them first pays.
constexpr int atoms_in_large_body = 32;

CarriedValues::Reader reader_of(const BodyTable::Source& source, int& members) {
  return [&](int host, double* values) {
    const auto [key, offset] = source.membership(host);
    members += key != 0 ? 1 : 0;
    for (const double value : {1.0 * key, offset.x, offset.y, offset.z}) *values++ = value;
  };
}

struct NoteOwners {
  const RigidBody* bodies;
  int* body_from_one;

  TESSERA_DEVICE void operator()(int body) const { body_from_one[bodies[body].owner] = body + 1; }
};

struct FindBodies {
  AtomStore::View atoms;
  const double* memberships;
  bool owned;
  IdMap::View id_map;
  Owners owners;
  unsigned* remote_uses;
  Member* members;
  Interrupt* interrupt;

  TESSERA_DEVICE int body_with(int key) const {
    if (key == 0 || !owned) return key - 1;
    const int owner = id_map.find(key);
    if (owner == IdMap::absent) {
      raise_interrupt(interrupt, InterruptCause::missing_partner, key);
      return Member::none;
    }
    if (owner >= atoms.count)
      atomic_or(remote_uses + (owner - atoms.count), remote_use::constraints);
    return owners.body_of(owner);
  }

  TESSERA_DEVICE void operator()(int atom) const {
    const int host = load(atoms.host_index + atom);
    const double* values = memberships + std::int64_t{host} * membership_width;
    members[atom] = {{values[1], values[2], values[3]},
                     body_with(static_cast<int>(values[0])),
                     Member::pack(load(atoms.images + host))};
  }
};

struct KeepBodiesOfStayers {
  static constexpr int block_size = 128;
  BodyTable::View table;
  const int* renumbering;
  int* kept_count;
  RigidBody* kept;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int index = thread.global_index();
    const int owner =
        index < table.count ? renumbering[table.bodies[index].owner] : Migration::gone;
    const int place = claim(thread, kept_count, owner != Migration::gone ? 1 : 0);
    if (owner == Migration::gone) return;
    kept[place] = table.bodies[index];
    kept[place].owner = owner;
  }
};

struct GatherBodies {
  const RigidBody* bodies;
  Owners owners;
  const int* hosts;
  RigidBody* gathered;

  TESSERA_DEVICE void operator()(int index) const {
    gathered[index] = bodies[owners.body_of(hosts[index])];
  }
};

struct WrapCentres {
  RigidBody* bodies;
  const Box* box;
  const BoxMap* refit;

  TESSERA_DEVICE void operator()(int body) const {
    Pose& pose = bodies[body].pose;
    if (refit != nullptr) pose.centre = (*refit)(pose.centre);
    const Vec3d at = pose.centre;
    const Vec3i crossed =
        Vec3d{std::floor(at.x), std::floor(at.y), std::floor(at.z)}.as<int>() * box->periodic;
    if (crossed == Vec3i{}) return;
    pose.centre = at - crossed.as<double>();
    pose.image += crossed;
  }
};

template <class Real>
struct SumLoads {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Spheres spheres;
  BodyTable::View table;
  bool large;

  // One atomic instruction for each body in the warp.
  TESSERA_DEVICE void add_by_warp(Thread thread, int own_body, const Wrench& own) const {
    for (unsigned left = thread.ballot(own_body != Member::none); left != 0;) {
      const int body = thread.shuffle(own_body, count_bits(~left & (left - 1)));
      const auto [f, t] = select(own_body == body, own, {});
      const double values[] = {f.x, f.y, f.z, t.x, t.y, t.z, 0, 0};
      const double total = warp_sum_each(thread, values);
      const int component = thread.lane() / 4;
      if (thread.lane() % 4 == 0 && component < 6) {
        atomic_add(reinterpret_cast<double*>(table.loads + body) + component, total);
      }
      left &= ~thread.ballot(own_body == body);
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Member member{{}, Member::none, 0};
    if (atom < atoms.count) member = load(table.members + atom);
    Wrench share{};
    if (member.body != Member::none) {
      const Pose& pose = table.bodies[member.body].pose;
      const Vec3d arm = load(atoms.position + atom) +
                        atoms.box->translation(member.shift_to(load(&pose.image))) -
                        centre_in(*atoms.box, load(&pose.centre));
      share.force = atoms.force_on(atom);
      share.torque = cross(arm, share.force);
      if (spheres.is_finite(atom))
        share.torque += atoms.rotors.torque[load(atoms.host_index + atom)];
    }
    if (large) {
      add_by_warp(thread, member.body, share);
    } else if (member.body != Member::none) {
      atomic_add(&table.loads[member.body].force, share.force);
      atomic_add(&table.loads[member.body].torque, share.torque);
    }
  }
};

// Other constraints share the route, so not every atom on it owns a body.
struct PoseField {
  using Value = Pose;
  RigidBody* bodies;
  Owners owners;

  TESSERA_DEVICE Pose read(int host) const {
    const int body = owners.body_of(host);
    return body != Member::none ? bodies[body].pose : Pose{};
  }
  TESSERA_DEVICE void write(int remote, const Pose& pose) const {
    bodies[owners.body_of(remote)].pose = pose;
  }
};

struct LoadField {
  using Value = Wrench;
  Wrench* loads;
  Owners owners;

  TESSERA_DEVICE Wrench read(int remote) const {
    Wrench& stored = loads[owners.body_of(remote)];
    const Wrench share = stored;
    stored = {};
    return share;
  }
  TESSERA_DEVICE void write(int host, const Wrench& share) const {
    const int body = owners.body_of(host);
    if (body == Member::none) return;
    atomic_add(&loads[body].force, share.force);
    atomic_add(&loads[body].torque, share.torque);
  }
};

}  // namespace

BodyTable::BodyTable(System& system)
    : system_(system),
      memberships_(system, buffer_name, membership_width),
      members_(system.device, buffer_name),
      bodies_(system.device, buffer_name),
      spare_bodies_(system.device, buffer_name),
      loads_(system.device, buffer_name),
      body_of_owner_(system.device, buffer_name),
      scratch_(system.device, buffer_name),
      staging_(system.device) {}

Owners BodyTable::owners() const { return {system_.atoms.count(), count_, body_of_owner_.data()}; }

RigidBody* BodyTable::staging(int count) {
  staging_.reserve(count);
  return staging_.data();
}

void BodyTable::load(const Source& source) {
  sharing_ = source.sharing;
  int members = 0;
  memberships_.load(reader_of(source, members));
  count_ = 0;
  append_staged(source.stage_bodies(0));
  large_ = members / atoms_in_large_body >= count_;
  // The first step moves the atoms before it rebuilds. Several ranks may have no remote atoms yet.
  members_current_ = false;
  if (system_.ranks.several()) return;
  reserve();
  rebuild(system_.stream);
}

void BodyTable::follow(const Source& source) {
  int members = 0;
  if (!memberships_.follow(reader_of(source, members)) || !owned()) return;
  Stream& stream = system_.stream;
  spare_bodies_.reserve(count_);
  scratch_.upload(stream, {0});
  launch_threads(stream, count_,
                 KeepBodiesOfStayers{view(), system_.migration.renumbering(), scratch_.data(),
                                     spare_bodies_.data()});
  count_ = scratch_.download(stream, 1)[0];
  bodies_.swap(spare_bodies_);
  append_staged(source.stage_bodies(system_.migration.stayers()));
}

void BodyTable::append_staged(int count) {
  Stream& stream = system_.stream;
  bodies_.grow(stream, count_ + count);
  stream.copy_and_wait(bodies_.data() + count_, staging_.data(), count * sizeof(RigidBody));
  count_ += count;
  if (!owned()) return;
  body_of_owner_.reserve(system_.atoms.count());
  body_of_owner_.zero(stream, system_.atoms.count());
  for_each(stream, count_, NoteOwners{bodies_.data(), body_of_owner_.data()});
}

const RigidBody* BodyTable::fetch(const Buffer<RigidBody>& from, int count) {
  system_.stream.copy_and_wait(staging(count), from.data(), count * sizeof(RigidBody));
  return staging_.data();
}

const RigidBody* BodyTable::download_owned_by(const std::vector<int>& hosts) {
  if (hosts.empty()) return nullptr;
  const auto count = static_cast<int>(hosts.size());
  scratch_.upload(system_.stream, hosts);
  spare_bodies_.reserve(count);
  for_each(system_.stream, count,
           GatherBodies{bodies_.data(), owners(), scratch_.data(), spare_bodies_.data()});
  return fetch(spare_bodies_, count);
}

void BodyTable::reserve() {
  const AtomStore& atoms = system_.atoms;
  const int places = count_ + (owned() ? atoms.view().remotes : 0);
  members_.reserve(atoms.count());
  bodies_.grow(system_.stream, places);
  loads_.reserve(places);
  loads_.zero(system_.stream, places);
  if (owned()) system_.id_map.update(system_.stream, atoms);
}

void BodyTable::rebuild(Stream& stream) {
  const AtomStore& atoms = system_.atoms;
  system_.timer.time(stream, "topology", [&] {
    for_each(stream, atoms.count(),
             FindBodies{atoms.view(), memberships_.data(), owned(), system_.id_map.view(), owners(),
                        system_.halo.view().uses, members_.data(), system_.interrupt.data()});
  });
  members_current_ = true;
  poses_shared_ = false;
}

void BodyTable::wrap_centres(Stream& stream, const BoxMap* refit) {
  for_each(stream, count_, WrapCentres{bodies_.data(), system_.atoms.view().box, refit});
}

void BodyTable::share_poses(Stream& stream) {
  if (!members_current_) {
    reserve();
    rebuild(stream);
  }
  poses_shared_ = true;
  if (!owned()) return;
  travel(stream, system_.halo.constraint_route(), Route::Direction::to_remotes,
         PoseField{bodies_.data(), owners()});
}

void BodyTable::sum_loads(Stream& stream) {
  if (!poses_shared_) share_poses(stream);
  for_each_atom<SumLoads>(stream, system_, Spheres::of(system_.atoms), view(), large_);
  if (owned()) {
    travel(stream, system_.halo.constraint_route(), Route::Direction::to_owners,
           LoadField{loads_.data(), owners()});
  } else {
    system_.ranks.sum(stream, reinterpret_cast<double*>(loads_.data()), 6 * count_);
  }
}

}  // namespace tessera
