// One thread enters one atom.

#include "atoms/directory.h"

#include "runtime/kernel.h"

namespace tessera {

namespace {

struct EnterAtoms {
  const AtomProperties* properties;
  Directory::View directory;

  TESSERA_DEVICE void operator()(int host) const {
    const int id = properties[host].id;
    for (std::uint32_t slot = id;; slot += Directory::View::stride(id)) {
      Directory::Entry& entry = directory.entries[slot & directory.mask];
      if (atomic_compare_exchange(&entry.id, 0, id) != 0) continue;
      entry.host = host;
      return;
    }
  }
};

}  // namespace

void Directory::update(Stream& stream, const AtomStore& atoms) {
  if (roster_ == atoms.roster()) return;
  const std::int64_t count = atoms.with_guests();
  const std::size_t slots = std::size_t{1} << bits_for(count + count / 2 + 1);
  entries_.reserve(slots);
  mask_ = static_cast<std::uint32_t>(slots - 1);
  entries_.zero(stream, slots);
  for_each(stream, atoms.with_guests(), EnterAtoms{atoms.view().properties, view()});
  roster_ = atoms.roster();
}

}  // namespace tessera
