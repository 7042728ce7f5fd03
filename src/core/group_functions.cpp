#include "src/core/group_functions.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "group.h"
#include "input.h"
#include "lib/observe/group_sums.h"
#include "lib/runtime/vector_at.h"
#include "library.h"
#include "src/core/access_table.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/charge_fix.h"
#include "src/core/context.h"
#include "src/core/fix_access_table.h"
#include "src/core/regions.h"
#include "src/lammps/inputs.h"
#include "src/lammps/lists.h"
#include "src/lammps/version.h"
#include "variable.h"

namespace tessera {
namespace {

using Function = GroupCall::Function;
using Kind = GroupSum::Kind;
using Vectors = Sampler::Vectors;

constexpr int bits_for_formulas = 64;

constexpr struct {
  const char* name;
  Function function;
  const char* components;
} signatures[] = {{"count", Function::count, ""},
                  {"mass", Function::mass, ""},
                  {"charge", Function::charge, ""},
                  {"ke", Function::ke, ""},
                  {"gyration", Function::gyration, ""},
                  {"xcm", Function::xcm, "x y z"},
                  {"vcm", Function::vcm, "x y z"},
                  {"fcm", Function::fcm, "x y z"},
                  {"angmom", Function::angmom, "x y z"},
                  {"torque", Function::torque, "x y z"},
                  {"omega", Function::omega, "x y z"},
                  {"inertia", Function::inertia, "xx yy zz xy yz xz"},
                  {"bound", Function::bound, "xmin ymin zmin xmax ymax zmax"}};

// The sums that a function takes, other than bounds.
std::vector<Kind> sums_for(Function function) {
  switch (function) {
    case Function::count:
    case Function::mass:
    case Function::charge:
      return {Kind::amounts};
    case Function::ke:
    case Function::vcm:
      return {Kind::motion};
    case Function::fcm:
      return {Kind::force};
    case Function::xcm:
      return {Kind::moment};
    case Function::gyration:
    case Function::inertia:
      return {Kind::moment, Kind::spread};
    case Function::angmom:
    case Function::torque:
      return {Kind::moment, Kind::turning};
    case Function::omega:
      return {Kind::moment, Kind::spread, Kind::turning};
    default:
      return {};
  }
}

Vec3d per_mass(const Vectors& sums) {
  return sums.second.x > 0 ? sums.first * (1 / sums.second.x) : Vec3d{};
}

// In the order of the components of inertia().
Vectors inertia_of(const Vectors& spread) {
  const auto [xx, yy, zz] = spread.first;
  return {{yy + zz, xx + zz, xx + yy}, -spread.second};
}

// Takes each sum of a set of calls once, and gives their values.
class Measurement {
 public:
  Measurement(const LAMMPS_NS::LAMMPS& lmp, Context& context,
              const std::vector<const GroupCall*>& calls)
      : lmp_(lmp), sampler_(context.sampling.sampler), ranks_(context.system.ranks) {
    take_sums(calls, Origin::fixed);
    take_sums(calls, Origin::centre_of_mass);
    take_bounds(calls);
  }

  double value_of(const GroupCall& call) const {
    const Vectors values = components_of(call);
    return (call.component < 3 ? values.first : values.second)[call.component % 3];
  }

 private:
  enum class Origin { fixed, centre_of_mass };
  // Each sum's place among the results. The bounds have no kind.
  using Key = std::tuple<int, const LAMMPS_NS::Region*, std::optional<Kind>>;

  GroupPart part_of(const GroupCall& call) const {
    return {lmp_.group->bitmask[call.group], read_shape(call.region)};
  }

  bool is_new(const GroupCall& call, std::optional<Kind> kind) {
    return places_.try_emplace({call.group, call.region, kind}, places_.size()).second;
  }
  const Vectors& result(const GroupCall& call, std::optional<Kind> kind) const {
    return results_[places_.at({call.group, call.region, kind})];
  }
  void keep(const std::vector<Vectors>& results) {
    results_.insert(results_.end(), results.begin(), results.end());
  }

