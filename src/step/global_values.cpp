#include "step/global_values.h"

#include <algorithm>
#include <cctype>
#include <typeinfo>

#include "compute/device_sample.h"
#include "compute/device_temperature.h"
#include "compute/pressure_parts.h"
#include "compute_pe.h"
#include "compute_pressure.h"
#include "domain.h"
#include "fix.h"
#include "fix/device_fix.h"
#include "input.h"
#include "modify.h"
#include "output.h"
#include "plugin/lammps_version.h"
#include "plugin/private_members.h"
#include "step/among.h"
#include "step/obstacles.h"
#include "thermo.h"
#include "variable.h"

namespace tessera {

using LAMMPS_NS::ComputePressure;
using LAMMPS_NS::Thermo;

TESSERA_EXPOSE(ThermoComputes, Thermo::computes);
TESSERA_EXPOSE(ThermoComputeCount, Thermo::ncompute);
TESSERA_EXPOSE(ThermoFixes, Thermo::fixes);
TESSERA_EXPOSE(ThermoFixCount, Thermo::nfix);
TESSERA_EXPOSE(ThermoVariables, Thermo::variables);
TESSERA_EXPOSE(ThermoVariableCount, Thermo::nvariable);
TESSERA_EXPOSE(ThermoTemperature, Thermo::temperature);
TESSERA_EXPOSE(ThermoPressure, Thermo::pressure);
TESSERA_EXPOSE(ThermoEnergy, Thermo::pe);

namespace {

constexpr const char* constants_and_functions =
    "PI version on off true false yes no sqrt exp ln log abs sign sin cos tan asin acos atan atan2 "
    "random normal ceil floor round ternary ramp stagger logfreq logfreq2 logfreq3 stride stride2 "
    "vdisplace swiggle cwiggle sum min max ave trap slope is_timeout";

constexpr const char* words_of_clock =
    "PI on off true false yes no sqrt exp ln log abs sign sin cos tan asin acos atan atan2 ceil "
    "floor "
    "round ternary ramp vdisplace swiggle cwiggle step elapsed elaplong dt time";

constexpr const char* words_of_box =
    "vol lx ly lz xlo xhi ylo yhi zlo zhi xy xz yz cella cellb cellc cellalpha cellbeta cellgamma";

constexpr const char* keywords_without_computes =
    "step elapsed elaplong dt time cpu tpcpu spcpu cpuuse cpuremain part timeremain atoms bonds "
    "angles dihedrals impropers nbuild ndanger vol lx ly lz xlo xhi ylo yhi zlo zhi xy xz yz avecx "
    "avecy avecz bvecx bvecy bvecz cvecx cvecy cvecz xlat ylat zlat cella cellb cellc cellalpha "
    "cellbeta cellgamma density ecouple evdwl ecoul epair ebond eangle edihed eimp emol elong "
    "etail";

constexpr const char* keywords_with_computes =
    "temp ke pe etotal enthalpy econserve press pxx pyy pzz pxy pxz pyz";

constexpr const char* variables_of_fixed_text =
    "index loop world universe uloop string getenv file timer internal";

// They hand out what they stored when they last ran.
constexpr const char* fixes_with_stored_values =
    "ave/time ave/correlate ave/chunk ave/histo vector temp/rescale temp/berendsen temp/csvr "
    "balance";

bool in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Whether a thermo keyword keeps its value through the run.
bool holds_still(const LAMMPS_NS::LAMMPS& lmp, const std::string& word) {
  const LAMMPS_NS::Domain& domain = *lmp.domain;
  if (among(word, words_of_box)) return domain.box_change_size == 0 && domain.box_change_shape == 0;
  if (word != "atoms") return among(word, "xlat ylat zlat");
  return !drops_atoms(lmp);
}

}  // namespace

std::vector<std::string> words_of_formula(const std::string& formula) {
  std::vector<std::string> words;
  auto start = formula.begin();
  while ((start = std::find_if(start, formula.end(), in_word)) != formula.end()) {
    const auto end = std::find_if_not(start, formula.end(), in_word);
    if (std::isdigit(static_cast<unsigned char>(*start)) == 0) words.emplace_back(start, end);
    start = end;
  }
  return words;
}

bool GlobalValues::sampled(const std::optional<AtomQuantities>& quantities) {
  if (!quantities) return false;
  for (const AtomQuantity& quantity : *quantities) met_tallies_ |= quantity.compute != nullptr;
  return true;
}

bool GlobalValues::compute(const LAMMPS_NS::Compute* compute) {
  if (const auto* sample = dynamic_cast<const DeviceSample*>(compute)) {
    return sampled(sample->inputs());
  }
  if (compute == nullptr || DeviceTemperature::groups_of(*compute)) return true;
  if (typeid(*compute) == typeid(ComputePressure)) {
    return this->compute(temperature_of(static_cast<const ComputePressure&>(*compute)));
  }
  // These read the tallies of one style, or of a hybrid's sub-styles.
  if (among(compute->style, "pair bond angle dihedral improper")) return true;
  if (typeid(*compute) != typeid(LAMMPS_NS::ComputePE)) return false;
  const auto& fixes = lmp_->modify->get_fix_list();
  return std::all_of(fixes.begin(), fixes.end(), [&](const LAMMPS_NS::Fix* adding) {
    return adding->energy_global_flag == 0 || adding->thermo_energy == 0 || fix(adding);
  });
}

bool GlobalValues::fix(const LAMMPS_NS::Fix* fix) const {
  return fix != nullptr && (dynamic_cast<const DeviceFix*>(fix) != nullptr ||
                            among(fix->style, fixes_with_stored_values));
}

bool GlobalValues::variable(const std::string& name) {
  return variable(lmp_->input->variable->find(name.c_str()));
}

bool GlobalValues::follows_from_clock(const std::string& name) {
  LAMMPS_NS::Variable& variables = *lmp_->input->variable;
  const int index = variables.find(name.c_str());
  clock_only_ = true;
  const bool follows = index >= 0 && variables.equalstyle(index) != 0 && variable(index);
  clock_only_ = false;
  return follows;
}

bool GlobalValues::variable(int index) {
  LAMMPS_NS::Variable& variables = *lmp_->input->variable;
  const char* style = variable_style(variables, index);
  if (style == nullptr) return false;
  // An internal variable changes only when the host acts, and no later step is queued by then.
  if (clock_only_ && among(style, "timer")) return false;
  if (among(style, variables_of_fixed_text)) return true;
  if (!among(style, "equal vector format") || !open_variables_.insert(index).second) return false;
  const std::string definition = variable_definition(variables, index);
  const bool global = among(style, "format") ? variable(definition) : formula(definition);
  open_variables_.erase(index);
  return global;
}

bool GlobalValues::formula(const std::string& formula) {
  if (formula.find('$') != std::string::npos) return false;
  const std::vector<std::string> words = words_of_formula(formula);
  return std::all_of(words.begin(), words.end(), [&](const std::string& one) { return word(one); });
}

bool GlobalValues::word(const std::string& word) {
  const std::string prefix = word.substr(0, 2);
  const std::string id = word.substr(prefix.size());
  if (clock_only_) {
    return prefix == "v_" ? variable(id) : among(word, words_of_clock) || holds_still(*lmp_, word);
  }
  if (prefix == "c_") return compute(lmp_->modify->get_compute_by_id(id));
  if (prefix == "f_") return fix(lmp_->modify->get_fix_by_id(id));
  if (prefix == "v_") return variable(id);
  if (among(word, keywords_with_computes)) {
    const Thermo& thermo = *lmp_->output->thermo;
    return compute(thermo.*member(ThermoTemperature{})) &&
           compute(thermo.*member(ThermoPressure{})) && compute(thermo.*member(ThermoEnergy{}));
  }
  return among(word, constants_and_functions) || among(word, keywords_without_computes);
}

bool GlobalValues::text(const std::string& text) {
  for (std::size_t at = text.find('$'); at != std::string::npos; at = text.find('$', at + 1)) {
    const char opening = text[at + 1];
    if (opening == '(') {
      std::size_t end = at + 1;
      for (int depth = 0; end < text.size(); ++end) {
        depth += text[end] == '(' ? 1 : (text[end] == ')' ? -1 : 0);
        if (depth == 0) break;
      }
      const std::string inside = text.substr(at + 2, end - at - 2);
      if (!formula(inside.substr(0, inside.rfind(":%")))) return false;
    } else if (!variable(opening == '{' ? text.substr(at + 2, text.find('}', at) - at - 2)
                                        : text.substr(at + 1, 1))) {
      return false;
    }
  }
  return true;
}

bool GlobalValues::thermo_output() {
  const Thermo& thermo = *lmp_->output->thermo;
  const auto all = [&](auto items, auto count, auto global) {
    return std::all_of(thermo.*items, thermo.*items + thermo.*count, global);
  };
  const std::vector<std::string>& columns = thermo.get_keywords();
  return std::none_of(columns.begin(), columns.end(),
                      [](const std::string& column) { return among(column, "Fmax Fnorm"); }) &&
         all(member(ThermoComputes{}), member(ThermoComputeCount{}),
             [&](auto* c) { return compute(c); }) &&
         all(member(ThermoFixes{}), member(ThermoFixCount{}), [&](auto* f) { return fix(f); }) &&
         all(member(ThermoVariables{}), member(ThermoVariableCount{}),
             [&](int v) { return variable(v); }) &&
         (lmp_->output->var_thermo == nullptr || variable(std::string(lmp_->output->var_thermo)));
}

}  // namespace tessera
