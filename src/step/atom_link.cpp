#include "step/atom_link.h"

#include <algorithm>

#include "atom.h"
#include "atom_vec.h"
#include "domain.h"
#include "neighbor.h"
#include "step/host_atoms.h"
#include "step/host_migration.h"
#include "step/host_rotors.h"
#include "step/in_parallel.h"
#include "step/offload.h"

namespace tessera {
namespace {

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

void copy_vectors(const Vec3d* from, int count, Vec3d* to) {
  in_parallel(count, [&](int begin, int end) { std::copy(from + begin, from + end, to + begin); });
}

}  // namespace

double** AtomLink::host_array(Field field) const {
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  return field == Field::position ? atom.x : (field == Field::velocity ? atom.v : atom.f);
}

void AtomLink::accept_host_builds() { host_builds_ = lmp_->neighbor->ncalls; }

// An atom that the host has wrapped is far from where the lists have it.
bool AtomLink::images_changed() {
  const LAMMPS_NS::imageint* now = lmp_->atom->image;
  const LAMMPS_NS::imageint* end = now + lmp_->atom->nlocal;
  if (std::equal(now, end, images_.begin(), images_.end())) return false;
  images_.assign(now, end);
  return true;
}

void AtomLink::send_atoms() {
  const Stopwatch stopwatch(seconds_);
  PropertyChange change = read_properties(*lmp_, properties_);
  if (images_changed() || reload_ || host_builds_ != lmp_->neighbor->ncalls) {
    change = PropertyChange::identities;
  }
  change = static_cast<PropertyChange>(system_.ranks.largest(static_cast<double>(change)));
  if (change == PropertyChange::identities) {
    system_.atoms.load(system_.stream, properties_, read_special_lists(*lmp_));
    if (system_.ranks.several())
      system_.halo.set_home({read_subdomain(*lmp_), read_bonded_reach(*lmp_)});
    accept_host_builds();
  } else if (change == PropertyChange::values) {
    system_.atoms.update_properties(system_.stream, properties_);
  }
  reload_ = false;

  const Box box = read_box(*lmp_);
  if (!(box == system_.atoms.host_box())) system_.atoms.box().upload(system_.stream, box);
  send_rotors();
  send(Field::position);
}

void AtomLink::send_properties() {
  const Stopwatch stopwatch(seconds_);
  if (system_.ranks.any(read_properties(*lmp_, properties_) != PropertyChange::none))
    system_.atoms.update_properties(system_.stream, properties_);
}

void AtomLink::send_rotors() {
  const HostRotors host(*lmp_->atom);
  system_.atoms.keep_rotors(host.exist());
  if (!host.exist()) return;
  system_.stream.synchronize();
  const Rotors rotors = system_.atoms.rotor_staging();
  in_parallel(system_.atoms.count(), [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) rotors.set(atom, host.read(atom));
  });
  system_.atoms.upload_rotors(system_.stream);
}

void AtomLink::fetch_rotors() {
  if (!system_.atoms.has_rotors()) return;
  system_.atoms.download_rotors(system_.stream);
  system_.stream.synchronize();
  const HostRotors host(*lmp_->atom);
  const Rotors rotors = system_.atoms.rotor_staging();
  in_parallel(system_.atoms.count(), [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) host.write(atom, rotors.get(atom));
  });
}

void AtomLink::send(Field field) {
  system_.stream.synchronize();
  copy_vectors(as_vectors(host_array(field)), system_.atoms.count(), system_.atoms.staging());
  system_.timer.time(system_.stream, "upload",
                     [&] { system_.atoms.upload(system_.stream, field); });
}

void AtomLink::send_images() {
  system_.stream.synchronize();
  auto* images = reinterpret_cast<Vec3i*>(system_.atoms.staging());
  in_parallel(system_.atoms.count(), [&](int begin, int end) {
    std::transform(images_.begin() + begin, images_.begin() + end, images + begin, unpack_image);
  });
  system_.atoms.upload_images(system_.stream);
}

