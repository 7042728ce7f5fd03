// A rule says what a fix does to one atom; doc/adding-a-fix.md shows how to write one. Its action
// does the rest: the group, the region, the interval, changing arguments and the sums.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <type_traits>

#include "atoms/carried_values.h"
#include "integrate/shape.h"
#include "integrate/step_action.h"
#include "integrate/step_values.h"
#include "integrate/vector_at.h"

namespace tessera {

// Where in a step a rule acts, by the name of LAMMPS's hook.
enum class Turn { initial_integrate, post_integrate, post_force, end_of_step };

// A collective rule needs sums over its atoms before it can act on one. It makes them a Solution.
template <class Rule, class = void>
inline constexpr bool is_collective = false;
template <class Rule>
inline constexpr bool is_collective<Rule, std::void_t<typename Rule::Solution>> = true;

// `axes` is 1 for each component to replace, and 0 for the others.
TESSERA_HOST_DEVICE Vec3d replace_along(Vec3d axes, Vec3d old, Vec3d value) {
  return {axes.x != 0 ? value.x : old.x, axes.y != 0 ? value.y : old.y,
          axes.z != 0 ? value.z : old.z};
}

// The atoms and the steps that a rule is for.
struct RuleScope {
  int groups;
  Shape region;
  int every;
  bool tallies_virial;
  bool always_sums;  // otherwise only the steps that report have their sums
};

// What the actions of all rules have in common.
class BasicRuleAction : public StepAction {
 public:
  static constexpr int sums_per_account = sizeof(Sums<double>) / sizeof(double);
  using Totals = std::array<double, sums_per_account>;

  // These are this rank's, of a rule that is not collective. A step that does not act reports those
  // that it was given. Blocks.
  void upload_sums(const Totals& sums);
  Totals reported_sums() const;

  // Numbers for the rule to look up. Blocks.
  void upload_table(const std::vector<double>& values) { table_.upload(system_.stream, values); }
  // One vector for each atom.
  CarriedValues& carried() { return carried_; }
  // It does not act on this step; one at a time.
  void skip(std::optional<std::int64_t> step) { skipped_ = step; }

  int prepare(std::int64_t step, bool report) override;
  bool acts_only_after_forces() const override { return turn_ == Turn::post_force; }
  Request answerable(Request request) const override {
    if (!scope_.tallies_virial) return {};
    return {request.virial, false, request.atom_virial};
  }
  std::vector<Copy> reports() const override { return {sums_.to_host()}; }

  void initial_integrate(Stream& stream) override { take(Turn::initial_integrate, stream, {}); }
  void post_integrate(Stream& stream) override { take(Turn::post_integrate, stream, {}); }
  void compute(Stream& stream, const Outputs& outputs) override {
    take(Turn::post_force, stream, outputs);
  }
  void end_of_step(Stream& stream) override { take(Turn::end_of_step, stream, {}); }

 protected:
  BasicRuleAction(System& system, Turn turn, std::size_t rule_bytes);

  void upload_rule(const RuleScope& scope, const void* rule);
  void store_rule(std::int64_t step, const void* rule);
  // The rule is in device memory.
  virtual void apply(Stream& stream, const void* rule, const Outputs& outputs) = 0;

  RuleScope scope_{};
  bool wants_sums_ = false;
  Mirrored<Account> sums_;
  Buffer<double> table_;
  CarriedValues carried_;

 private:
  void take(Turn turn, Stream& stream, const Outputs& outputs);

  Turn turn_;
  std::size_t rule_bytes_;
  bool acts_ = false;
  std::optional<std::int64_t> skipped_;
  Buffer<std::byte> fixed_rule_;
  // Most variables never change, so a step fetches its rule only once one has.
  std::vector<std::byte> first_rule_;
  bool varies_ = false;
  std::unique_ptr<StepValues> step_rules_;
};

// The sums and the solution of a collective rule.
template <class Rule, bool = is_collective<Rule>>
struct Collective {
  explicit Collective(System& /*system*/) {}
};

template <class Rule>
struct Collective<Rule, true> {
  explicit Collective(System& system)
      : accounts(system.device, "fix state", RankSums::capacity),
        solution(system.device, "fix state"),
        rank_sums(system) {
    solution.upload(system.stream, {});
  }

  Buffer<Account> accounts;  // zero between uses
  Mirrored<typename Rule::Solution> solution;
  RankSums rank_sums;
};

// Instantiated in rules.cu.
template <class Rule>
class RuleAction final : public BasicRuleAction {
  static_assert(std::is_trivially_copyable_v<Rule>);
  static_assert(Rule::sum_count <=
                sums_per_account * (is_collective<Rule> ? RankSums::capacity : 1));

 public:
  explicit RuleAction(System& system)
      : BasicRuleAction(system, Rule::turn, sizeof(Rule)), collective_(system) {}

  // Blocks.
  void configure(const RuleScope& scope, const Rule& rule) {
    if constexpr (is_collective<Rule>)
      collective_.accounts.zero(system_.stream, RankSums::capacity);
    upload_rule(scope, &rule);
  }
  // A rule that may change needs this for every step, before that is queued.
  void set_rule(std::int64_t step, const Rule& rule) { store_rule(step, &rule); }

  const Collective<Rule>& collective() const { return collective_; }
  std::vector<Copy> reports() const override {
    if constexpr (is_collective<Rule>) return {collective_.solution.to_host()};
    return BasicRuleAction::reports();
  }

 private:
  void apply(Stream& stream, const void* rule, const Outputs& outputs) override;

  Collective<Rule> collective_;
};

}  // namespace tessera
