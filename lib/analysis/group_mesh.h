#pragma once

#include <memory>

#include "lib/analysis/group_charges.h"
#include "lib/kspace/mesh_order.h"
#include "lib/kspace/mesh_transform.h"
#include "lib/kspace/modes.h"

namespace tessera {

// PPPM between two groups, for compute group/group. It spreads and transforms the charges of each,
// and sums over the two spectra. Its mesh is its own, in double and laid out for the atoms as they
// are, so it works at any point of any run and leaves the forces' mesh alone.
class GroupMesh {
 public:
  explicit GroupMesh(System& system);

  // The energy is half of that between the two, as LAMMPS's kspace styles give it. Blocks, on all
  // ranks together.
  GroupInteraction interaction(const MeshSettings& settings, const GroupCharges& charges);

 private:
  Brick occupied_cells(const Mesh& mesh, const AtomStore::View& atoms);
  void plan(const Mesh& mesh);

  System& system_;
  MeshSettings planned_{};
  std::unique_ptr<MeshTransform<double>> transform_;
  MeshOrder order_;
  Buffer<int> extent_;
  Buffer<Mode<double>> modes_;
  Buffer<double> brick_;
  Buffer<Complex<double>> spectra_;
  AnalysisSums sums_;
};

}  // namespace tessera
