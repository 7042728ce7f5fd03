#include "src/core/precision_choice.h"

#include <utility>

#include "src/core/breaking_bonds.h"
#include "update.h"

namespace tessera {

void PrecisionChoice::start_run() {
  purpose_ = Purpose::differences;
  overflowed_ = announced_mixed_ = false;
  overflow_to_report_.reset();
  steps_with_differences_ = 0;
  last_with_differences_ = -1;
}

Precision PrecisionChoice::precision_for(Purpose purpose) const {
  const BreakingBonds* bonds = BreakingBonds::of(*lmp_);
  if (overflowed_ || (bonds != nullptr && bonds->cancels_large_forces()))
    return Precision::full_double;
  return named_.value_or(purpose == Purpose::dynamics ? Precision::mixed : Precision::full_double);
}

void PrecisionChoice::set(Precision precision) {
  if (precision == system_.precision) return;
  system_.set_precision(precision);
  forces_.mark_outdated();
}

void PrecisionChoice::apply() {
  if (!is_for_dynamics()) note_differences();
  set(precision_for(purpose_));
}

void PrecisionChoice::use_double(LAMMPS_NS::bigint step) {
  if (!overflow_to_report_) overflow_to_report_ = step;
  overflowed_ = is_for_dynamics();
  set(Precision::full_double);
}

void PrecisionChoice::note_differences() {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  if (announced_mixed_ && std::exchange(last_with_differences_, now) != now)
    ++steps_with_differences_;
}

std::string PrecisionChoice::announcement(Purpose purpose) {
  if (named_) return {};
  announced_mixed_ = precision_for(purpose) == Precision::mixed;
  return fmt::format("Tessera precision: {}\n", announced_mixed_ ? "mixed" : "double");
}

std::string PrecisionChoice::take_departures() {
  std::string text;
  if (const auto step = std::exchange(overflow_to_report_, std::nullopt)) {
    text +=
        fmt::format("Tessera precision: double {} step {}, where the forces overflowed a float\n",
                    overflowed_ ? "from" : "at", *step);
  }
  if (const auto steps = std::exchange(steps_with_differences_, 0); steps > 0) {
    text += fmt::format(
        "Tessera precision: double for the differences that fixes and computes took on {} steps\n",
        steps);
  }
  return text;
}

}  // namespace tessera
