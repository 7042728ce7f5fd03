#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fix.h"
#include "src/core/atoms/access.h"
#include "src/core/formula_tokens.h"

namespace LAMMPS_NS {
class Region;
class Variable;
}  // namespace LAMMPS_NS

namespace tessera {

// A group function in a formula, such as xcm(top,z).
struct GroupCall {
  enum class Function {
    count,
    mass,
    charge,
    ke,
    gyration,
    xcm,
    vcm,
    fcm,
    angmom,
    torque,
    omega,
    inertia,
    bound
  };

  Function function;
  int component;
  int group;                  // its index
  LAMMPS_NS::Region* region;  // null for all of space
  std::size_t begin, end;     // in the formula
};

// Nothing unless the token is a valid call that the device can sum.
std::optional<GroupCall> device_call(const LAMMPS_NS::LAMMPS& lmp, const FormulaToken& token);

// A formula, or a text with $ substitutions, and the calls in it that the device can sum.
struct GroupFormula {
  GroupFormula(const LAMMPS_NS::LAMMPS& lmp, std::string text,
               const std::vector<FormulaToken>& tokens);

  std::string text;
  std::vector<GroupCall> calls;
};

// The texts, with the values of the device's present atoms in the places of their calls. They stay
// as they are if the host has whole atoms. The device must be idle, and all ranks call it.
std::vector<std::string> with_group_values(const LAMMPS_NS::LAMMPS& lmp,
                                           const std::vector<GroupFormula>& formulas);

// What stands in Access::formulas for a variable, and for the line of a fix print. Formulas may
// share a bit, which only costs sums that nobody reads.
std::uint64_t bit_of_variable(int index);
std::uint64_t bit_of_print(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix& print);

// Lets host code evaluate group functions while the atoms are on the device. LAMMPS's Group cannot
// be overridden, so the device sums them ahead, and their values take their places in the formulas
// for as long as that code runs. This class finds the calls once a run.
class GroupFunctions {
  struct Formula;

 public:
  void survey(LAMMPS_NS::LAMMPS* lmp);

  // While one lives, the formulas of an access are as with_group_values() gives them.
  class Scope {
   public:
    Scope(const GroupFunctions& functions, const Access& access);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    const GroupFunctions& functions_;
    std::vector<const Formula*> formulas_;
    std::vector<std::string> texts_;
  };

 private:
  struct Formula {
    GroupFormula parsed;
    std::uint64_t bit;
    int variable;
    LAMMPS_NS::Fix* print;  // null if it is a variable's
  };

  void rewrite(const Formula& formula, const std::string& from, const std::string& to) const;

  LAMMPS_NS::LAMMPS* lmp_ = nullptr;
  std::vector<Formula> formulas_;
};

// While one lives, count(), mass() and charge() stand in the variables as numbers, if no command of
// the run can change them. A fix can then evaluate such a variable ahead of the device.
class SteadyGroupFunctions {
 public:
  explicit SteadyGroupFunctions(LAMMPS_NS::LAMMPS* lmp);
  ~SteadyGroupFunctions();
  SteadyGroupFunctions(const SteadyGroupFunctions&) = delete;
  SteadyGroupFunctions& operator=(const SteadyGroupFunctions&) = delete;

 private:
  struct Change {
    int variable;
    std::string before, after;
  };

  LAMMPS_NS::Variable& variables_;
  std::vector<Change> changes_;
};

}  // namespace tessera
