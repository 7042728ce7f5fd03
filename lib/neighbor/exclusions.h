#pragma once

#include <cstdint>
#include <vector>

#include "lib/atoms/atom_store.h"

namespace tessera {

// An exclusion by group or molecule, from `neigh_modify exclude` or `include`.
struct GroupRule {
  enum class Kind { between_groups, same_molecule, different_molecules, outside_group };
  Kind kind;
  int group;  // a group's bit
  int other_group;

  bool operator==(const GroupRule& b) const {
    return kind == b.kind && group == b.group && other_group == b.other_group;
  }

  TESSERA_HOST_DEVICE bool excludes(const AtomProperties& a, const AtomProperties& b) const {
    const bool both_in_group = (a.groups & b.groups & group) != 0;
    switch (kind) {
      case Kind::between_groups:
        return ((a.groups & group) != 0 && (b.groups & other_group) != 0) ||
               ((b.groups & group) != 0 && (a.groups & other_group) != 0);
      case Kind::same_molecule:
        return both_in_group && a.molecule == b.molecule;
      case Kind::different_molecules:
        return both_in_group && a.molecule != b.molecule;
      default:
        return !both_in_group;
    }
  }
};

struct ExclusionRules {
  int types = 0;
  std::vector<std::uint8_t> type_pairs;  // types x types, non-zero to exclude; empty for none
  std::vector<GroupRule> groups;
  // Non-zero for each type whose pairs are left to LargePairs; empty for none.
  std::vector<std::uint8_t> large_types = {};

  bool operator==(const ExclusionRules& b) const {
    return types == b.types && type_pairs == b.type_pairs && groups == b.groups &&
           large_types == b.large_types;
  }
};

// The device's copy of the rules for pairs that a list leaves out whatever their distance. A pair
// term owns one, and passes it to its list builder.
class Exclusions {
 public:
  struct View {
    int types;
    const std::uint8_t* type_pairs;
    const GroupRule* group_rules;
    int group_rule_count;
    const std::uint8_t* large_types;

    TESSERA_HOST_DEVICE bool is_large(int type) const {
      return large_types != nullptr && large_types[type] != 0;
    }
    // For a builder that tells large atoms apart by itself.
    View of_any_size() const { return {types, type_pairs, group_rules, group_rule_count, nullptr}; }

    TESSERA_HOST_DEVICE bool any() const {
      return type_pairs != nullptr || group_rule_count > 0 || large_types != nullptr;
    }

    TESSERA_HOST_DEVICE bool excludes(const AtomProperties& a, const AtomProperties& b) const {
      if (is_large(a.type) || is_large(b.type)) return true;
      if (type_pairs != nullptr && type_pairs[a.type * types + b.type] != 0) return true;
      for (int rule = 0; rule < group_rule_count; ++rule) {
        if (group_rules[rule].excludes(a, b)) return true;
      }
      return false;
    }
  };

  explicit Exclusions(Device& device)
      : type_pairs_(device, "exclusion rules"),
        group_rules_(device, "exclusion rules"),
        large_types_(device, "exclusion rules") {}

  const ExclusionRules& rules() const { return rules_; }
  void set(Stream& stream, const ExclusionRules& rules) {
    type_pairs_.upload(stream, rules.type_pairs);
    group_rules_.upload(stream, rules.groups);
    large_types_.upload(stream, rules.large_types);
    rules_ = rules;
  }

  View view() const {
    return {rules_.types, rules_.type_pairs.empty() ? nullptr : type_pairs_.data(),
            group_rules_.data(), static_cast<int>(rules_.groups.size()),
            rules_.large_types.empty() ? nullptr : large_types_.data()};
  }

 private:
  ExclusionRules rules_;
  Buffer<std::uint8_t> type_pairs_;
  Buffer<GroupRule> group_rules_;
  Buffer<std::uint8_t> large_types_;
};

}  // namespace tessera