  void take_sums(const std::vector<const GroupCall*>& calls, Origin origin) {
    const bool central = origin == Origin::centre_of_mass;
    std::vector<GroupSum> sums;
    for (const GroupCall* call : calls) {
      for (const Kind kind : sums_for(call->function)) {
        if (central != (kind == Kind::spread || kind == Kind::turning) || !is_new(*call, kind))
          continue;
        sums.push_back(
            {kind, part_of(*call), central ? per_mass(result(*call, Kind::moment)) : Vec3d{}});
      }
    }
    keep(sum_over_groups(sampler_, ranks_, sums));
  }

  void take_bounds(const std::vector<const GroupCall*>& calls) {
    std::vector<GroupPart> parts;
    for (const GroupCall* call : calls) {
      if (call->function == Function::bound && is_new(*call, std::nullopt))
        parts.push_back(part_of(*call));
    }
    keep(bounds_of_groups(sampler_, ranks_, parts));
  }

  Vec3d angular_velocity(const GroupCall& call) const {
    const auto [diagonal, mixed] = inertia_of(result(call, Kind::spread));
    double inertia[3][3] = {{diagonal.x, mixed.x, mixed.z},
                            {mixed.x, diagonal.y, mixed.y},
                            {mixed.z, mixed.y, diagonal.z}};
    double momentum[3];
    double omega[3];
    store_vector(result(call, Kind::turning).first, momentum);
    lmp_.group->omega(momentum, inertia, omega);
    return vector_at(omega);
  }

  Vectors components_of(const GroupCall& call) const {
    const auto scalar = [](double value) { return Vectors{{value, 0, 0}, {}}; };
    switch (call.function) {
      case Function::count:
        return scalar(result(call, Kind::amounts).first.x);
      case Function::mass:
        return scalar(result(call, Kind::amounts).first.y);
      case Function::charge:
        return scalar(result(call, Kind::amounts).first.z);
      case Function::ke:
        return scalar(result(call, Kind::motion).second.y * lmp_.force->mvv2e / 2);
      case Function::gyration: {
        const double mass = result(call, Kind::moment).second.x;
        const auto [xx, yy, zz] = result(call, Kind::spread).first;
        return scalar(mass > 0 ? std::sqrt((xx + yy + zz) / mass) : 0);
      }
      case Function::xcm:
        return {per_mass(result(call, Kind::moment)), {}};
      case Function::vcm:
        return {per_mass(result(call, Kind::motion)), {}};
      case Function::fcm:
        return result(call, Kind::force);
      case Function::angmom:
        return result(call, Kind::turning);
      case Function::torque:
        return {result(call, Kind::turning).second, {}};
      case Function::omega:
        return {angular_velocity(call), {}};
      case Function::inertia:
        return inertia_of(result(call, Kind::spread));
      default:
        // What the CPU gives for no atoms.
        const Vec3d big{1e20, 1e20, 1e20};
        const auto [lowest, highest] = result(call, std::nullopt);
        return {min(lowest, big), max(highest, -big)};
    }
  }

