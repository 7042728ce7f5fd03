#include "src/core/atoms/vector_transfers.h"

#include <algorithm>
#include <atomic>

#include "src/core/atoms/host_fields.h"

namespace tessera {
namespace {

// As plain numbers, which the compiler converts several at a time.
template <class Real>
void copy_vectors(const Vec3<Real>* from, int begin, int end, Vec3d* to) {
  std::copy(reinterpret_cast<const Real*>(from + begin), reinterpret_cast<const Real*>(from + end),
            reinterpret_cast<double*>(to + begin));
}

template <class Real>
void take_vectors(const Vec3<Real>* from, int begin, int end, HostForces held, Vec3d* to) {
  if (held == HostForces::outdated) return copy_vectors(from, begin, end, to);
  for (int atom = begin; atom < end; ++atom) to[atom] += from[atom].template as<double>();
}

}  // namespace

Vec3d* VectorTransfers::area_of(const FieldInfo& vectors) {
  if (vectors.number == field::position.number) return system_.atoms.staged<double>();
  PinnedBuffer<Vec3d>& values = areas_.at(vectors.number).values;
  values.reserve(lmp_->atom->nlocal);
  return values.data();
}

bool VectorTransfers::is_as_downloaded(const FieldInfo& vectors) {
  if (!downloaded_.has(vectors) || downloaded_count_ != lmp_->atom->nlocal) return false;
  const Vec3d* values = HostFields(*lmp_->atom).vectors(vectors);
  const Vec3d* area = area_of(vectors);
  std::atomic<bool> same = true;
  threads_.for_each_piece(downloaded_count_, [&](int begin, int end) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(values + begin);
    const auto* old_bytes = reinterpret_cast<const unsigned char*>(area + begin);
    if (!std::equal(bytes, bytes + (end - begin) * sizeof(Vec3d), old_bytes)) same = false;
  });
  return same;
}

void VectorTransfers::stage(const FieldInfo& vectors) {
  Stream& stream = system_.stream;
  AtomStore& atoms = system_.atoms;
  const int count = lmp_->atom->nlocal;
  const Vec3d* values = HostFields(*lmp_->atom).vectors(vectors);
  downloaded_ = downloaded_ - FieldSet{vectors};
  // They come first, and may be of more atoms than there is room for.
  if (vectors.number == field::position.number) {
    stream.synchronize();
    atoms.reserve_staging(count);
  } else {
    last_copy_of(vectors).synchronize();
  }
  Vec3d* area = area_of(vectors);
  const int part = threads_.threads_for(count) > 1 ? count : tuning::atoms_per_upload;
  for (int first = 0; first < count; first += part) {
    const int size = min(part, count - first);
    threads_.for_each_piece(
        size, [&](int begin, int end) { copy_vectors(values, first + begin, first + end, area); });
    system_.timer.time(stream, "upload", [&] {
      stream.copy(atoms.scratch() + first, area + first, size * sizeof(Vec3d));
    });
  }
  stream.record(last_copy_of(vectors));
}

void VectorTransfers::send_images(const LAMMPS_NS::imageint* images) {
  system_.stream.synchronize();
  downloaded_ = downloaded_ - FieldSet{field::position};
  Vec3i* area = system_.atoms.staged<int>();
  threads_.for_each_piece(system_.atoms.count(), [&](int begin, int end) {
    std::transform(images + begin, images + end, area + begin, unpack_image);
  });
  system_.atoms.upload_images(system_.stream);
  system_.stream.record(last_copy_of(field::position));
}

void VectorTransfers::fetch(FieldSet fields, HostForces host_forces) {
  Stream& stream = system_.stream;
  AtomStore& atoms = system_.atoms;
  const auto queue = [&](const FieldInfo& vectors) {
    if (!fields.has(vectors)) return;
    const bool floats = atoms.precision_of(vectors) == Precision::mixed;
    system_.timer.time(stream, "download", [&] {
      atoms.put_in_host_order(stream, vectors);
      stream.copy(area_of(vectors), atoms.scratch(),
                  atoms.count() * (floats ? sizeof(Vec3f) : sizeof(Vec3d)));
    });
    stream.record(last_copy_of(vectors));
  };
  const auto take = [&](const FieldInfo& vectors, HostForces held) {
    if (!fields.has(vectors)) return;
    last_copy_of(vectors).synchronize();
    Vec3d* values = HostFields(*lmp_->atom).vectors(vectors);
    with_real(atoms.precision_of(vectors), [&](auto zero) {
      const auto* area = reinterpret_cast<const Vec3<decltype(zero)>*>(area_of(vectors));
      threads_.for_each_piece(
          atoms.count(), [&](int begin, int end) { take_vectors(area, begin, end, held, values); });
    });
  };
  queue(field::position);
  queue(field::velocity);
  queue(field::force);
  take(field::position, HostForces::outdated);
  take(field::velocity, HostForces::outdated);
  take(field::force, host_forces);
  downloaded_ = downloaded_ | (fields - FieldSet{field::force});
  downloaded_count_ = atoms.count();
}

void VectorTransfers::take_staged_forces(int begin, int end, HostForces host_forces) const {
  with_real(system_.precision, [&](auto zero) {
    take_vectors(system_.atoms.staged<decltype(zero)>(), begin, end, host_forces,
                 as_vectors(lmp_->atom->f));
  });
}

}  // namespace tessera
