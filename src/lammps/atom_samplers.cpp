#include "src/lammps/atom_samplers.h"

#include <algorithm>
#include <array>

#include "arg_info.h"
#include "fix_ave_atom.h"
#include "fix_store_state.h"
#include "modify.h"
#include "src/lammps/version.h"
#include "update.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

using Kind = AtomValue::Kind;
using Packer = void (FixStoreState::*)(int);

std::optional<AtomQuantity> quantity_of_keyword(Packer packer) {
  using Fix = FixStoreState;
  const std::pair<Kind, std::array<Packer, 3>> vectors[] = {
      {Kind::position, {&Fix::pack_x, &Fix::pack_y, &Fix::pack_z}},
      {Kind::unwrapped, {&Fix::pack_xu, &Fix::pack_yu, &Fix::pack_zu}},
      {Kind::unwrapped,
       {&Fix::pack_xu_triclinic, &Fix::pack_yu_triclinic, &Fix::pack_zu_triclinic}},
      {Kind::velocity, {&Fix::pack_vx, &Fix::pack_vy, &Fix::pack_vz}},
      {Kind::force, {&Fix::pack_fx, &Fix::pack_fy, &Fix::pack_fz}}};
  for (const auto& [kind, packers] : vectors) {
    for (int axis = 0; axis < 3; ++axis) {
      if (packers[axis] == packer) return AtomQuantity{{kind, axis}};
    }
  }
  const std::pair<Kind, Packer> numbers[] = {{Kind::id, &Fix::pack_id},
                                             {Kind::type, &Fix::pack_type},
                                             {Kind::molecule, &Fix::pack_molecule},
                                             {Kind::charge, &Fix::pack_q},
                                             {Kind::mass, &Fix::pack_mass}};
  for (const auto& [kind, known] : numbers) {
    if (known == packer) return AtomQuantity{{kind}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<AtomQuantities> sampled_by(const FixAveAtom& fix) {
  return quantities_of(*fix.lmp, fix.values);
}

std::optional<AtomQuantities> sampled_by(const FixStoreState& fix) {
  // With no interval, its computes need not exist any more.
  if (fix.nevery == 0) return AtomQuantities{};
  if (fix.comflag != 0 || stores_selectively(fix)) return std::nullopt;
  AtomQuantities quantities;
  for (const auto& value : fix.values) {
    if (value.which == ArgInfo::KEYWORD) {
      const std::optional<AtomQuantity> keyword = quantity_of_keyword(value.pack_choice);
      if (!keyword) return std::nullopt;
      quantities.push_back(*keyword);
    } else {
      const auto input = quantities_of(*fix.lmp, std::vector{value});
      if (!input) return std::nullopt;
      quantities.push_back(input->front());
    }
  }
  return quantities;
}

SamplePlace count_sample(FixAveAtom& fix) {
  const SamplePlace place{fix.irepeat, fix.nrepeat};
  fix.nvalid_last = fix.nvalid;
  fix.irepeat = (fix.irepeat + 1) % fix.nrepeat;
  fix.nvalid +=
      fix.irepeat > 0 ? fix.nevery : fix.peratom_freq - bigint{fix.nrepeat - 1} * fix.nevery;
  fix.modify->addstep_compute(fix.nvalid);
  return place;
}

SamplePlace count_sample(FixStoreState& /*fix*/) { return {0, 1}; }

bool stores_computed_values(const FixStoreState& fix) {
  return std::any_of(fix.values.begin(), fix.values.end(), [](const auto& value) {
    return value.which == ArgInfo::COMPUTE || value.which == ArgInfo::VARIABLE;
  });
}

}  // namespace tessera