// Arrivals take the ghosts' places in LAMMPS's arrays.
void AtomLink::drop_host_ghosts() {
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  if (atom.map_style != LAMMPS_NS::Atom::MAP_NONE && !std::exchange(map_cleared_, true)) {
    atom.map_clear();
  }
  atom.nghost = 0;
  atom.avec->clear_bonus();
}

void AtomLink::restore_atom_map() {
  if (std::exchange(map_cleared_, false)) lmp_->atom->map_set();
}

void AtomLink::migrate(const std::vector<Leaver>& leavers) {
  drop_host_ghosts();
  const int first = carry_to_owners(*lmp_, system_.ranks, leavers);
  for (const Leaver& leaver : leavers) {
    properties_[leaver.host] = properties_.back();
    properties_.pop_back();
    images_[leaver.host] = images_.back();
    images_.pop_back();
  }
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  const HostRotors rotors(*lmp_->atom);
  std::vector<Arrival> arrivals;
  for (int i = first; i < atom.nlocal; ++i) {
    properties_.push_back(properties_of(atom, i));
    images_.push_back(atom.image[i]);
    arrivals.push_back({properties_.back(),
                        {as_vectors(atom.x)[i], as_vectors(atom.v)[i], as_vectors(atom.f)[i],
                         unpack_image(atom.image[i]), rotors.exist() ? rotors.read(i) : Rotor{}}});
  }
  system_.migration.apply(system_.stream, leavers, arrivals, read_special_lists(*lmp_, first));
}

void AtomLink::fetch_box() {
  const Box& box = system_.atoms.host_box();
  const Box old = read_box(*lmp_);
  if (box == old) return;
  LAMMPS_NS::Domain& domain = *lmp_->domain;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = box.cell.diagonal()[axis];
    if (box.lo[axis] == old.lo[axis] && length == old.cell.diagonal()[axis]) continue;
    domain.boxlo[axis] = box.lo[axis];
    domain.boxhi[axis] = box.lo[axis] + length;
  }
  domain.xy = box.cell.xy;
  domain.xz = box.cell.xz;
  domain.yz = box.cell.yz;
  domain.set_global_box();
  domain.set_local_box();
}

void AtomLink::fetch(Field field) {
  const Stopwatch stopwatch(seconds_);
  Stream& stream = system_.stream;
  system_.timer.time(stream, "download", [&] { system_.atoms.download(stream, field); });
  stream.synchronize();
  copy_vectors(system_.atoms.staging(), system_.atoms.count(), as_vectors(host_array(field)));
  if (field == Field::position) fetch_images();
}

void AtomLink::fetch_atoms() {
  for (const Field field : {Field::position, Field::velocity, Field::force}) fetch(field);
  fetch_rotors();
  restore_atom_map();
}

void AtomLink::add_forces(const Offload& offload) {
  const Stopwatch stopwatch(seconds_);
  const Vec3d* added = system_.atoms.staging();
  Vec3d* force = as_vectors(lmp_->atom->f);
  const auto add = [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) force[atom] += added[atom];
    for (int atom = begin; system_.atoms.has_rotors() && atom < end; ++atom) {
      as_vectors(lmp_->atom->torque)[atom] += system_.atoms.rotor_staging().torque[atom];
    }
  };
  in_parallel(system_.atoms.count(), add, [&](int piece) { offload.await_forces(piece); });
}

void AtomLink::fetch_images() {
  const Vec3i* wraps = system_.atoms.take_unreported_wraps(system_.stream);
  LAMMPS_NS::imageint* image = lmp_->atom->image;
  in_parallel(system_.atoms.count(), [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) {
      if (wraps[atom] == Vec3i{}) continue;
      images_[atom] = image[atom] = pack_image(unpack_image(image[atom]) + wraps[atom]);
    }
  });
}

}  // namespace tessera
