#include "src/core/atoms/atom_owner.h"

#include <algorithm>

#include "atom.h"
#include "atom_vec.h"
#include "comm.h"
#include "domain.h"
#include "lib/runtime/error.h"
#include "neighbor.h"
#include "src/core/atoms/host_forces.h"
#include "src/core/atoms/host_lists.h"
#include "src/core/charge_fix.h"
#include "src/core/device_fix.h"
#include "src/lammps/groups.h"

namespace tessera {
namespace {

// An evaluation of the forces that needs no velocities needs none of these either.
constexpr FieldSet rates_of_rotation{field::angular_velocity, field::angular_momentum,
                                     field::torque};

// Adds its lifetime to a total.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds) : seconds_(seconds) { seconds_ -= MPI_Wtime(); }
  ~Stopwatch() { seconds_ += MPI_Wtime(); }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

 private:
  double& seconds_;
};

}  // namespace

AtomOwner::Handle AtomOwner::open(const Access& access) {
  fetch(access.reads & stale_on_host_);
  const bool moves_ghosts = access.ghosts && std::exchange(ghosts_stale_, false);
  const bool makes_ghosts =
      moves_ghosts && (std::exchange(ghosts_outdated_, false) || !ghosts_last_);
  // LAMMPS's fixes have hooks in the making of its lists.
  if (access.whole_atoms || makes_ghosts) {
    fetch(stale_on_host_);
    restore_map();
    fetch_fix_states();
    device_leads_ = false;
  }
  if (moves_ghosts) {
    makes_ghosts ? refresh_host_lists(lmp_, threads_) : lmp_->comm->forward_comm();
    for (ChargeFix* fix : charge_fixes(*lmp_)) fix->send_to_ghosts();
  }
  if (access.ghosts && std::exchange(ghost_groups_stale_, false)) forward_groups(*lmp_);
  ++open_handles_;
  open_for_writing_ += access.writes.empty() ? 0 : 1;
  return {this, [writes = access.writes](AtomOwner* owner) {
            --owner->open_handles_;
            owner->open_for_writing_ -= writes.empty() ? 0 : 1;
            owner->stale_on_device_ = owner->stale_on_device_ | writes;
          }};
}

void AtomOwner::restore_map() {
  if (std::exchange(map_cleared_, false)) lmp_->atom->map_set();
}

void AtomOwner::fetch_fix_states() {
  if (!device_leads_) return;
  for (DeviceFix* fix : device_fixes(*lmp_)) fix->fetch_atom_state();
}

AtomOwner::Handle AtomOwner::open_for_rebuild() {
  for (DeviceFix* fix : device_fixes(*lmp_)) fix->before_host_rebuild();
  device_leads_ = ghosts_stale_ = ghost_groups_stale_ = false;
  host_builds_ = -1;
  Handle handle = open(Access::everything());
  ghosts_outdated_ = false;
  return handle;
}

void AtomOwner::step_queued() {
  stale_on_host_ = FieldSet::all();
  stale_on_device_ = {};
  transfers_.forget_downloads();
  device_leads_ = ghosts_stale_ = true;
  if (on_host_stale && open_handles_ == 0) on_host_stale();
}

void AtomOwner::start_over() {
  stale_on_host_ = {};
  stale_on_device_ = FieldSet::all();
  transfers_.forget_downloads();
  ghosts_outdated_ = device_leads_ = groups_stale_ = false;
  host_builds_ = -1;
}

void AtomOwner::accept_host_builds() { host_builds_ = lmp_->neighbor->ncalls; }

void AtomOwner::send_written(FieldSet fields) {
  fields = fields & stale_on_device_;
  if (fields.has(field::position)) {
    system_.atoms.keep(system_.stream, {field::velocity});
    send_atoms();
  } else {
    if (!(fields & FieldSet{field::groups, field::charge, field::mass, field::radius}).empty())
      send_properties();
    if (!(fields & particle_fields).empty()) send_particles(fields - FieldSet{field::radius});
  }
  send(fields & FieldSet{field::velocity, field::force});
  if (fields.has(field::position)) send_images();
  stale_on_device_ = stale_on_device_ - fields;
}

void AtomOwner::send(FieldSet fields) {
  if (!(fields & stale_on_host_).empty())
    throw Error("the host's atoms are stale, so some code has not declared its access");
  AtomStore& atoms = system_.atoms;
  if (fields.has(field::position)) {
    fields.has(field::velocity) ? atoms.keep(system_.stream, {field::velocity})
                                : atoms.drop({field::velocity});
    send_atoms();
  }
  for (const FieldInfo& vectors : std::initializer_list<FieldInfo>{field::velocity, field::force}) {
    if (!fields.has(vectors) || transfers_.is_as_downloaded(vectors)) continue;
    transfers_.stage(vectors);
    atoms.put_in_store_order(system_.stream, vectors);
  }
  if (fields.has(field::image)) send_images();
}

