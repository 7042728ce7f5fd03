#pragma once

#include <optional>
#include <string>

#include "lammps.h"
#include "lib/step/force_set.h"
#include "lmptype.h"

namespace tessera {

// Chooses the precision of each evaluation of the forces.
// Float forces are right for dynamics, where their error is far below the thermal noise. Every
// other caller takes differences: a minimizer, `run 0`, `fix numdiff`, a Monte Carlo move. So
// unless the user has named a precision, all but the known steps of dynamics get double.
class PrecisionChoice {
 public:
  enum class Purpose { differences, dynamics };

  // While it lives, evaluations have this purpose.
  class Scope {
   public:
    Scope(PrecisionChoice& choice, Purpose purpose) : choice_(choice) { choice.purpose_ = purpose; }
    ~Scope() { choice_.purpose_ = Purpose::differences; }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    PrecisionChoice& choice_;
  };

  PrecisionChoice(LAMMPS_NS::LAMMPS* lmp, System& system, ForceSet& forces,
                  std::optional<Precision> named)
      : lmp_(lmp), system_(system), forces_(forces), named_(named) {}

  void start_run();
  // For callers that have no scope to put around their evaluation.
  void set_purpose(Purpose purpose) { purpose_ = purpose; }
  bool is_named_double() const { return named_ == Precision::full_double; }
  bool is_for_dynamics() const { return purpose_ == Purpose::dynamics; }
  Precision precision_for(Purpose purpose) const;

  // These two change the system's precision. The styles must then update their terms.
  void apply();
  // After forces that overflow a float. Dynamics keeps it for the rest of the run, since the atoms
  // take some steps to come apart.
  void use_double(LAMMPS_NS::bigint step);

  // Counts the present step as one on which a fix or a compute took differences.
  void note_differences();
  // Lines for the log. The first is for a run that is about to start; the second says what has
  // departed from it since it was last asked.
  std::string announcement(Purpose purpose);
  std::string take_departures();

 private:
  void set(Precision precision);

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  ForceSet& forces_;
  std::optional<Precision> named_;
  Purpose purpose_ = Purpose::differences;
  bool announced_mixed_ = false;
  bool overflowed_ = false;
  std::optional<LAMMPS_NS::bigint> overflow_to_report_;
  LAMMPS_NS::bigint steps_with_differences_ = 0;
  LAMMPS_NS::bigint last_with_differences_ = -1;
};

}  // namespace tessera
