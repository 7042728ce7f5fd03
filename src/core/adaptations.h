#pragma once

#include <vector>

#include "lammps.h"
#include "lmptype.h"

namespace tessera {

// A fix that sets coefficients or charges on the host, before the forces of a step.
class Adapter {
 public:
  virtual bool acts_on(LAMMPS_NS::bigint step) const = 0;
  // Its variables on LAMMPS's present step. Acting twice with the same values changes nothing.
  virtual std::vector<double> present_values() const = 0;
  virtual bool changes_pair() const = 0;
  virtual bool changes_charges() const = 0;
  virtual void act() = 0;

 protected:
  ~Adapter() = default;
};

// Tells ResidentRun on which steps such fixes (adapt, adapt/fep) change anything, and runs them.
class Adaptations {
 public:
  // Call whenever the device gets everything anew.
  void survey(const LAMMPS_NS::LAMMPS& lmp);

  // Returns whether anything changes on LAMMPS's present step. The rest concern that change.
  bool plan(LAMMPS_NS::bigint step);
  bool changes_charges() const;
  // Whether it alters a barostat's tail pressure, of which the step's first half needs the old one.
  bool changes_pressure() const;
  // Does nothing unless a change for this step is still to be made.
  void apply(LAMMPS_NS::bigint step);

 private:
  std::vector<Adapter*> adapters_;
  bool tail_moves_box_ = false;
  // Of the last change.
  std::vector<Adapter*> acting_;
  std::vector<std::vector<double>> values_;
  LAMMPS_NS::bigint pending_step_ = -1;
};

}  // namespace tessera