// A change of the image flags, like any other of the atoms' identities, loads the store anew.
void AtomOwner::send_images() {
  const int load = system_.atoms.loads();
  if (std::exchange(load_with_images_, load) != load)
    transfers_.send_images(properties_.images().data());
}

void AtomOwner::send_atoms() {
  const Stopwatch stopwatch(seconds_);
  // The positions cross the bus while the properties are compared.
  bool moved = !transfers_.is_as_downloaded(field::position);
  if (moved) transfers_.stage(field::position);
  PropertyChange change = properties_.follow(*lmp_->atom, PropertyChange::identities);
  if (host_builds_ != lmp_->neighbor->ncalls) change = PropertyChange::identities;
  change = static_cast<PropertyChange>(system_.ranks.largest(static_cast<double>(change)));
  if (change == PropertyChange::identities) {
    if (!std::exchange(moved, true)) transfers_.stage(field::position);
    transfers_.forget_downloads();
    // An ERROR may have ended an evaluation before anyone saw its interrupt.
    system_.stream.zero(system_.interrupt.data(), sizeof(Interrupt));
    system_.atoms.load(system_.stream, properties_.of_owned(), read_special_lists(*lmp_));
    if (system_.ranks.several())
      system_.halo.set_home({read_subdomain(*lmp_), read_bonded_reach(*lmp_)});
    accept_host_builds();
  } else if (change == PropertyChange::values) {
    system_.atoms.update_properties(system_.stream, properties_.of_owned());
  }

  const Box box = read_box(*lmp_);
  if (!(box == system_.atoms.host_box())) system_.atoms.box().upload(system_.stream, box);
  // Host code may have moved the atoms without having taken their spins.
  FieldSet particles = (particle_fields - stale_on_host_) | fixed_particle_fields;
  if (change == PropertyChange::none) particles = particles - FieldSet{field::radius};
  if (!system_.atoms.kept().has(field::velocity)) particles = particles - rates_of_rotation;
  send_particles(particles);
  if (moved) system_.atoms.put_in_store_order(system_.stream, field::position);
}

void AtomOwner::load_copy(AtomStore& copy) const {
  HostProperties properties(threads_);
  properties.follow(*lmp_->atom, PropertyChange::identities);
  copy.load(system_.stream, properties.of_owned(), read_special_lists(*lmp_));
  copy.box().upload(system_.stream, read_box(*lmp_));
  system_.stream.copy_and_wait(copy.data(field::position), as_vectors(lmp_->atom->x),
                               copy.count() * sizeof(Vec3d));
}

void AtomOwner::send_properties() {
  const Stopwatch stopwatch(seconds_);
  const PropertyChange change = properties_.follow(*lmp_->atom, PropertyChange::values);
  if (!system_.ranks.any(change != PropertyChange::none)) return;
  system_.atoms.update_properties(system_.stream, properties_.of_owned());
  send_particles({field::radius});
}

void AtomOwner::send_particles(FieldSet fields) {
  const HostFields host(*lmp_->atom);
  AtomStore& atoms = system_.atoms;
  FieldSet absent = particle_fields;
  for (const FieldInfo& field : host.of_particles()) {
    if (!atoms.kept().has(field)) atoms.keep(system_.stream, {field});
    absent = absent - FieldSet{field};
  }
  atoms.drop(absent);
  fields = (fields & particle_fields) - absent;
  if (fields.empty()) return;
  system_.stream.synchronize();
  const AtomRecords records = atoms.records(fields, atoms.count());
  threads_.for_each_piece(records.count, [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) host.read_particle(atom, records, atom);
  });
  atoms.unpack(system_.stream, fields, {records.count}, records.words);
}

void AtomOwner::remove_ghosts() {
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  if (atom.map_style != LAMMPS_NS::Atom::MAP_NONE && !std::exchange(map_cleared_, true))
    atom.map_clear();
  atom.nghost = 0;
  atom.avec->clear_bonus();
  ghosts_outdated_ = ghosts_stale_ = true;
}

void AtomOwner::drop_stale_ghosts() {
  if (!ghosts_stale_ || lmp_->atom->nghost == 0) return;
  remove_ghosts();
  restore_map();
}

void AtomOwner::migrate(const Leavers& leavers, BeyondFace fate) {
  // Arrivals take the ghosts' places in LAMMPS's arrays.
  remove_ghosts();
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  transfers_.forget_downloads();
  // LAMMPS's exchange leaves these behind.
  stale_on_host_ = stale_on_host_ | FieldSet{field::force} | summed_particle_fields;

  const int stayers = atom.nlocal - leavers.records.count;
  const std::vector<std::uint32_t> arrivals = carry_to_owners(*lmp_, system_.ranks, leavers, fate);
  for (const int host : leavers.hosts) properties_.remove(host);
  properties_.append(atom, stayers);
  system_.migration.apply(system_.stream, arrivals,
                          read_special_lists(*lmp_, atoms_from(*lmp_, stayers)));
  if (fate == BeyondFace::is_lost) system_.atoms.recount();
}

