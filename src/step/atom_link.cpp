#include "step/atom_link.h"

#include <algorithm>

#include "atom.h"
#include "domain.h"
#include "neighbor.h"
#include "step/host_atoms.h"
#include "step/in_parallel.h"

namespace tessera {
namespace {

void copy_vectors(const Vec3d* from, int count, Vec3d* to) {
  in_parallel(count, [&](int begin, int end) { std::copy(from + begin, from + end, to + begin); });
}

}  // namespace

double** AtomLink::host_array(Field field) const {
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  return field == Field::position ? atom.x : (field == Field::velocity ? atom.v : atom.f);
}

void AtomLink::accept_host_builds() { host_builds_ = lmp_->neighbor->ncalls; }

// The store follows molecules across the boundary from the positions as they were loaded, so an
// atom that the host has wrapped since is a new start.
bool AtomLink::images_changed() {
  const LAMMPS_NS::imageint* now = lmp_->atom->image;
  const LAMMPS_NS::imageint* end = now + lmp_->atom->nlocal;
  if (std::equal(now, end, images_.begin(), images_.end())) return false;
  images_.assign(now, end);
  return true;
}

bool AtomLink::find_changes() {
  const PropertyChange change = read_properties(*lmp_, properties_);
  values_changed_ |= change == PropertyChange::values;
  reload_ |= images_changed();
  reload_ |= change == PropertyChange::identities || host_builds_ != lmp_->neighbor->ncalls;
  return reload_;
}

void AtomLink::send_atoms() {
  if (reload_) {
    system_.atoms.load(system_.stream, properties_, read_special_lists(*lmp_));
    accept_host_builds();
  } else if (values_changed_) {
    system_.atoms.update_properties(system_.stream, properties_);
  }
  reload_ = values_changed_ = false;

  const Box box = read_box(*lmp_);
  if (!(box == system_.atoms.host_box())) system_.atoms.box().upload(system_.stream, box);
  send(Field::position);
}

void AtomLink::send(Field field) {
  system_.stream.synchronize();
  copy_vectors(as_vectors(host_array(field)), system_.atoms.count(), system_.atoms.staging());
  system_.timer.time(system_.stream, "upload",
                     [&] { system_.atoms.upload(system_.stream, field); });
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

void AtomLink::fetch_atoms() {
  Stream& stream = system_.stream;
  for (const Field field : {Field::position, Field::velocity, Field::force}) {
    system_.timer.time(stream, "download", [&] { system_.atoms.download(stream, field); });
    stream.synchronize();
    copy_vectors(system_.atoms.staging(), system_.atoms.count(), as_vectors(host_array(field)));
  }
  const Vec3i* wraps = system_.atoms.take_unreported_wraps(stream);
  LAMMPS_NS::imageint* image = lmp_->atom->image;
  in_parallel(system_.atoms.count(), [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) {
      if (wraps[atom] == Vec3i{}) continue;
      images_[atom] = image[atom] = pack_image(unpack_image(image[atom]) + wraps[atom]);
    }
  });
}

}  // namespace tessera
