#include "src/output/device_rows.h"

#include <algorithm>
#include <map>

#include "atom.h"
#include "domain.h"
#include "src/core/access_survey.h"
#include "src/core/errors.h"
#include "src/core/formula/compiled_variables.h"
#include "src/lammps/fix_quantity.h"

namespace tessera {
namespace {

using LAMMPS_NS::ArgInfo;
using Sampled = AtomValue::Kind;

// A dump has the CPU's random numbers, which the device cannot draw.
bool has_form_without_noise(const LAMMPS_NS::LAMMPS& lmp, const char* variable) {
  const auto compiled = CompiledVariables::compile(lmp, {variable});
  if (!compiled || !compiled->has_program()) return false;
  const auto instructions = compiled->program().instructions;
  return std::none_of(instructions.begin(), instructions.end(), [](const auto& instruction) {
    return instruction.opcode == Opcode::uniform_noise ||
           instruction.opcode == Opcode::normal_noise;
  });
}

std::optional<AtomQuantity> quantity_named(const LAMMPS_NS::LAMMPS& lmp, const std::string& word,
                                           int interval) {
  const ArgInfo input(word);
  const char* name = input.get_name();
  if (input.get_type() == ArgInfo::VARIABLE && has_form_without_noise(lmp, name))
    return AtomQuantity{{Sampled::stored}, 0, nullptr, name};
  if (input.get_type() == ArgInfo::COMPUTE)
    return quantity_of(lmp, *lmp.modify->get_compute_by_id(name), input.get_index1());
  if (input.get_type() != ArgInfo::FIX) return std::nullopt;
  LAMMPS_NS::Fix& fix = *lmp.modify->get_fix_by_id(name);
  // Between its outputs, a dump shows whatever the fix has in its array.
  const bool in_step = fix.peratom_freq == 1 || (interval > 0 && interval % fix.peratom_freq == 0);
  return in_step ? quantity_of(fix, input.get_index1()) : std::nullopt;
}

Triangular matrix_of(const double* voigt) {
  return {voigt[0], voigt[1], voigt[2], voigt[5], voigt[4], voigt[3]};
}

}  // namespace

bool DeviceRows::look_up_attribute(const std::string& word, RowValue& value) const {
  using Kind = RowValue::Kind;
  static const std::map<std::string, Sampled> scalars = {
      {"id", Sampled::id},          {"mol", Sampled::molecule}, {"type", Sampled::type},
      {"typelabel", Sampled::type}, {"element", Sampled::type}, {"mass", Sampled::mass},
      {"q", Sampled::charge}};
  // With a star for the axis.
  static const std::map<std::string, RowValue> vectors = {
      {"*", {Kind::sampled, 0, 0, {Sampled::position}}},
      {"v*", {Kind::sampled, 0, 0, {Sampled::velocity}}},
      {"f*", {Kind::sampled, 0, 0, {Sampled::force}}},
      {"*s", {Kind::scaled}},
      {"*u", {Kind::unwrapped}},
      {"*su", {Kind::scaled_unwrapped}},
      {"i*", {Kind::image}}};
  if (among(word, "proc procp1")) {
    value = {Kind::constant, 0, lmp_->comm->me + (word == "proc" ? 0.0 : 1.0)};
    return true;
  }
  if (const auto scalar = scalars.find(word); scalar != scalars.end()) {
    value.sampled = {scalar->second};
    // LAMMPS refuses a threshold on these only when it applies it.
    return (word != "mol" || lmp_->atom->molecule_flag != 0) &&
           (word != "q" || lmp_->atom->q_flag != 0);
  }
  const std::size_t letter = word.find_first_of("xyz");
  if (letter == std::string::npos) return false;
  const auto vector = vectors.find(std::string(word).replace(letter, 1, "*"));
  if (vector == vectors.end()) return false;
  value = vector->second;
  value.axis = value.sampled.component = word[letter] - 'x';
  return true;
}

bool DeviceRows::look_up(const std::string& word, int interval, RowValue& value) {
  if (look_up_attribute(word, value)) return true;
  const std::size_t index = std::find(words_.begin(), words_.end(), word) - words_.begin();
  if (index == words_.size()) {
    const std::optional<AtomQuantity> quantity = quantity_named(*lmp_, word, interval);
    if (!quantity) return false;
    words_.push_back(word);
    quantities_.push_back(*quantity);
  }
  uses_.emplace_back(&value, index);
  return true;
}

std::optional<Access> DeviceRows::plan(const RowRequest& request) {
  using Test = RowThreshold::Test;
  static const std::map<std::string, Test> tests = {
      {"<", Test::less},   {"<=", Test::at_most}, {">", Test::greater},   {">=", Test::at_least},
      {"==", Test::equal}, {"!=", Test::unequal}, {"|^", Test::either_or}};
  words_.clear();
  quantities_.clear();
  uses_.clear();
  region_ = request.region != nullptr ? request.region : "";
  query_ = {request.group,
            {},
            !region_.empty(),
            std::vector<RowThreshold>(request.thresholds.size()),
            std::vector<RowValue>(request.columns.size()),
            {},
            request.order,
            request.sort_column};
  width_ = request.columns.size();
  if (request.with_ids) query_.columns.push_back({RowValue::Kind::sampled, 0, 0, {Sampled::id}});
  if (query_.has_region) {
    const LAMMPS_NS::Region* region = lmp_->domain->get_region_by_id(region_);
    if (region == nullptr || !region_obstacle(region).empty()) return std::nullopt;
  }
  for (std::size_t k = 0; k < request.columns.size(); ++k) {
    if (!look_up(request.columns[k], request.interval, query_.columns[k])) return std::nullopt;
  }
  for (std::size_t k = 0; k < request.thresholds.size(); ++k) {
    const auto& [attribute, test, bound] = request.thresholds[k];
    RowThreshold& threshold = query_.thresholds[k];
    // The CPU's threshold on procp1 does not add the one.
    if (!bound || attribute == "procp1" || !look_up(attribute, request.interval, threshold.value))
      return std::nullopt;
    threshold.test = tests.at(test);
    threshold.bound = *bound;
  }
  return access_of_sample(*lmp_, quantities_);
}

int DeviceRows::fetch() {
  const std::vector<AtomValue> values = context_->sampling.values_of(quantities_, query_.group);
  for (const auto& [value, index] : uses_) value->sampled = values[index];
  const LAMMPS_NS::Domain& domain = *lmp_->domain;
  query_.box.lo = {domain.boxlo[0], domain.boxlo[1], domain.boxlo[2]};
  query_.box.cell = matrix_of(domain.h);
  query_.box.inverse_cell = matrix_of(domain.h_inv);
  count_ = with_lammps_errors(lmp_, [&] {
    if (query_.has_region) query_.region = read_shape(domain.get_region_by_id(region_));
    return rows_.fetch(query_);
  });
  return static_cast<int>(count_);
}

void DeviceRows::copy_to(double* rows, LAMMPS_NS::tagint* ids) const {
  context_->threads.for_each_piece(static_cast<int>(count_), [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      const double* values = rows_.rows() + row * query_.columns.size();
      std::copy_n(values, width_, rows + row * width_);
      if (ids != nullptr) ids[row] = static_cast<LAMMPS_NS::tagint>(values[width_]);
    }
  });
}

}  // namespace tessera
