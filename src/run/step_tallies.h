#pragma once

#include <vector>

#include "force.h"
#include "src/core/context.h"

namespace tessera {

inline constexpr int atom_virial_flags = LAMMPS_NS::VIRIAL_ATOM | LAMMPS_NS::VIRIAL_CENTROID;

// Puts the reported tallies of a resident step into LAMMPS's styles and fixes, as if they had
// computed them. Host code inside the step may want them before its end, and the CPU's styles add
// theirs to the same objects.
class StepTallies {
 public:
  enum class Detail { global, per_atom };

  StepTallies(const LAMMPS_NS::LAMMPS& lmp, Context& context) : lmp_(lmp), context_(context) {}

  void start_step(int eflag, int vflag);
  int eflag() const { return eflag_; }
  int vflag() const { return vflag_; }
  // Call before the CPU's styles compute, since some tally into the pair style.
  void clear_styles() { clear_styles(eflag_, vflag_); }
  // Per-atom tallies need LAMMPS's ghosts.
  void deliver(const std::vector<DeviceFix*>& fixes, Detail detail);
  // This fix keeps what it has been given, since the device's copy is lost.
  void keep(const DeviceFix* fix) { kept_.push_back(fix); }

 private:
  void clear_styles(int eflag, int vflag);
  void add_to_styles();

  const LAMMPS_NS::LAMMPS& lmp_;
  Context& context_;
  int eflag_ = 0;
  int vflag_ = 0;
  enum class Styles { untouched, cleared, complete } styles_ = Styles::untouched;
  int cleared_eflag_ = 0;
  int cleared_vflag_ = 0;
  std::vector<std::pair<TallyOwner*, Request>> requests_;
  std::vector<const DeviceFix*> kept_;
};

}  // namespace tessera
