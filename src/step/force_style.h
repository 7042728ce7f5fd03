#pragma once

#include <memory>
#include <vector>

#include "force/force_term.h"
#include "lammps.h"

namespace tessera {

struct Context;

// The link between a LAMMPS force style and the device term that does its work.
class ForceStyle {
 public:
  explicit ForceStyle(LAMMPS_NS::LAMMPS* lmp);
  ForceStyle(const ForceStyle&) = delete;
  ForceStyle& operator=(const ForceStyle&) = delete;

  virtual ForceTerm& term() = 0;
  // How far its neighbour list must reach; 0 if it has none.
  virtual double list_cutoff() const { return 0; }
  // Hands changed settings to the term. Returns whether they call for a rebuild.
  virtual bool update_term() = 0;
  // Adds an evaluation's tallies to the style's own fields.
  virtual void add_sums(Request request, const Sums<double>& sums) = 0;
  virtual void add_atom_sums(Request request, const std::vector<AtomSums>& sums) = 0;

 protected:
  ~ForceStyle();
  // Joins the instance's force styles. Call it from the style's init, before making the term.
  void attach();
  Context& context() const { return *context_; }

  LAMMPS_NS::LAMMPS* const lammps_;

 private:
  std::shared_ptr<Context> context_;
};

void add_virial(const Tensor<double>& virial, double* to);
void add_to_atoms(Request request, const std::vector<AtomSums>& sums, double* energies,
                  double** virials);

}  // namespace tessera
