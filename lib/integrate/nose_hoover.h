#pragma once

#include "integrate/nose_hoover_update.h"

namespace tessera {

class NoseHoover final : public StepAction {
 public:
  explicit NoseHoover(System& system);

  // Blocks.
  void upload(const NoseHooverState& state);
  const NoseHooverState& reported() const { return state_.host(); }

  void initial_integrate(Stream& stream) override;
  void before_rebuild(Stream& stream) override;
  void final_integrate(Stream& stream, Accounts accounts) override;
  bool needs_virial() const override { return settings_.barostat.enabled; }
  std::vector<Copy> reports() const override { return {state_.to_host()}; }

 private:
  void update_rotors(Stream& stream, bool scale, double kick, double turn);
  // Returns where the virial then is.
  Accounts total_over_ranks(Stream& stream, Accounts virial);

  NoseHooverState settings_{};  // as uploaded: a report may overwrite the mirror at any time
  Mirrored<NoseHooverState> state_;
  Buffer<NoseHooverMotion> motion_;
  // Inside the fix's group, and outside. On several ranks the total virial follows.
  Buffer<Account> kinetic_;
  RankSums rank_sums_;
};

}  // namespace tessera
