#pragma once

#include <array>
#include <functional>

#include "fix.h"
#include "src/core/context.h"
#include "src/core/fix_access_table.h"
#include "src/core/fix_hooks.h"

namespace tessera {

// "fix ID style", or "dynamic group name".
std::string command_of(const LAMMPS_NS::Fix& fix);
// The same, with what keeps it off the device if it has a /gpu form.
std::string described(const LAMMPS_NS::Fix& fix);

// A fix that runs on the host during a resident run, with what its row in the table says it needs.
class HostFix {
 public:
  HostFix(LAMMPS_NS::LAMMPS* lmp, LAMMPS_NS::Fix* fix);

  LAMMPS_NS::Fix& fix() const { return *fix_; }
  bool due(LAMMPS_NS::bigint step) const {
    return declared_.due == FixAccess::Due::always || step % std::max(fix_->nevery, 1) == 0;
  }
  bool changes_anything() const { return declared_.changes_anything(); }
  // What its caller must open, for all atoms.
  const Access& access() const { return access_; }
  // Calls one of its hooks, once it also has any few atoms that it needs.
  void call(Context& context, const std::function<void()>& hook);
  // What would avoid its cost, for the log.
  std::string cure() const;

 private:
  const std::vector<int>& touched_atoms(Context& context);

  LAMMPS_NS::LAMMPS* lmp_;
  LAMMPS_NS::Fix* fix_;
  FixAccess declared_;
  Access access_;
  std::vector<int> touched_;
  std::array<int, 3> touched_at_{-1};  // the store's loads, edits and migrations
};

}  // namespace tessera
