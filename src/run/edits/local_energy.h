#pragma once

#include <optional>

#include "lib/analysis/electron_densities.h"
#include "src/core/context.h"
#include "src/run/edits/linked_cells.h"

namespace tessera {

// Gives the energy differences of Monte Carlo moves from the neighbours of the atoms concerned, on
// one rank. A move is some removals and insertions, which are then kept or undone. Types and
// charges are read from LAMMPS's arrays; they may change while an atom is out.
class LocalEnergy {
 public:
  // Whether the difference in the whole potential energy is local, and this class's.
  static bool covers_total(const LAMMPS_NS::LAMMPS& lmp);

  LocalEnergy(LAMMPS_NS::LAMMPS* lmp, Context& context) : lmp_(lmp), context_(context) {}

  // Takes the atoms as they are on the device. An insertion costs infinitely much if its squared
  // distance to any atom is under `overlap_sq`.
  void start(double overlap_sq = 0);
  // Wrapped into the box.
  Vec3d position(int atom) const { return cells_.position(atom); }

  // These return the change in energy.
  double remove(int atom);
  double insert(int atom, Vec3d position);
  void keep();
  void undo();

 private:
  struct Step {
    int atom;
    std::optional<Vec3d> removed_from;
  };

  double pair_energy(int atom) const;
  double embedded_energy(int atom, double sign);
  double embedding(int atom) const;
  double radial(int spline, double distance) const;
  void set_density(int atom, double density);

  LAMMPS_NS::LAMMPS* lmp_;
  Context& context_;
  LinkedCells cells_;
  double overlap_sq_ = 0;
  std::vector<Step> steps_;

  std::optional<EamParameters> eam_;
  int eam_revision_ = -1;
  std::optional<ElectronDensities> on_device_;
  std::vector<double> densities_;
  std::vector<std::pair<int, double>> old_densities_;
};

}  // namespace tessera
