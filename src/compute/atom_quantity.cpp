#include "compute/atom_quantity.h"

#include <typeinfo>

#include "arg_info.h"
#include "compute_ke_atom.h"
#include "compute_pe_atom.h"
#include "compute_stress_atom.h"
#include "force.h"
#include "plugin/private_members.h"

namespace tessera {

using LAMMPS_NS::ComputePEAtom;
using LAMMPS_NS::ComputeStressAtom;

TESSERA_EXPOSE(EnergyOfPairs, ComputePEAtom::pairflag);
TESSERA_EXPOSE(EnergyOfBonds, ComputePEAtom::bondflag);
TESSERA_EXPOSE(EnergyOfAngles, ComputePEAtom::angleflag);
TESSERA_EXPOSE(EnergyOfDihedrals, ComputePEAtom::dihedralflag);
TESSERA_EXPOSE(EnergyOfImpropers, ComputePEAtom::improperflag);
TESSERA_EXPOSE(EnergyOfMesh, ComputePEAtom::kspaceflag);
TESSERA_EXPOSE(EnergyOfFixes, ComputePEAtom::fixflag);
TESSERA_EXPOSE(StressOfPairs, ComputeStressAtom::pairflag);
TESSERA_EXPOSE(StressOfBonds, ComputeStressAtom::bondflag);
TESSERA_EXPOSE(StressOfAngles, ComputeStressAtom::angleflag);
TESSERA_EXPOSE(StressOfDihedrals, ComputeStressAtom::dihedralflag);
TESSERA_EXPOSE(StressOfImpropers, ComputeStressAtom::improperflag);
TESSERA_EXPOSE(StressOfMesh, ComputeStressAtom::kspaceflag);
TESSERA_EXPOSE(StressOfFixes, ComputeStressAtom::fixflag);
TESSERA_EXPOSE(StressOfMotion, ComputeStressAtom::keflag);
TESSERA_EXPOSE(StressIsBiased, ComputeStressAtom::biasflag);

namespace {

using Kind = AtomValue::Kind;

// The flags come in the order of the bits of tally_of.
template <class... Flags, class Compute>
unsigned sources_of(const Compute& compute) {
  unsigned sources = 0;
  unsigned bit = 1;
  for (const int flag : {compute.*member(Flags{})...}) {
    if (flag != 0) sources |= bit;
    bit *= 2;
  }
  return sources;
}

}  // namespace

std::optional<AtomQuantity> quantity_of(const LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Compute& compute,
                                        int column) {
  const LAMMPS_NS::Force& force = *lmp.force;
  if (typeid(compute) == typeid(LAMMPS_NS::ComputeKEAtom)) {
    return AtomQuantity{{Kind::kinetic, 0, compute.groupbit, force.mvv2e / 2}};
  }
  if (typeid(compute) == typeid(ComputePEAtom)) {
    return AtomQuantity{{Kind::energy, 0, compute.groupbit},
                        sources_of<EnergyOfPairs, EnergyOfBonds, EnergyOfAngles, EnergyOfDihedrals,
                                   EnergyOfImpropers, EnergyOfMesh, EnergyOfFixes>(
                            static_cast<ComputePEAtom&>(compute)),
                        &compute};
  }
  if (typeid(compute) != typeid(ComputeStressAtom)) return std::nullopt;
  const auto& stress = static_cast<ComputeStressAtom&>(compute);
  const bool kinetic = stress.*member(StressOfMotion{}) != 0;
  if (kinetic && stress.*member(StressIsBiased{}) != 0) return std::nullopt;
  return AtomQuantity{{Kind::stress, column - 1, compute.groupbit,
                       kinetic ? -force.nktv2p * force.mvv2e : 0, -force.nktv2p},
                      sources_of<StressOfPairs, StressOfBonds, StressOfAngles, StressOfDihedrals,
                                 StressOfImpropers, StressOfMesh, StressOfFixes>(stress),
                      &compute};
}

std::optional<AtomQuantity> quantity_of(const LAMMPS_NS::LAMMPS& lmp, int kind, int index,
                                        LAMMPS_NS::Compute* compute) {
  using LAMMPS_NS::ArgInfo;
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
