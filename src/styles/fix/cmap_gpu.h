#pragma once

#include <memory>

#include "fix_cmap.h"
#include "lib/bonded/torsion_map_term.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {

// Queues no kernel, but has the energy of the cross terms copied to the host with each report.
class CmapReport final : public StepAction {
 public:
  using StepAction::StepAction;

  void configure(Copy report) { report_ = report; }
  std::vector<Copy> reports() const override { return {report_}; }

 private:
  Copy report_{};
};

// Fix cmap. In a resident step its cross terms are a force style of their own, so that they run
// beside the pair kernel and their forces on remote atoms travel with the others.
class CmapGPU final : public FixOnDevice<LAMMPS_NS::FixCMAP, CmapReport> {
 public:
  CmapGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments);
  ~CmapGPU() override;

  void init() override;

  std::string obstacle() const override;
  StepAction& send_state() override;
  void fetch_state() override;
  // The cross terms fill this fix's tallies.
  Request start_tallies(int /*eflag*/, int /*vflag*/) override { return {}; }

 private:
  class CrossTerms;

  std::vector<TorsionMapTerm::Map> read_maps() const;
  HostTopology read_groups(int first_atom) const;

  std::unique_ptr<CrossTerms> cross_terms_;
};

}  // namespace tessera
