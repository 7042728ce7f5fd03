#include "src/lammps/atom_quantity.h"

#include <algorithm>
#include <tuple>
#include <typeinfo>

#include "arg_info.h"
#include "compute_centroid_stress_atom.h"
#include "compute_displace_atom.h"
#include "compute_ke_atom.h"
#include "compute_pe_atom.h"
#include "compute_property_atom.h"
#include "compute_stress_atom.h"
#include "force.h"
#include "src/lammps/centroid_stress.h"
#include "src/lammps/lists.h"

namespace tessera {

using LAMMPS_NS::ArgInfo, LAMMPS_NS::ComputeCentroidStressAtom, LAMMPS_NS::ComputePEAtom,
    LAMMPS_NS::ComputeStressAtom;

namespace {

using Kind = AtomValue::Kind;

// The flags come in the order of the bits of tally_of.
template <class Compute>
unsigned sources_of(const Compute& compute) {
  unsigned sources = 0;
  unsigned bit = 1;
  for (const int flag :
       {compute.pairflag, compute.bondflag, compute.angleflag, compute.dihedralflag,
        compute.improperflag, compute.kspaceflag, compute.fixflag}) {
    if (flag != 0) sources |= bit;
    bit *= 2;
  }
  return sources;
}

template <class Stress>
std::optional<AtomQuantity> stress_of(const LAMMPS_NS::Force& force, Stress& stress, int column) {
  const bool kinetic = stress.keflag != 0;
  if (kinetic && stress.biasflag != 0) return std::nullopt;
  return AtomQuantity{{Kind::stress, column - 1, stress.groupbit,
                       kinetic ? -force.nktv2p * force.mvv2e : 0, -force.nktv2p},
                      sources_of(stress),
                      &stress};
}

std::optional<AtomQuantity> property_of(const LAMMPS_NS::ComputePropertyAtom& compute, int column) {
  using Cpu = LAMMPS_NS::ComputePropertyAtom;
  const std::tuple<Cpu::FnPtrPack, Kind, int> properties[] = {
      {&Cpu::pack_id, Kind::id, 0},
      {&Cpu::pack_type, Kind::type, 0},
      {&Cpu::pack_molecule, Kind::molecule, 0},
      {&Cpu::pack_q, Kind::charge, 0},
      {&Cpu::pack_mass, Kind::mass, 0},
      {&Cpu::pack_x, Kind::position, 0},
      {&Cpu::pack_y, Kind::position, 1},
      {&Cpu::pack_z, Kind::position, 2},
      {&Cpu::pack_xu, Kind::unwrapped, 0},
      {&Cpu::pack_yu, Kind::unwrapped, 1},
      {&Cpu::pack_zu, Kind::unwrapped, 2},
      {&Cpu::pack_xu_triclinic, Kind::unwrapped, 0},
      {&Cpu::pack_yu_triclinic, Kind::unwrapped, 1},
      {&Cpu::pack_zu_triclinic, Kind::unwrapped, 2},
      {&Cpu::pack_vx, Kind::velocity, 0},
      {&Cpu::pack_vy, Kind::velocity, 1},
      {&Cpu::pack_vz, Kind::velocity, 2},
      {&Cpu::pack_fx, Kind::force, 0},
      {&Cpu::pack_fy, Kind::force, 1},
      {&Cpu::pack_fz, Kind::force, 2}};
  for (const auto& [pack, kind, axis] : properties) {
    if (compute.pack_choice[std::max(column - 1, 0)] == pack)
      return AtomQuantity{{kind, axis, compute.groupbit}};
  }
  return std::nullopt;
}

}  // namespace

const LAMMPS_NS::FixStoreAtom* fixed_origins(const LAMMPS_NS::Compute& compute) {
  const auto* displace = dynamic_cast<const LAMMPS_NS::ComputeDisplaceAtom*>(&compute);
  return displace != nullptr && displace->refreshflag == 0 ? displace->fix : nullptr;
}

std::optional<AtomQuantity> quantity_of(const LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Compute& compute,
                                        int column) {
  const LAMMPS_NS::Force& force = *lmp.force;
  if (auto* rows = dynamic_cast<DeviceAtomValues*>(&compute)) {
    if (!rows->has_device_form()) return std::nullopt;
    AtomQuantity quantity{{Kind::in_rows, std::max(column - 1, 0)}};
    quantity.value.row_length = std::max(compute.size_peratom_cols, 1);
    quantity.rows = rows;
    if (compute.pressatomflag != 0) quantity.compute = &compute;
    return quantity;
  }
  if (typeid(compute) == typeid(LAMMPS_NS::ComputeKEAtom))
    return AtomQuantity{{Kind::kinetic, 0, compute.groupbit, force.mvv2e / 2}};
  if (typeid(compute) == typeid(LAMMPS_NS::ComputePropertyAtom))
    return property_of(static_cast<LAMMPS_NS::ComputePropertyAtom&>(compute), column);
  if (typeid(compute) == typeid(ComputePEAtom)) {
    return AtomQuantity{{Kind::energy, 0, compute.groupbit},
                        sources_of(static_cast<ComputePEAtom&>(compute)),
                        &compute};
  }
  if (typeid(compute) != typeid(ComputeStressAtom)) return std::nullopt;
  return stress_of(force, static_cast<ComputeStressAtom&>(compute), column);
}

std::optional<AtomQuantity> as_plain_stress(const LAMMPS_NS::LAMMPS& lmp,
                                            const LAMMPS_NS::Compute& centroid_stress) {
  auto& compute = const_cast<LAMMPS_NS::Compute&>(centroid_stress);
  return stress_of(*lmp.force, static_cast<ComputeCentroidStressAtom&>(compute), 1);
}

bool any_compute(const LAMMPS_NS::LAMMPS& lmp, int reads) {
  const auto computes = all_computes(lmp.modify);
  return std::any_of(computes.begin(), computes.end(), [&](const LAMMPS_NS::Compute* compute) {
    return (compute->pressatomflag & reads) != 0;
  });
}

bool centroid_stress_counts_fixes(const LAMMPS_NS::LAMMPS& lmp) {
  const auto computes = all_computes(lmp.modify);
  return std::any_of(computes.begin(), computes.end(), [](const LAMMPS_NS::Compute* compute) {
    const auto* stress = dynamic_cast<const ComputeCentroidStressAtom*>(compute);
    return stress != nullptr && stress->fixflag != 0;
  });
}

std::optional<AtomQuantity> quantity_of(const LAMMPS_NS::LAMMPS& lmp, int kind, int index,
                                        LAMMPS_NS::Compute* compute) {
  switch (kind) {
    case ArgInfo::X:
      return AtomQuantity{{Kind::position, index}};
    case ArgInfo::V:
      return AtomQuantity{{Kind::velocity, index}};
    case ArgInfo::F:
      return AtomQuantity{{Kind::force, index}};
    case ArgInfo::DENSITY_NUMBER:
      return AtomQuantity{{Kind::one}};
    case ArgInfo::DENSITY_MASS:
    case ArgInfo::MASS:
      return AtomQuantity{{Kind::mass}};
    case ArgInfo::TEMPERATURE:
      return AtomQuantity{{Kind::kinetic, 0, ~0, 1}};
    case ArgInfo::COMPUTE:
      return quantity_of(lmp, *compute, index);
    default:
      return std::nullopt;
  }
}

}  // namespace tessera
