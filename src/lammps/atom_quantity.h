#pragma once

#include <optional>
#include <string>

#include "arg_info.h"
#include "compute.h"
#include "lib/observe/atom_value.h"

namespace LAMMPS_NS {
class FixStoreAtom;
}

namespace tessera {

// Whose per-atom tallies a compute adds up.
namespace tally_of {
inline constexpr unsigned pair = 1, bond = 2, angle = 4, dihedral = 8, improper = 16, kspace = 32,
                          fix = 64;
}

// A per-atom compute that can store its values on the device.
class DeviceAtomValues {
 public:
  // With the options that it was given.
  virtual bool has_device_form() const { return true; }
  // Returns a row for each owned atom, in host order. All ranks call it.
  virtual const double* evaluate_on_device() = 0;

 protected:
  ~DeviceAtomValues() = default;
};

// A per-atom input of a reduction that the device can work out.
struct AtomQuantity {
  AtomValue value;  // without its tallies
  unsigned sources = 0;
  LAMMPS_NS::Compute* compute = nullptr;  // whose output it stands for, if that needs tallies
  // The atom-style variable that it stands for. Whether that has a device form is yet to be seen.
  std::string variable = {};
  DeviceAtomValues* rows = nullptr;  // what gives the values, if they are `in_rows`
};

// Each of these is empty if only the host can give the value. Columns count from 1.
std::optional<AtomQuantity> quantity_of(const LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Compute& compute,
                                        int column);
// `kind` is one of LAMMPS's ArgInfo; `compute` is read only if that names one.
std::optional<AtomQuantity> quantity_of(const LAMMPS_NS::LAMMPS& lmp, int kind, int index,
                                        LAMMPS_NS::Compute* compute);

// Of a compute displace/atom that never refreshes them; null for any other.
const LAMMPS_NS::FixStoreAtom* fixed_origins(const LAMMPS_NS::Compute& compute);

using AtomQuantities = std::vector<AtomQuantity>;

// For the `values` of compute reduce and of fix ave/chunk.
template <class Inputs>
std::optional<AtomQuantities> quantities_of(const LAMMPS_NS::LAMMPS& lmp, const Inputs& inputs) {
  AtomQuantities quantities;
  for (const auto& input : inputs) {
    const auto quantity = input.which == LAMMPS_NS::ArgInfo::VARIABLE
                              ? AtomQuantity{{AtomValue::Kind::stored}, 0, nullptr, input.id}
                              : quantity_of(lmp, input.which, input.argindex, input.val.c);
    if (!quantity) return std::nullopt;
    quantities.push_back(*quantity);
  }
  return quantities;
}

}  // namespace tessera
