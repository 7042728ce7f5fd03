// The part of AtomOwner that moves a few atoms, as records.
#include "src/core/atoms/atom_owner.h"

#include <algorithm>

#include "src/core/atoms/host_fields.h"

namespace tessera {
namespace {

template <class Real>
constexpr AtomField<Vec4<Real>> stored_force{field::force.number, field::force.name,
                                             field::force.traits};

}  // namespace

AtomSelection AtomOwner::select(const std::vector<int>& atoms) {
  system_.stream.synchronize();
  lent_.reserve(atoms.size());
  std::copy(atoms.begin(), atoms.end(), lent_.data());
  return {static_cast<int>(atoms.size()), lent_.data()};
}

void AtomOwner::lend(const std::vector<int>& atoms, const Access& access,
                     const std::function<void()>& use) {
  AtomStore& store = system_.atoms;
  Stream& stream = system_.stream;
  const AtomSelection selection = select(atoms);
  const int count = selection.count;

  FieldSet fields = access.reads & stale_on_host_;
  if (fields.has(field::position)) fields = fields | FieldSet{field::unreported_wraps};
  const AtomRecords records = store.records(fields, count);
  store.pack(stream, fields, selection, records.words);
  stream.synchronize();
  const HostFields host(*lmp_->atom);
  bool wrapped = false;
  for (int entry = 0; entry < count; ++entry) {
    host.write(atoms[entry], records, entry);
    with_real(system_.precision, [&](auto zero) {
      if (!fields.has(field::force)) return;
      host.vectors(field::force)[atoms[entry]] =
          records.get(stored_force<decltype(zero)>, entry).xyz.template as<double>();
    });
    const Vec3i wraps =
        fields.has(field::position) ? records.get(field::unreported_wraps, entry) : Vec3i{};
    if (wraps == Vec3i{}) continue;
    note_wraps(atoms[entry], wraps);
    wrapped = true;
  }
  if (wrapped) {
    send_selected({field::unreported_wraps}, selection);
    stream.synchronize();
  }

  stale_on_device_ = stale_on_device_ | (access.writes - stale_on_host_);
  use();
  send_selected(access.writes & stale_on_host_, selection);
}

// Any unreported wraps are set to zero.
void AtomOwner::send_selected(FieldSet fields, AtomSelection selection) {
  const AtomRecords records = system_.atoms.records(fields, selection.count);
  const HostFields host(*lmp_->atom);
  for (int entry = 0; entry < selection.count; ++entry) {
    const int atom = selection.list[entry];
    for (const auto* vector : {&field::position, &field::velocity}) {
      if (fields.has(*vector)) records.set(*vector, entry, host.vectors(*vector)[atom]);
    }
    with_real(system_.precision, [&](auto zero) {
      using Real = decltype(zero);
      if (!fields.has(field::force)) return;
      records.set(stored_force<Real>, entry, {host.vectors(field::force)[atom].as<Real>(), 0});
    });
    if (fields.has(field::unreported_wraps)) records.set(field::unreported_wraps, entry, {});
  }
  system_.atoms.unpack(system_.stream, fields, selection, records.words);
}

}  // namespace tessera
