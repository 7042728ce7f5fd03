// The part of AtomOwner that follows reactions and Monte Carlo moves.
#include <algorithm>

#include "src/core/atoms/atom_owner.h"
#include "src/core/atoms/host_fields.h"

namespace tessera {

void AtomOwner::read_properties(AtomSelection selection, const AtomRecords& records) {
  double largest_charge = 0;
  for (int entry = 0; entry < selection.count; ++entry) {
    const AtomProperties& atom = properties_.of_owned()[selection[entry]];
    const auto set = [&](const auto& field, auto value) {
      if (records.fields.has(field)) records.set(field, entry, value);
    };
    set(field::id, atom.id);
    set(field::type, atom.type);
    set(field::groups, atom.groups);
    set(field::molecule, atom.molecule);
    set(field::charge, atom.charge);
    set(field::mass, atom.mass);
    largest_charge = max(largest_charge, std::fabs(atom.charge));
  }
  system_.atoms.note_edit(largest_charge);
}

void AtomOwner::add_atoms(int first) {
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  AtomStore& store = system_.atoms;
  const AtomSelection added{atom.nlocal - first, nullptr, first};
  system_.migration.choose_leavers(system_.stream, {});
  properties_.append(atom, first);

  AtomRecords records = store.records(store.kept(field::migrated), 0);
  std::vector<std::uint32_t> words(std::size_t{1} * added.count * records.words_each);
  records.words = words.data();
  read_properties(added, records);
  const HostFields host(atom);
  for (int entry = 0; entry < added.count; ++entry) {
    for (const auto* vector : {&field::position, &field::velocity})
      records.set(*vector, entry, host.vectors(*vector)[added[entry]]);
    records.set(field::image, entry, unpack_image(atom.image[added[entry]]));
    host.read_particle(added[entry], records, entry);
  }
  const SpecialLists specials = read_special_lists(*lmp_, added);
  system_.migration.apply(system_.stream, words, specials);
  if (system_.ranks.any(!store.suits_specials(specials)))
    store.set_specials(system_.stream, read_special_lists(*lmp_));
  store.recount();
}

void AtomOwner::remove_atoms(const std::vector<int>& atoms) {
  std::vector<int> falling = atoms;
  std::sort(falling.begin(), falling.end(), std::greater<>());
  for (const int atom : falling) properties_.remove(atom);
  system_.migration.choose_leavers(system_.stream, falling);
  system_.migration.apply(system_.stream, {}, {});
  system_.atoms.recount();
}

void AtomOwner::send_positions(const std::vector<int>& atoms) {
  send_selected({field::position}, select(atoms));
}

void AtomOwner::send_types(const std::vector<int>& atoms) {
  const AtomSelection selection = select(atoms);
  for (const int atom : atoms) properties_.follow_type(*lmp_->atom, atom);
  const AtomRecords records =
      system_.atoms.records({field::type, field::charge, field::mass}, selection.count);
  read_properties(selection, records);
  system_.atoms.unpack(system_.stream, records.fields, selection, records.words);
}

bool AtomOwner::send_specials(const std::vector<int>& atoms) {
  const AtomSelection selection = select(atoms);
  AtomStore& store = system_.atoms;
  if (store.revise_specials(system_.stream, selection, read_special_lists(*lmp_, selection)))
    return false;
  store.set_specials(system_.stream, read_special_lists(*lmp_));
  return true;
}

}  // namespace tessera