  const LAMMPS_NS::LAMMPS& lmp_;
  Sampler& sampler_;
  Communicator& ranks_;
  std::map<Key, std::size_t> places_;
  std::vector<Vectors> results_;
};

// LAMMPS's formulas have no words for what is not finite, and refuse subnormal numbers.
std::string as_formula(double value) {
  if (std::isnan(value)) return "(0*(1e300*1e300))";
  if (std::isinf(value)) return value > 0 ? "(1e300*1e300)" : "(-1e300*1e300)";
  return fmt::format("({})", std::isnormal(value) ? value : 0.0);
}

template <class Value>
std::string with_values(const GroupFormula& formula, Value value_of) {
  std::string text = formula.text;
  for (auto call = formula.calls.rbegin(); call != formula.calls.rend(); ++call)
    text.replace(call->begin, call->end - call->begin, as_formula(value_of(*call)));
  return text;
}

// A text that an enclosing scope or a callback has changed is left as it is.
void replace(char*& text, const std::string& from, const std::string& to) {
  if (text == from) delete[] std::exchange(text, LAMMPS_NS::utils::strdup(to));
}

template <class Visit>
void for_each_formula(LAMMPS_NS::LAMMPS* lmp, Visit visit) {
  const LAMMPS_NS::Variable& variables = *lmp->input->variable;
  for (int index = 0; index < lammps_id_count(lmp, "variable"); ++index) {
    const char* style = variable_style(variables, index);
    if (style == nullptr || !among(style, "equal vector atom")) continue;
    const std::string text = variable_definition(variables, index);
    visit(index, GroupFormula(*lmp, text, tokens_of_formula(text)));
  }
}

// Whether it leaves the atoms' number, groups, masses and charges alone.
bool keeps_properties(const LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Fix* fix) {
  if (among(fix->style, "adapt adapt/fep external") || dynamic_cast<ChargeFix*>(fix) != nullptr)
    return false;
  if (dynamic_cast<DeviceFix*>(fix) != nullptr || dynamic_cast<PackageFix*>(fix) != nullptr ||
      lmp.modify->get_fix_mask(fix) == 0 || declared_access(Reader::fix_at_end_of_step, fix->style))
    return true;
  const std::optional<FixAccess> declared = declared_fix_access(fix->style);
  return declared &&
         (declared->access.writes & FieldSet{field::groups, field::mass, field::charge}).empty();
}

bool is_steady(const LAMMPS_NS::LAMMPS& lmp, const GroupCall& call) {
  const bool has_amount = call.function == Function::count || call.function == Function::mass ||
                          (call.function == Function::charge && lmp.atom->q_flag != 0);
  return has_amount && call.region == nullptr && lmp.group->dynamic[call.group] == 0;
}

}  // namespace

std::optional<GroupCall> device_call(const LAMMPS_NS::LAMMPS& lmp, const FormulaToken& token) {
  const auto* signature = std::find_if(std::begin(signatures), std::end(signatures),
                                       [&](const auto& row) { return token.word == row.name; });
  if (signature == std::end(signatures)) return std::nullopt;
  const std::vector<std::string> components = LAMMPS_NS::utils::split_words(signature->components);
  const std::size_t required = components.empty() ? 1 : 2;
  if (token.names.size() != required && token.names.size() != required + 1) return std::nullopt;

  const int group = lmp.group->find(token.names[0]);
  if (group < 0) return std::nullopt;
  GroupCall call{signature->function, 0, group, nullptr, token.begin, token.end};
  if (!components.empty()) {
    const auto component = std::find(components.begin(), components.end(), token.names[1]);
    if (component == components.end()) return std::nullopt;
    call.component = static_cast<int>(component - components.begin());
  }
  if (token.names.size() > required) {
    call.region = lmp.domain->get_region_by_id(token.names.back());
    if (call.region == nullptr || !region_obstacle(call.region).empty()) return std::nullopt;
  }
  // Under `fix deform remap v`, later versions of LAMMPS unwrap the velocities too.
  const bool turns = call.function == Function::angmom || call.function == Function::omega;
  if (turns && lmp.domain->deform_vremap != 0) return std::nullopt;
  return call;
}

GroupFormula::GroupFormula(const LAMMPS_NS::LAMMPS& lmp, std::string text,
                           const std::vector<FormulaToken>& tokens)
    : text(std::move(text)) {
  for (const FormulaToken& token : tokens) {
    if (const std::optional<GroupCall> call = device_call(lmp, token)) calls.push_back(*call);
  }
}

std::vector<std::string> with_group_values(const LAMMPS_NS::LAMMPS& lmp,
                                           const std::vector<GroupFormula>& formulas) {
  std::vector<std::string> texts;
  std::vector<const GroupCall*> calls;
  for (const GroupFormula& formula : formulas) {
    texts.push_back(formula.text);
    for (const GroupCall& call : formula.calls) calls.push_back(&call);
  }
  const std::shared_ptr<Context> context = calls.empty() ? nullptr : Context::find(lmp);
  if (!context || !context->atoms.device_leads()) return texts;
  const Measurement measurement(lmp, *context, calls);
  for (std::size_t k = 0; k < texts.size(); ++k)
    texts[k] =
        with_values(formulas[k], [&](const GroupCall& call) { return measurement.value_of(call); });
  return texts;
}

std::uint64_t bit_of_variable(int index) { return std::uint64_t{1} << index % bits_for_formulas; }

// From the other end, so that they seldom meet the variables'.
std::uint64_t bit_of_print(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix& print) {
  return bit_of_variable(bits_for_formulas - 1 -
                         lmp.modify->find_fix(print.id) % bits_for_formulas);
}

void GroupFunctions::survey(LAMMPS_NS::LAMMPS* lmp) {
  lmp_ = lmp;
  formulas_.clear();
  const auto add = [&](Formula formula) {
    if (!formula.parsed.calls.empty()) formulas_.push_back(std::move(formula));
  };
  for_each_formula(lmp, [&](int index, const GroupFormula& formula) {
    add({formula, bit_of_variable(index), index, nullptr});
  });
  for (LAMMPS_NS::Fix* fix : all_fixes(lmp->modify)) {
    if (!among(fix->style, "print")) continue;
    const std::string text = line_of_print(*fix, 0);
    if (const auto tokens = tokens_of_text(text))
      add({{*lmp, text, *tokens}, bit_of_print(*lmp, *fix), -1, fix});
  }
}

void GroupFunctions::rewrite(const Formula& formula, const std::string& from,
                             const std::string& to) const {
  replace(formula.print != nullptr ? line_of_print(*formula.print, to.size())
                                   : formula_of(*lmp_->input->variable, formula.variable),
          from, to);
}

GroupFunctions::Scope::Scope(const GroupFunctions& functions, const Access& access)
    : functions_(functions) {
  if (access.formulas == 0) return;
  std::vector<GroupFormula> due;
  for (const Formula& formula : functions.formulas_) {
    if ((formula.bit & access.formulas) == 0) continue;
    formulas_.push_back(&formula);
    due.push_back(formula.parsed);
  }
  texts_ = with_group_values(*functions.lmp_, due);
  for (std::size_t k = 0; k < texts_.size(); ++k)
    functions.rewrite(*formulas_[k], formulas_[k]->parsed.text, texts_[k]);
}

GroupFunctions::Scope::~Scope() {
  for (std::size_t k = 0; k < texts_.size(); ++k)
    functions_.rewrite(*formulas_[k], texts_[k], formulas_[k]->parsed.text);
}

SteadyGroupFunctions::SteadyGroupFunctions(LAMMPS_NS::LAMMPS* lmp)
    : variables_(*lmp->input->variable) {
  const auto fixes = all_fixes(lmp->modify);
  const auto keeps = [&](LAMMPS_NS::Fix* fix) { return keeps_properties(*lmp, fix); };
  if (drops_atoms(*lmp) || !std::all_of(fixes.begin(), fixes.end(), keeps)) return;
  for_each_formula(lmp, [&](int index, GroupFormula formula) {
    const auto varies = [&](const GroupCall& call) { return !is_steady(*lmp, call); };
    formula.calls.erase(std::remove_if(formula.calls.begin(), formula.calls.end(), varies),
                        formula.calls.end());
    if (formula.calls.empty()) return;
    const auto value_of = [&](const GroupCall& call) {
      return variables_.compute_equal(formula.text.substr(call.begin, call.end - call.begin));
    };
    changes_.push_back({index, formula.text, with_values(formula, value_of)});
  });
  for (const auto& [index, before, after] : changes_)
    replace(formula_of(variables_, index), before, after);
}

SteadyGroupFunctions::~SteadyGroupFunctions() {
  for (const auto& [index, before, after] : changes_)
    replace(formula_of(variables_, index), after, before);
}

}  // namespace tessera
