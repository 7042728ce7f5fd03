#include "integrate/rule_action.h"

#include <algorithm>
#include <cstring>

namespace tessera {

BasicRuleAction::BasicRuleAction(System& system, Turn turn, std::size_t rule_bytes)
    : StepAction(system),
      sums_(system.device, "fix state"),
      table_(system.device, "fix state"),
      carried_(system, "per-atom values of fixes", 3),
      turn_(turn),
      rule_bytes_(rule_bytes),
      fixed_rule_(system.device, "fix state") {}

void BasicRuleAction::upload_sums(const Totals& sums) {
  Account account{};
  std::memcpy(account.copy, sums.data(), sizeof(sums));
  sums_.upload(system_.stream, account);
}

BasicRuleAction::Totals BasicRuleAction::reported_sums() const {
  const Sums<double> total = sums_.host().total();
  Totals sums;
  std::memcpy(sums.data(), &total, sizeof(sums));
  return sums;
}

void BasicRuleAction::upload_rule(const RuleScope& scope, const void* rule) {
  scope_ = scope;
  fixed_rule_.upload(system_.stream, static_cast<const std::byte*>(rule), rule_bytes_);
}

void BasicRuleAction::store_rule(std::int64_t step, const void* rule) {
  const auto* bytes = static_cast<const std::byte*>(rule);
  if (!step_rules_) {
    system_.device.activate();
    step_rules_ = std::make_unique<StepValues>(
        system_, static_cast<int>(divide_up(rule_bytes_, sizeof(double))));
    first_rule_.assign(bytes, bytes + rule_bytes_);
  }
  varies_ = varies_ || !std::equal(first_rule_.begin(), first_rule_.end(), bytes);
  std::memcpy(step_rules_->row(step), rule, rule_bytes_);
}

int BasicRuleAction::prepare(std::int64_t step, bool report) {
  acts_ = scope_.groups != 0 && step % scope_.every == 0 && step != skipped_;
  // With an interval, the steps that follow report these sums too.
  wants_sums_ = report || scope_.always_sums || scope_.every > 1;
  return acts_ ? (varies_ ? 2 : 1) : 0;
}

void BasicRuleAction::take(Turn turn, Stream& stream, const Outputs& outputs) {
  if (turn != turn_ || !acts_) return;
  if (varies_) {
    step_rules_->fetch(stream);
    apply(stream, step_rules_->current(), outputs);
  } else {
    apply(stream, fixed_rule_.data(), outputs);
  }
}

}  // namespace tessera
