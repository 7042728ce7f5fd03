// Fixes that set, add to or flatten the forces on a group.
#pragma once

#include "integrate/step_action.h"

namespace tessera {

// What a fix saw before it changed the forces.
struct ForceSummary {
  double potential_energy;
  Vec3d total;
};

class SummarizingAction : public StepAction {
 public:
  explicit SummarizingAction(System& system)
      : StepAction(system), summary_(system.device, "fix state") {}

  ForceSummary reported() const {
    const Sums<double> sums = summary_.host().total();
    return {sums.energy, {sums.virial.xx, sums.virial.yy, sums.virial.zz}};
  }
  std::vector<Copy> reports() const override { return {summary_.to_host()}; }

 protected:
  // A step that does not act must report this again. Blocks.
  void upload_summary(const ForceSummary& last) {
    const Vec3d f = last.total;
    summary_.upload(system_.stream, {{{last.potential_energy, 0, {f.x, f.y, f.z, 0, 0, 0}}}});
  }

  Mirrored<Account> summary_;
};

class SetForce final : public SummarizingAction {
 public:
  struct Settings {
    int group;
    Vec3i axes;  // non-zero to set
    Vec3d value;
  };

  using SummarizingAction::SummarizingAction;

  void configure(const Settings& settings, const ForceSummary& last) {
    settings_ = settings;
    upload_summary(last);
  }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  Settings settings_{};
};

class AddForce final : public SummarizingAction {
 public:
  struct Settings {
    int group;
    int every;
    bool tallies_virial;
    Vec3d value;
  };

  using SummarizingAction::SummarizingAction;

  void configure(const Settings& settings, const ForceSummary& last) {
    settings_ = settings;
    upload_summary(last);
  }
  Request answerable(Request request) const override {
    if (!settings_.tallies_virial) return {};
    return {request.virial, false, request.atom_virial};
  }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  Settings settings_{};
};

class EnforcePlane final : public StepAction {
 public:
  using StepAction::StepAction;

  void configure(int group) { group_ = group; }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  int group_ = 0;
};

}  // namespace tessera
