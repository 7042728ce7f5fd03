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

// As plain numbers, which the compiler converts several at a time.
template <class Real>
void copy_vectors(const Vec3<Real>* from, int begin, int end, Vec3d* to) {
  std::copy(reinterpret_cast<const Real*>(from + begin), reinterpret_cast<const Real*>(from + end),
            reinterpret_cast<double*>(to + begin));
}

}  // namespace

double** AtomLink::host_array(Field field) const {
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  return field == Field::position ? atom.x : (field == Field::velocity ? atom.v : atom.f);
}

void AtomLink::accept_host_builds() { host_builds_ = lmp_->neighbor->ncalls; }

void AtomLink::send_atoms() {
  const Stopwatch stopwatch(seconds_);
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  // The positions cross the bus while the properties are compared.
  stage(Field::position);
  PropertyChange change = properties_.follow(atom, PropertyChange::identities);
  if (reload_ || host_builds_ != lmp_->neighbor->ncalls) change = PropertyChange::identities;
  change = static_cast<PropertyChange>(system_.ranks.largest(static_cast<double>(change)));
  if (change == PropertyChange::identities) {
    system_.atoms.load(system_.stream, properties_.of_owned(), read_special_lists(*lmp_));
    if (system_.ranks.several())
      system_.halo.set_home({read_subdomain(*lmp_), read_bonded_reach(*lmp_)});
    accept_host_builds();
  } else if (change == PropertyChange::values) {
    system_.atoms.update_properties(system_.stream, properties_.of_owned());
  }
  reload_ = false;

  const Box box = read_box(*lmp_);
  if (!(box == system_.atoms.host_box())) system_.atoms.box().upload(system_.stream, box);
  send_rotors();
  system_.atoms.put_in_store_order(system_.stream, Field::position);
}

void AtomLink::send_properties() {
  const Stopwatch stopwatch(seconds_);
  const PropertyChange change = properties_.follow(*lmp_->atom, PropertyChange::values);
  if (system_.ranks.any(change != PropertyChange::none))
    system_.atoms.update_properties(system_.stream, properties_.of_owned());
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

void AtomLink::stage(Field field) {
  Stream& stream = system_.stream;
  AtomStore& atoms = system_.atoms;
  const int count = lmp_->atom->nlocal;
  stream.synchronize();
  atoms.reserve_staging(count);
  const int part = Pieces(count).count > 1 ? count : tuning::atoms_per_upload;
  for (int first = 0; first < count; first += part) {
    const int size = min(part, count - first);
    in_parallel(size, [&](int begin, int end) {
      copy_vectors(as_vectors(host_array(field)), first + begin, first + end,
                   atoms.staged<double>());
    });
    system_.timer.time(stream, "upload", [&] { atoms.copy_staged(stream, first, first + size); });
  }
}

void AtomLink::send(Field field) {
  stage(field);
  system_.atoms.put_in_store_order(system_.stream, field);
}

void AtomLink::send_images() {
  system_.stream.synchronize();
  const LAMMPS_NS::imageint* packed = properties_.images().data();
  Vec3i* images = system_.atoms.staged<int>();
  in_parallel(system_.atoms.count(), [&](int begin, int end) {
    std::transform(packed + begin, packed + end, images + begin, unpack_image);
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
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  for (const Leaver& leaver : leavers) properties_.remove(leaver.host);
  properties_.append(atom, first);
  const HostRotors rotors(*lmp_->atom);
  std::vector<Arrival> arrivals;
  for (int i = first; i < atom.nlocal; ++i) {
    arrivals.push_back({properties_of(atom, i),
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
  system_.timer.time(stream, "download", [&] {
    system_.atoms.put_in_host_order(stream, field);
    system_.atoms.copy_to_staging(stream, field, 0, system_.atoms.count());
  });
  stream.synchronize();
  with_real(system_.atoms.precision_of(field), [&](auto zero) {
    in_parallel(system_.atoms.count(), [&](int begin, int end) {
      copy_vectors(system_.atoms.staged<decltype(zero)>(), begin, end,
                   as_vectors(host_array(field)));
    });
  });
  if (field == Field::position) fetch_images();
}

void AtomLink::fetch_atoms() {
  for (const Field field : {Field::position, Field::velocity, Field::force}) fetch(field);
  fetch_rotors();
  restore_atom_map();
}

void AtomLink::take_forces(const Offload& offload, HostForces host_forces) {
  const Stopwatch stopwatch(seconds_);
  const AtomStore& atoms = system_.atoms;
  Vec3d* force = as_vectors(lmp_->atom->f);
  const auto take = [&](int begin, int end) {
    with_real(system_.precision, [&](auto zero) {
      const auto* staged = atoms.staged<decltype(zero)>();
      if (host_forces == HostForces::outdated) return copy_vectors(staged, begin, end, force);
      for (int atom = begin; atom < end; ++atom) force[atom] += staged[atom].template as<double>();
    });
    for (int atom = begin; atoms.has_rotors() && atom < end; ++atom) {
      as_vectors(lmp_->atom->torque)[atom] += atoms.rotor_staging().torque[atom];
    }
  };
  in_parallel(atoms.count(), take, [&](int piece) { offload.await_forces(piece); });
}

void AtomLink::fetch_images() {
  const Vec3i* wraps = system_.atoms.take_unreported_wraps(system_.stream);
  LAMMPS_NS::imageint* image = lmp_->atom->image;
  in_parallel(system_.atoms.count(), [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) {
      if (wraps[atom] == Vec3i{}) continue;
      image[atom] = pack_image(unpack_image(image[atom]) + wraps[atom]);
      properties_.images()[atom] = image[atom];
    }
  });
}

}  // namespace tessera