void AtomOwner::fetch_box() {
  const Box& box = system_.atoms.host_box();
  if (box == read_box(*lmp_)) return;
  LAMMPS_NS::Domain& domain = *lmp_->domain;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = box.cell.diagonal()[axis];
    domain.boxlo[axis] = box.lo[axis];
    // An upper face that has not moved is spared the round-off.
    if (domain.boxhi[axis] - box.lo[axis] != length) domain.boxhi[axis] = box.lo[axis] + length;
  }
  domain.xy = box.cell.xy;
  domain.xz = box.cell.xz;
  domain.yz = box.cell.yz;
  domain.set_global_box();
  domain.set_local_box();
}

void AtomOwner::fetch_groups() {
  if (!std::exchange(groups_stale_, false)) return;
  const Stopwatch stopwatch(seconds_);
  AtomStore& atoms = system_.atoms;
  const AtomRecords records = atoms.records({field::groups}, atoms.count());
  atoms.pack(system_.stream, records.fields, {records.count}, records.words);
  system_.stream.synchronize();
  int* mask = lmp_->atom->mask;
  threads_.for_each_piece(records.count, [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) {
      const int groups = records.get(field::groups, atom);
      if (std::exchange(mask[atom], groups) != groups) properties_.note_groups(atom, groups);
    }
  });
  ghost_groups_stale_ = true;
}

void AtomOwner::fetch(FieldSet fields) {
  if (fields.empty()) return;
  if (open_handles_ > 0) throw Error("a download would overwrite atoms that are still being read");
  const Stopwatch stopwatch(seconds_);
  transfers_.fetch(fields);
  AtomStore& atoms = system_.atoms;
  if (fields.has(field::position)) {
    for (const auto& [atom, wraps] : atoms.take_unreported_wraps(system_.stream))
      note_wraps(atom, wraps);
  }

  const AtomRecords records =
      atoms.records((fields & particle_fields) - fixed_particle_fields, atoms.count());
  if (!records.fields.empty()) {
    atoms.pack(system_.stream, records.fields, {records.count}, records.words);
    system_.stream.synchronize();
    const HostFields host(*lmp_->atom);
    threads_.for_each_piece(records.count, [&](int begin, int end) {
      for (int atom = begin; atom < end; ++atom) host.write(atom, records, atom);
    });
  }
  stale_on_host_ = stale_on_host_ - fields;
}

void AtomOwner::fetch_into(const AtomField<Vec3d>& field, double* values) {
  const AtomStore& atoms = system_.atoms;
  system_.stream.copy_and_wait(values, atoms.data(field), atoms.count() * sizeof(Vec3d));
}

void AtomOwner::send_from(const AtomField<Vec3d>& field, const double* values) {
  const AtomStore& atoms = system_.atoms;
  system_.stream.copy_and_wait(atoms.data(field), values, atoms.count() * sizeof(Vec3d));
}

void AtomOwner::clear_forces() {
  const FieldSet forces = FieldSet{field::force} | summed_particle_fields;
  clear_host_forces(*lmp_->atom, threads_);
  stale_on_host_ = stale_on_host_ - forces;
}

void AtomOwner::add_device_forces() {
  const Stopwatch stopwatch(seconds_);
  transfers_.fetch({field::force}, HostForces::partial_sums);
  AtomStore& atoms = system_.atoms;
  const AtomRecords results = atoms.records(evaluated_particle_fields, atoms.count());
  if (results.fields.empty()) return;
  atoms.pack(system_.stream, results.fields, {results.count}, results.words);
  system_.stream.synchronize();
  const HostFields host(*lmp_->atom);
  for (int atom = 0; atom < results.count; ++atom) host.take_evaluated(atom, results, atom);
}

void AtomOwner::take_forces(const Offload& offload, HostForces host_forces) {
  const Stopwatch stopwatch(seconds_);
  AtomStore& atoms = system_.atoms;
  stale_on_device_ = FieldSet::all();
  transfers_.forget_downloads();
  const AtomRecords results = atoms.records(evaluated_particle_fields, atoms.count());
  const HostFields host(*lmp_->atom);
  const auto take = [&](int begin, int end) {
    transfers_.take_staged_forces(begin, end, host_forces);
    for (int atom = begin; !results.fields.empty() && atom < end; ++atom)
      host.take_evaluated(atom, results, atom);
  };
  threads_.for_each_piece(atoms.count(), take, [&](int piece) { offload.await_forces(piece); });
}

void AtomOwner::note_wraps(int atom, Vec3i wraps) {
  LAMMPS_NS::imageint& image = lmp_->atom->image[atom];
  properties_.images()[atom] = image = pack_image(unpack_image(image) + wraps);
  ghosts_outdated_ = true;
}

}  // namespace tessera
